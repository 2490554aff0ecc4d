// The state graph: a card for each state, and a line for each pair that a step joins.

class StateGraph {
  constructor(element, graph, states, choose) {
    Object.assign(this, { element, graph, states });
    const box = { width: 1, height: graph.card, rx: 0.06 }, bar = { y: graph.card + 0.05, width: 1, height: 0.08 };
    this.links = graph.links.map((link) => stroke(link, { class: "link" }));
    this.cards = graph.places.map(([x, y], i) => {
      const card = {
        title: svg("title"),
        tint: svg("rect", { ...box, class: "tint" }),
        mass: svg("rect", { ...bar, class: "mass" }),
        level: svg("rect", { class: "level", y: graph.card + 0.025, width: 0.035, height: 0.13 }),
      };
      card.group = svg("g", { class: "card", transform: `translate(${x - 0.5} ${y - graph.card / 2})` },
        card.title, svg("rect", { ...box, class: "face" }), card.tint, ...shapes(graph.base, graph.states[i]),
        svg("rect", { ...box, class: "edge" }), svg("rect", { ...bar, class: "track" }), card.mass, card.level);
      card.group.addEventListener("click", () => choose(i));
      return card;
    });
    this.lines = svg("g");
    this.steps = svg("g", { class: "step" });
    this.picture = svg("svg", { viewBox: `0 0 ${graph.width} ${graph.height}`, "aria-hidden": true },
      this.lines, ...this.cards.map((card) => card.group), this.steps);
    element.append(this.picture);
    element.addEventListener("keydown", (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!way) return;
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

  fit(zoom) {
    const { width, height } = this.graph;
    const scale = zoom * Math.min(this.element.offsetWidth / width, (0.74 * window.innerHeight) / height, 110);
    filled(this.picture, { width: Math.floor(scale * width), height: Math.floor(scale * height) }, []);
  }

  // light shows a layer on the lines, for a start.
  light(layer, start) {
    this.start = start;
    const walk = layer.walks?.[start] ?? [];
    const usual = Math.max(0.5, Math.min(1.5, 14 / Math.sqrt(this.links.length)));
    const used = new Map(); // the numbers of the walk's steps, by the link or the loop
    walk.slice(1).forEach((to, i) => {
      const ends = [walk[i], to].sort().join();
      used.set(ends, [...(used.get(ends) ?? []), i + 1]);
    });
    const badge = (numbers, [x, y]) => svg("g", {}, svg("circle", { cx: x, cy: y, r: 0.22 }), words(numbers.join(), [x, y], 0.32 / Math.sqrt(numbers.length)));
    const badges = [];
    const widths = this.graph.links.map(({ from, to, points }, i) => {
      const numbers = used.get([from, to].sort().join());
      const control = points.length > 2 ? [points[1], points[1]] : points;
      const middle = [0, 1].map((k) => [points[0], points.at(-1), ...control].reduce((sum, p) => sum + p[k] / 4, 0));
      if (numbers) badges.push(badge(numbers, middle));
      const width = numbers ? 0.8 : layer.widths?.[i] ?? 0;
      this.links[i].classList.toggle("lit", width > 0);
      filled(this.links[i], { "stroke-width": width > 0 ? 0.4 + 4 * usual * width : usual, opacity: width > 0 ? Math.min(1, 0.25 + 1.3 * width) : 1 }, []);
      return width;
    });
    this.lines.replaceChildren(...[...widths.keys()].sort((i, j) => widths[i] - widths[j]).map((i) => this.links[i]));
    this.cards.forEach(({ group }, x) => {
      const numbers = used.get([x, x].join()), [u, v] = this.graph.places[x];
      if (numbers) badges.push(badge(["↻"], [u + 0.5, v - this.graph.card / 2]));
      group.classList.toggle("chosen", x === start);
      group.classList.toggle("lit", walk.includes(x));
      group.classList.toggle("negative", layer.tints?.[x] < 0);
    });
    this.steps.replaceChildren(...badges);
  }

  // pour shows a law, which may be null, as bars. It tints the cards too, unless the layer does.
  pour(law, layer) {
    const most = Math.max(...(law ?? []), ...this.states.map((state) => state.pi));
    this.cards.forEach((card, x) => {
      const { name, pi } = this.states[x], share = law ? law[x] / most : 0;
      card.tint.setAttribute("fill-opacity", layer.ofLaw ? Math.sqrt(share) : Math.abs(layer.tints?.[x] ?? 0));
      card.mass.setAttribute("width", share);
      filled(card.level, { x: law ? pi / most - 0.018 : 0, visibility: law && pi !== null ? "visible" : "hidden" }, []);
      card.title.textContent = [name, law && `probability now ${figures(law[x], 4)}`, layer.values?.[x]].filter(Boolean).join("\n");
    });
  }
}
