// The state graph: a card for each state, and a line for each pair that a step joins.

// The height of the strip at the foot of a card, which holds its bar.
const strip = 0.16;

// blossom returns the polar form of a line or a quadratic curve. With u = v it is the point a share u of
// the way along, and otherwise the control point of the piece from u to v.
function blossom(points, u, v) {
  const mix = (p, q, share) => p.map((c, k) => c + (q[k] - c) * share);
  const from = points[0], to = points.at(-1), control = points.length > 2 ? points[1] : mix(from, to, 0.5);
  return mix(mix(from, control, u), mix(control, to, u), v);
}

// trimmed returns the piece of a link that lies between the edges of its own two cards.
function trimmed(points, cardHeight) {
  const crossing = (inside, outside) => {
    const [x0, y0] = blossom(points, inside, inside);
    for (let round = 0; round < 14; round++) {
      const middle = (inside + outside) / 2, [x, y] = blossom(points, middle, middle);
      const onCard = Math.abs(x - x0) < 0.5 && y - y0 > -cardHeight / 2 && y - y0 < cardHeight / 2 + strip;
      if (onCard) inside = middle; else outside = middle;
    }
    return outside;
  };
  const first = crossing(0, 0.6), last = crossing(1, 0.4);
  return [blossom(points, first, first), blossom(points, first, last), blossom(points, last, last)];
}

function drawLink({ points, head }, cardHeight) {
  const piece = trimmed(points, cardHeight);
  const group = stroke({ points: piece, head }, { class: "link" });
  group.append(svg("path", { class: "ends", d: `M${piece[0]}h0.001M${piece[2]}h0.001` }));
  return group;
}

function drawCard(graph, x) {
  const [u, v] = graph.places[x];
  const box = { width: 1, height: graph.card + strip, rx: 0.06 };
  const bar = { y: graph.card + 0.02, height: 0.08, x: 0.05 };
  const card = {
    title: svg("title"),
    tint: svg("rect", { ...box, class: "tint" }),
    mass: svg("rect", { ...bar, class: "mass" }),
    level: svg("rect", { class: "level", y: graph.card - 0.005, width: 0.035, height: 0.13 }),
  };
  card.group = svg("g", { class: "card", transform: `translate(${u - 0.5} ${v - graph.card / 2})` },
    card.title, svg("rect", { ...box, class: "face" }), card.tint, ...shapes(graph.base, graph.states[x]),
    svg("rect", { ...box, class: "edge" }), svg("rect", { ...bar, width: 0.9, class: "track" }), card.mass, card.level);
  return card;
}

// badge shows which steps of a walk are taken at a point.
function badge(steps, [x, y]) {
  const numbers = words(steps.join(), [x, y], 0.32 / Math.sqrt(steps.length));
  return svg("g", {}, svg("circle", { cx: x, cy: y, r: 0.22 }), numbers);
}

const pairKey = (x, y) => [x, y].sort().join();

class StateGraph {
  constructor(element, graph, states, choose) {
    Object.assign(this, { element, graph, states });
    this.links = graph.links.map((link) => drawLink(link, graph.card));
    this.cards = graph.places.map((_, x) => drawCard(graph, x));
    this.cards.forEach((card, x) => card.group.addEventListener("click", () => choose(x)));
    this.lines = svg("g");
    this.steps = svg("g", { class: "step" });
    this.picture = svg("svg", { viewBox: `0 0 ${graph.width} ${graph.height}`, "aria-hidden": true },
      this.lines, ...this.cards.map((card) => card.group), this.steps);
    element.append(this.picture);
    element.addEventListener("keydown", (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!way || event.altKey || event.metaKey) return; // with those keys, an arrow is the browser's Back
      event.preventDefault();
      choose(this.nearest(way));
      this.cards[this.start].group.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
  }

  // nearest returns the state that an arrow key leads to.
  nearest([right, down]) {
    const [x0, y0] = this.graph.places[this.start];
    const costs = this.graph.places.map(([x, y]) => {
      const ahead = (x - x0) * right + (y - y0) * down, aside = Math.abs((x - x0) * down - (y - y0) * right);
      return ahead > 0.1 ? ahead + 2 * aside : Infinity;
    });
    const least = Math.min(...costs);
    return least < Infinity ? costs.indexOf(least) : this.start;
  }

  // fit makes the drawing so many times as large as fills its window.
  fit(zoom) {
    const { width, height } = this.graph, widestCard = 110;
    const room = this.element.getBoundingClientRect();
    const scale = zoom * Math.min(room.width / width, room.height / height, widestCard);
    filled(this.picture, { width: Math.floor(scale * width), height: Math.floor(scale * height) }, []);
  }

  // showLayer shows a layer on the lines and the edges of the cards, for a start.
  showLayer(layer, start) {
    this.start = start;
    const walk = layer.walks?.[start] ?? [];
    const steps = new Map(); // the numbers of the walk's steps, by the link or the loop
    walk.slice(1).forEach((to, i) => {
      const key = pairKey(walk[i], to);
      steps.set(key, [...(steps.get(key) ?? []), i + 1]);
    });

    const badges = [];
    const widths = this.graph.links.map(({ from, to, points }, i) => {
      const taken = steps.get(pairKey(from, to));
      this.links[i].classList.toggle("at-start", Boolean(layer.ofLaw) && (from === start || to === start));
      if (taken) badges.push(badge(taken, blossom(points, 0.5, 0.5)));
      return taken ? 0.8 : layer.widths?.[i] ?? 0;
    });
    this.showWidths(widths);

    this.cards.forEach(({ group }, x) => {
      const [u, v] = this.graph.places[x];
      if (steps.has(pairKey(x, x))) badges.push(badge(["↻"], [u + 0.5, v - this.graph.card / 2]));
      group.classList.toggle("chosen", x === start);
      group.classList.toggle("lit", walk.includes(x));
      group.classList.toggle("negative", layer.tints?.[x] < 0);
    });
    this.picture.classList.toggle("signed", Boolean(layer.tints?.some((tint) => tint < 0)));
    this.steps.replaceChildren(...badges);
  }

  // showWidths lights each link whose width, from 0 to 1, is positive, with the widest on top.
  showWidths(widths) {
    const usual = Math.max(0.5, Math.min(1.5, 14 / Math.sqrt(this.links.length)));
    this.links.forEach((link, i) => {
      const lit = widths[i] > 0;
      link.classList.toggle("lit", lit);
      link.setAttribute("stroke-width", lit ? 0.4 + 4 * usual * widths[i] : usual);
      link.setAttribute("opacity", lit ? Math.min(1, 0.25 + 1.3 * widths[i]) : 1);
    });
    this.lines.replaceChildren(...[...widths.keys()].sort((i, j) => widths[i] - widths[j]).map((i) => this.links[i]));
  }

  // showLaw shows a law, which may be null, as bars. It tints the cards too, unless the layer does.
  showLaw(law, layer) {
    const most = Math.max(...(law ?? []), ...this.states.map((state) => state.pi));
    this.cards.forEach((card, x) => {
      const { name, pi } = this.states[x], share = law ? law[x] / most : 0;
      card.tint.setAttribute("fill-opacity", layer.ofLaw ? Math.sqrt(share) : Math.abs(layer.tints?.[x] ?? 0));
      card.mass.setAttribute("width", 0.9 * share);
      card.level.setAttribute("x", law ? 0.032 + (0.9 * pi) / most : 0);
      card.level.setAttribute("visibility", law && pi !== null ? "visible" : "hidden");
      const lines = [name, law && `probability now ${figures(law[x], 4)}`, layer.values?.[x]];
      card.title.textContent = lines.filter(Boolean).join("\n");
    });
  }
}
