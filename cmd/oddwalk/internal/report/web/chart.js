// Charts. A frame comes with its axes settled and its data in the unit square.

// drawChart fills an element with a frame, and marks the place `now` along it if that is given.
function drawChart(element, frame, name, now) {
  const width = Math.max(element.clientWidth, 200);
  const longestLabel = Math.max(...frame.y.ticks.map((tick) => tick.label.length));
  const margin = { left: 30 + 7 * longestLabel, right: 12, top: 6, bottom: 38 };
  const room = width - margin.left - margin.right;
  const tall = frame.square ? Math.min(room, 260) : Math.min(0.55 * width, Math.max(140, 0.5 * innerHeight - 215), 280);
  const wide = frame.square ? tall : room;
  const x = (share) => share * wide, y = (share) => (1 - share) * tall;
  const line = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });
  const text = (label, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, label);

  const axes = [
    ...frame.y.ticks.map(({ at }) => line(0, y(at), wide, y(at), "grid")),
    ...frame.y.ticks.map(({ at, label }) => text(label, { x: -6, y: y(at) + 4, "text-anchor": "end" })),
    ...frame.x.ticks.map(({ at }) => line(x(at), tall, x(at), tall + 4, "axis")),
    ...frame.x.ticks.map(({ at, label }) => text(label, { x: x(at), y: tall + 17, class: "x-tick" })),
    svg("path", { class: "axis", d: `M0 0V${tall}H${wide}` }),
    text(frame.x.label, { x: wide / 2, y: tall + 33 }),
    text(frame.y.label, { transform: `translate(${12 - margin.left} ${tall / 2}) rotate(-90)` }),
  ];
  const floor = y(frame.y.log ? 0 : -frame.y.low / (frame.y.high - frame.y.low));
  const marks = frame.traces.map((trace) =>
    traceMarks(trace, trace.points.map(([u, v]) => [x(u), y(v)]), x(trace.width), floor, tall));
  for (const { at, vertical, pen } of frame.rules.filter((rule) => rule.at >= 0)) {
    const kind = `line thin pen${pen}`;
    marks.push(vertical ? line(x(at), 0, x(at), tall, kind) : line(0, y(at), wide, y(at), kind));
  }
  if (now !== undefined) marks.push(line(x(now), 0, x(now), tall, "now"));

  const picture = svg("svg", { width, height: margin.top + tall + margin.bottom, role: "img", "aria-label": name },
    svg("g", { transform: `translate(${margin.left + (room - wide) / 2} ${margin.top})` },
      ...axes, svg("svg", { width: wide, height: tall }, ...marks)));
  element.replaceChildren(picture, legend(frame), ...frame.notes.map((note) => html("p", { class: "caption" }, note)));
}

function legend({ traces, rules }) {
  const keys = [...traces, ...rules].filter((key) => key.name).map(({ name, pen, style }) => {
    const points = style === "dots" ? [[11, 6]] : [[0, 6], [22, 6]];
    const sample = traceMarks({ pen, style: ["dots", "band"].includes(style) ? style : "line" }, points, 0, 0, 12);
    return html("li", {}, svg("svg", { width: 22, height: 12, "aria-hidden": true }, sample), name);
  });
  return html("ul", { class: "legend" }, ...keys);
}

// traceMarks draws one series through points that are in pixels.
function traceMarks({ style, pen }, points, barWidth, floor, height) {
  const group = svg("g", { class: `pen${pen}` });
  const add = (name, attributes) => group.append(svg(name, attributes));
  if (style === "band" && points.length) {
    add("rect", { class: "band", x: points[0][0], width: Math.max(0, points.at(-1)[0] - points[0][0]), height });
  }
  if (style.startsWith("line")) add("polyline", { class: "line", points: points.join(" ") });
  for (const [x, y] of points) {
    if (style === "bars") {
      add("rect", { class: "bar", x: x - 0.45 * barWidth, y, width: 0.9 * barWidth, height: Math.max(0, floor - y) });
    }
    if (style === "stems") add("line", { class: "line thin", x1: x, x2: x, y1: floor, y2: y });
    if (style === "stems" || style.endsWith("dots")) add("circle", { cx: x, cy: y, r: points.length > 50 ? 2 : 3.2 });
  }
  return group;
}

// between returns the frame that is a share of the way from one to another, as far as their parts correspond.
function between(from, to, share) {
  const part = (a, b) => (a === undefined ? b : a + (b - a) * share);
  return {
    ...to,
    traces: to.traces.map((trace, i) => ({
      ...trace,
      width: part(from.traces[i]?.width, trace.width),
      points: trace.points.map((point, j) => point.map((c, k) => part(from.traces[i]?.points[j]?.[k], c))),
    })),
    rules: to.rules.map((rule, i) => ({ ...rule, at: part(from.rules[i]?.at, rule.at) })),
  };
}
