// The controls, and what each of them redraws.

const page = JSON.parse(byId("data").textContent);
const slider = byId("time");
const steppers = [];
let viewNumber = 0, layerNumber = 0, start = page.start;
let laws = null, distances = null, graph = null, playing = null;

const view = () => page.views[viewNumber];
const hasStationaryLaw = page.graph && page.states[0].pi !== null;

function layers() {
  const caption = "The chain starts from the outlined state; choose another by clicking on it. " +
    "The bar under each state, and its shade, show its probability at time t." +
    (hasStationaryLaw ? " The tick is its stationary probability." : "");
  return [{ name: "Law", caption: view().unstepped || caption, ofLaw: true }, ...view().layers];
}

// ownTrace is the curve from the chosen start, on the axes of the frame.
function ownTrace({ low, high, log }) {
  const points = distances.map((d, i) => [view().moments[i].place, ((log ? Math.log10(d) : d) - low) / (high - low)]);
  return { name: "from the chosen start", style: "line", pen: 5, width: 0, points: points.filter((_, i) => !log || distances[i] > 1e-13) };
}

function showTime() {
  const { curve, curveFrom, moments } = view(), moment = moments[slider.value];
  byId("clock").textContent = moment.time;
  slider.setAttribute("aria-valuetext", moment.time);
  if (curveFrom) {
    const traces = distances ? [ownTrace(curve.y), ...curve.traces] : curve.traces;
    drawChart(byId("curve"), { ...curve, traces }, "The distance from the stationary law against time", moment.place);
  } else {
    byId("curve").replaceChildren(...curve.notes.map((note) => html("p", { class: "caption" }, note)));
  }
  byId("curve-reading").hidden = !curveFrom;
  byId("curve-from").textContent = `from ${curveFrom}`;
  byId("curve-distance").textContent = moment.distance;
  byId("curve-status").textContent = moment.status;
  if (!graph) return;

  const law = laws?.[slider.value], layer = layers()[layerNumber], distance = distances?.[slider.value];
  byId("own-reading").hidden = !distances;
  byId("distance").textContent = distance >= 1e-8 ? figures(distance, 6) : "below 10⁻⁸";
  graph.pour(law, layer);
  const cells = (...all) => all.filter((cell) => typeof cell === "string");
  fillTable(byId("law"), cells("state", law && `at t = ${moment.time}`, hasStationaryLaw && "π", layer.values && layer.heading),
    page.states.map((state, x) => cells(state.name, law && figures(law[x], 4), hasStationaryLaw && state.piText, layer.values?.[x])));
}

function showLayer() {
  const layer = layers()[layerNumber], walk = layer.walks?.[start], loads = layer.loads?.[start];
  graph.light(layer, start);
  byId("caption").textContent = layer.caption + (walk?.length ? ` This one is ${walk.map((x) => page.states[x].name).join(" → ")}.` : "");
  fillTable(byId("moves"), ["moves to", "probability", ...(loads ? ["congestion"] : [])],
    view().rows[start].map(({ to, text }, i) => [to === start ? "(stays)" : page.states[to].name, text, ...(loads ? [loads[i]] : [])]));
  showTime();
}

function showPicture() {
  if (!page.picture) return;
  const { base, labels, height, caption } = page.picture;
  const picture = svg("svg", { role: "img", "aria-label": caption, viewBox: `0 0 1 ${height}` }, ...shapes(base, page.pictured?.[start], labels));
  byId("picture").replaceChildren(picture);
  const used = picture.getBBox();
  picture.setAttribute("viewBox", [Math.min(used.x, 0) - 0.05, used.y - 0.05, Math.max(used.x + used.width, 1) - Math.min(used.x, 0) + 0.1, used.height + 0.1].join(" "));
}

function choose(x) {
  const { rows, doublings, moments, unstepped, curveFrom } = view();
  start = x;
  byId("start").value = x;
  byId("chosen").textContent = page.states[x].name;
  laws = unstepped ? null : (steppers[viewNumber] ??= stepper(rows, doublings, moments.length))(x);
  distances = laws && hasStationaryLaw && curveFrom ? laws.map((law) => totalVariation(law, page.states)) : null;
  showPicture();
  showLayer();
}

const showSpectrum = (frame = view().spectrum) => drawChart(byId("spectrum"), frame, "The eigenvalues");

// showView changes between the chain and the lazy chain, and keeps the time as near as it can.
function showView(number) {
  const before = view(), size = before.moments[slider.value].size;
  viewNumber = number;
  const misses = view().moments.map((moment) => Math.abs(moment.size - size));
  slider.max = misses.length - 1;
  slider.value = misses.indexOf(Math.min(...misses));
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = Number(part.dataset.view) !== number;
  if (graph) choose(start); else showTime();

  const began = performance.now(), still = before === view() || matchMedia("(prefers-reduced-motion: reduce)").matches;
  (function glide() {
    const share = still ? 1 : Math.min(1, (performance.now() - began) / 700);
    if (viewNumber !== number) return;
    showSpectrum(between(before.spectrum, view().spectrum, share * share * (3 - 2 * share)));
    if (share < 1) requestAnimationFrame(glide);
  })();
}

function play(on) {
  clearInterval(playing);
  byId("play").textContent = on ? "Pause" : "Play";
  if (on && slider.value === slider.max) slider.value = 0;
  playing = !on ? null : setInterval(() => {
    slider.stepUp();
    showTime();
    if (slider.value === slider.max) play(false);
  }, Math.min(600, 8000 / slider.max));
  showTime();
}

const fit = () => graph?.fit(Number(byId("zoom").value));

if (page.graph) {
  graph = new StateGraph(byId("window"), page.graph, page.states, choose);
  byId("start").append(...page.states.map((state, x) => html("option", { value: x }, state.name)));
  byId("start").addEventListener("change", (event) => choose(Number(event.target.value)));
  byId("layers").append(...layers().map((layer, i) =>
    html("label", {}, html("input", { type: "radio", name: "layer", value: i, ...(i === 0 && { checked: "" }) }), layer.name)));
  byId("layers").addEventListener("change", (event) => { layerNumber = Number(event.target.value); showLayer(); });
  byId("zoom").addEventListener("input", fit);
}
slider.addEventListener("input", () => play(false));
byId("play").addEventListener("click", () => play(!playing));
byId("lazy").addEventListener("change", (event) => showView(Number(event.target.checked)));
window.addEventListener("resize", () => { fit(); showTime(); showSpectrum(); });
fit();
showPicture();
showView(0);
