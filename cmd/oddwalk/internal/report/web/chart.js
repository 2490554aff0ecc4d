// Charts. A frame comes with its axes settled and its data in the unit square.

// drawChart fills an element with a frame, and marks the place `now` along it if that is given.
function drawChart(element, frame, name, now) {
  const width = Math.max(element.clientWidth, 200);
  const left = 30 + 7 * Math.max(...frame.y.ticks.map((tick) => tick.label.length)), top = 6, below = 38;
  const tall = frame.square ? Math.min(width - left - 12, 260) : Math.min(0.55 * width, 225);
  const wide = frame.square ? tall : width - left - 12;
  const x = (share) => share * wide, y = (share) => (1 - share) * tall;
  const line = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });
  const text = (label, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, label);

  const floor = y(frame.y.log ? 0 : -frame.y.low / (frame.y.high - frame.y.low));
  const marks = frame.traces.map((trace) => traceMarks(trace, trace.points.map(([u, v]) => [x(u), y(v)]), x(trace.width), floor, tall));
  const rules = frame.rules.filter((rule) => rule.at >= 0).map(({ at, vertical, pen }) =>
    vertical ? line(x(at), 0, x(at), tall, `line thin pen${pen}`) : line(0, y(at), wide, y(at), `line thin pen${pen}`));

  const picture = svg("svg", { width, height: top + tall + below, role: "img", "aria-label": name },
    svg("g", { transform: `translate(${left + (width - left - 12 - wide) / 2} ${top})` },
      ...frame.y.ticks.flatMap(({ at, label }) => [line(0, y(at), wide, y(at), "grid"), text(label, { x: -6, y: y(at) + 4, "text-anchor": "end" })]),
      ...frame.x.ticks.flatMap(({ at, label }) => [line(x(at), tall, x(at), tall + 4, "axis"), text(label, { x: x(at), y: tall + 17 })]),
      svg("path", { class: "axis", d: `M0 0V${tall}H${wide}` }),
      text(frame.x.label, { x: wide / 2, y: tall + 33 }),
      text(frame.y.label, { transform: `translate(${12 - left} ${tall / 2}) rotate(-90)` }),
      svg("svg", { width: wide, height: tall }, ...marks, ...rules, ...(now === undefined ? [] : [line(x(now), 0, x(now), tall, "now")]))));

  const keys = [...frame.traces, ...frame.rules].filter((key) => key.name).map((key) => {
    const points = key.style === "dots" ? [[11, 6]] : [[0, 6], [22, 6]];
    const sample = traceMarks({ pen: key.pen, style: ["dots", "band"].includes(key.style) ? key.style : "line" }, points, 0, 0, 12);
    return html("li", {}, svg("svg", { width: 22, height: 12, "aria-hidden": true }, sample), key.name);
  });
  element.replaceChildren(picture, html("ul", { class: "legend" }, ...keys), ...frame.notes.map((note) => html("p", { class: "caption" }, note)));
}

// traceMarks draws one series through points that are in pixels.
function traceMarks({ style, pen }, points, barWidth, floor, height) {
  const group = svg("g", { class: `pen${pen}` });
  if (style === "band" && points.length) {
    group.append(svg("rect", { class: "band", x: points[0][0], width: Math.max(0, points.at(-1)[0] - points[0][0]), height }));
  }
  if (style.startsWith("line")) group.append(svg("polyline", { class: "line", points: points.join(" ") }));
  for (const [x, y] of points) {
    if (style === "bars") group.append(svg("rect", { class: "bar", x: x - 0.45 * barWidth, y, width: 0.9 * barWidth, height: Math.max(0, floor - y) }));
    if (style === "stems") group.append(svg("line", { class: "line thin", x1: x, x2: x, y1: floor, y2: y }));
    if (style === "stems" || style.endsWith("dots")) group.append(svg("circle", { cx: x, cy: y, r: points.length > 50 ? 2 : 3.2 }));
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
