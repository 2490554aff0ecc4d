// What the reader has chosen, and what each choice redraws.

const page = JSON.parse(byId("data").textContent);
const hasStationaryLaw = page.graph && page.states[0].pi !== null;
const steppers = page.graph && page.views.map(({ rows }) => new Stepper(rows));
const graph = page.graph && new StateGraph(byId("window"), page.graph, page.states, chooseStart);
const clock = new Clock(page.clock, showTime);

let viewNumber = 0, layerNumber = 0, start = page.start;
let trajectory = null; // the laws from the start at the times of the curve, if they can be found

const view = () => page.views[viewNumber];
const stepper = () => steppers[viewNumber];

function layers() {
  const caption = "The chain starts from the outlined state; choose another by clicking on it. " +
    "The bar under each state, and its shade, show its probability at time t." +
    (hasStationaryLaw ? " The tick is its stationary probability." : "") +
    " A transition ends in a dot at each of its states.";
  return [{ name: "Law", caption, ofLaw: true }, ...view().layers];
}

// lastPoint returns the index of the curve's last point that is not after now, and the steps since.
function lastPoint() {
  const stride = BigInt(view().stride), last = BigInt(view().readings.length - 1);
  const index = clock.time / stride < last ? clock.time / stride : last;
  return { index: Number(index), since: clock.time - index * stride };
}

// currentLaw returns the law from the start, or null if the time is out of reach.
function currentLaw() {
  if (!graph || !stepper().reaches(clock.time)) return null;
  if (!trajectory) return stepper().advance(stepper().certain(start), clock.time);
  const { index, since } = lastPoint();
  return stepper().advance(trajectory[index], since);
}

// Below this, rounding could show in the six digits of a distance.
const leastDistance = 1e-8;
const spellDistance = (distance) => (distance >= leastDistance ? figures(distance, 6) : "below 10⁻⁸");

// worstStart returns a state whose law is now farthest from π, with its distance, or null if that costs too much.
function worstStart() {
  if (!hasStationaryLaw || !stepper().reachesAll(clock.time)) return null;
  const distances = stepper().fromAll(clock.time).map((law) => totalVariation(law, page.states));
  const distance = Math.max(...distances);
  const ties = (d) => d >= distance - 1e-13;
  return { distance, state: ties(distances[start]) ? start : distances.findIndex(ties) };
}

// showWorstReading gives the program's own value at a point of the curve. Between two points it gives
// the page's or, failing that, the interval between their values.
function showWorstReading() {
  const { readings, curveFrom } = view();
  byId("curve-reading").hidden = readings.length === 0;
  if (readings.length === 0) return;
  const { index, since } = lastPoint();
  const reading = readings[index], worst = worstStart();
  let shown = [reading.onward, reading.onwardStatus];
  if (since === 0n) shown = [reading.distance, reading.status];
  else if (worst) shown = [spellDistance(worst.distance), "floating point"];
  [byId("curve-distance").textContent, byId("curve-status").textContent] = shown;
  const name = worst?.distance >= leastDistance ? ` (now ${page.states[worst.state].name})` : "";
  byId("curve-from").textContent = curveFrom ? `Distance from ${curveFrom}` : `From the worst start${name}`;
}

// ownTrace is the curve from the chosen start, on the axes of the frame.
function ownTrace({ low, high, log }) {
  const stride = BigInt(view().stride);
  const points = trajectory.flatMap((law, i) => {
    const distance = totalVariation(law, page.states);
    if (log && distance < 1e-13) return [];
    return [[clock.place(BigInt(i) * stride), ((log ? Math.log10(distance) : distance) - low) / (high - low)]];
  });
  return { name: "from the chosen start", style: "line", pen: 5, width: 0, points };
}

function showCurve() {
  const { curve, readings } = view();
  if (readings.length === 0) {
    byId("curve").replaceChildren(...curve.notes.map((note) => html("p", { class: "caption" }, note)));
    return;
  }
  const traces = trajectory ? [ownTrace(curve.y), ...curve.traces] : curve.traces;
  const name = "The distance from the stationary law against time";
  drawChart(byId("curve"), { ...curve, traces }, name, clock.place(clock.time));
}

// cells leaves out the columns of a table that do not apply.
const cells = (...all) => all.filter((cell) => typeof cell === "string");

function showTime() {
  showCurve();
  showWorstReading();
  if (!graph) return;
  const law = currentLaw(), layer = layers()[layerNumber];
  byId("unreached").hidden = law !== null;
  byId("own-reading").hidden = !law || !hasStationaryLaw;
  if (law && hasStationaryLaw) byId("distance").textContent = spellDistance(totalVariation(law, page.states));
  graph.showLaw(law, layer);
  fillTable(byId("law"),
    cells("state", law && "at time t", hasStationaryLaw && "π", layer.values && layer.heading),
    page.states.map(({ name, piText }, x) =>
      cells(name, law && figures(law[x], 4), hasStationaryLaw && piText, layer.values?.[x])));
}

function showLayer() {
  const layer = layers()[layerNumber], loads = layer.loads?.[start];
  const walk = (layer.walks?.[start] ?? []).map((x) => page.states[x].name).join(" → ");
  layers().forEach(({ name }, i) => {
    byId("layers").children[i].textContent = name;
    byId("layers").children[i].setAttribute("aria-pressed", i === layerNumber);
  });
  graph.showLayer(layer, start);
  byId("caption").textContent = layer.caption + (walk && ` This one is ${walk}.`);
  fillTable(byId("moves"), cells("moves to", "probability", loads && "congestion"),
    view().rows[start].map(({ to, text }, i) =>
      cells(to === start ? "(stays)" : page.states[to].name, text, loads?.[i])));
  showTime();
}

function showPicture() {
  if (!page.picture) return;
  const { base, labels, height, caption } = page.picture;
  const picture = svg("svg", { role: "img", "aria-label": caption, viewBox: `0 0 1 ${height}` },
    ...shapes(base, page.pictured?.[start], labels));
  byId("picture").replaceChildren(picture);
  const used = picture.getBBox(), margin = 0.05;
  const left = Math.min(used.x, 0) - margin, right = Math.max(used.x + used.width, 1) + margin;
  picture.setAttribute("viewBox", [left, used.y - margin, right - left, used.height + 2 * margin].join(" "));
}

function chooseStart(x) {
  const stride = BigInt(view().stride), count = view().readings.length;
  start = x;
  byId("start").value = x;
  byId("chosen").textContent = page.states[x].name;
  const traceable = hasStationaryLaw && count > 0 && stepper().reaches(stride);
  trajectory = traceable ? stepper().trajectory(x, stride, count) : null;
  showPicture();
  showLayer();
}

const showSpectrum = (frame = view().spectrum) => drawChart(byId("spectrum"), frame, "The eigenvalues");

// glideSpectrum moves the eigenvalues from where they were to where they are.
function glideSpectrum(before) {
  const after = view().spectrum, began = performance.now();
  const still = before === after || matchMedia("(prefers-reduced-motion: reduce)").matches;
  (function glide() {
    if (view().spectrum !== after) return;
    const share = still ? 1 : Math.min(1, (performance.now() - began) / 700);
    showSpectrum(between(before, after, share * share * (3 - 2 * share)));
    if (share < 1) requestAnimationFrame(glide);
  })();
}

// chooseView changes between the chain and the lazy chain, at the same time t.
function chooseView(number) {
  const before = view().spectrum;
  viewNumber = number;
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = Number(part.dataset.view) !== number;
  if (graph) chooseStart(start); else showTime();
  glideSpectrum(before);
}

// fillScreen tells the style sheet how much of the first screen the heading and the controls take.
function fillScreen() {
  const main = document.querySelector("main");
  main.style.setProperty("--above", `${main.offsetTop}px`);
}

if (graph) {
  const fit = () => graph.fit(Number(byId("zoom").value));
  byId("start").append(...page.states.map((state, x) => html("option", { value: x }, state.name)));
  byId("start").addEventListener("change", (event) => chooseStart(Number(event.target.value)));
  // The chips are buttons, whose state the browser does not restore behind the script's back.
  layers().forEach((_, i) => {
    const chip = byId("layers").appendChild(html("button", { type: "button" }));
    chip.addEventListener("click", () => {
      layerNumber = i;
      showLayer();
    });
  });
  for (const button of document.querySelectorAll(".choose-worst")) {
    button.addEventListener("click", () => chooseStart(view().worst));
  }
  byId("zoom").addEventListener("input", fit);
  new ResizeObserver(fit).observe(byId("window"), { box: "border-box" });
}
byId("lazy").addEventListener("change", (event) => chooseView(Number(event.target.checked)));
window.addEventListener("resize", () => {
  fillScreen();
  showCurve();
  showSpectrum();
});
showPicture();
chooseView(0);
clock.set(0n);
fillScreen();
