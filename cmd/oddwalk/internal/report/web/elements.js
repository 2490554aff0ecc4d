// Elements of HTML and SVG. Text only ever goes into text nodes, so a label cannot become markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const html = (name, attributes = {}, ...children) => filled(document.createElement(name), attributes, children);
const svg = (name, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

function fillTable(table, headings, rows) {
  const row = (cells, name) => html("tr", {}, ...cells.map((cell) => html(name, {}, cell)));
  table.replaceChildren(row(headings, "th"), ...rows.map((cells) => row(cells, "td")));
}

// words is text about a point. It is set large and scaled down, since browsers round small fonts.
const words = (text, [x, y], size) =>
  svg("text", { class: "words", "font-size": 20, transform: `translate(${x} ${y}) scale(${size / 20})` }, text);

// stroke is a line or a curve, with its arrowhead if it has one.
function stroke({ points: [from, ...rest], head }, attributes) {
  const path = svg("path", { class: "stroke", d: `M${from}${rest.length > 1 ? "Q" : "L"}${rest.join(" ")}` });
  return svg("g", attributes, path, ...(head ? [svg("polygon", { points: head.join(" ") })] : []));
}

// shape draws one mark of a state or an instance.
function shape(s) {
  const [x, y] = s.points[0];
  const ink = { class: `ink${s.ink}` };
  switch (s.kind) {
    case "stroke": return stroke(s, { ...ink, "stroke-width": s.size });
    case "disc": return svg("circle", { ...ink, cx: x, cy: y, r: s.size });
    case "tile": return svg("rect", { ...ink, x: x - s.size, y: y - s.size, width: 2 * s.size, height: 2 * s.size });
    default: return svg("g", ink, words(s.text ?? "", s.points[0], s.size));
  }
}

const shapes = (...lists) => lists.flatMap((list) => (list ?? []).map(shape));

// figures spells a float to so many significant digits.
function figures(x, digits) {
  if (x === 0) return "0";
  const [mantissa, exponent] = x.toPrecision(digits).split("e");
  const raised = (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"["0123456789-".indexOf(digit)];
  return exponent ? `${mantissa}×10${exponent.replace(/./g, raised)}` : mantissa;
}
