"use strict";
// Small SVG charts. Every name reaches the page as a text node, never as markup.

const SVG = "http://www.w3.org/2000/svg";
const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#333"];
const WIDTH = 380, HEIGHT = 240, LONGEST_LABEL = 26;

const colour = (index) => PALETTE[index] ?? `hsl(${(index * 137.5) % 360} 55% 45%)`;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const brief = (value) => String(Number(value.toPrecision(4)));

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

// An axis gives a value's place from 0 to 1, and the values to label.
function axis(values, { log = false, zero = false } = {}) {
  if (values.some((value) => typeof value === "string")) {
    const names = [...new Set(values.map(String))];
    return { place: (name) => (names.indexOf(String(name)) + 0.5) / names.length, ticks: names };
  }
  const sorted = [...values, ...(zero ? [0] : [])].sort((a, b) => a - b);
  const isLog = log && sorted[0] > 0 && sorted.at(-1) / sorted[0] > 15;
  const scaled = isLog ? Math.log10 : Number;
  const [least, most] = [scaled(sorted[0]), scaled(sorted.at(-1))];
  const margin = (most - least) / 20 || Math.abs(most) / 20 || 1;
  const [low, high] = [least - margin, most + margin];
  const rough = (high - low) / 6, power = 10 ** Math.floor(Math.log10(rough));
  const round = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const step = isLog ? Math.ceil(round) : round, ticks = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) ticks.push(isLog ? 10 ** (n * step) : n * step);
  return { place: (value) => (scaled(value) - low) / (high - low), ticks };
}

function label(value) {
  if (typeof value === "number") return brief(value);
  return value.length > LONGEST_LABEL ? `${value.slice(0, LONGEST_LABEL - 1)}…` : value;
}

// A series is {kind: "dots" | "line" | "bars" | "ticks", colour, points: [[x, y, tooltip]]}.
function plot(series, { x: xTitle = "", y: yTitle = "", log = false, bare = false }) {
  const points = series.flatMap((each) => each.points);
  const xAxis = axis(points.map((point) => point[0]), { log, zero: series[0].kind === "bars" });
  const yAxis = axis(points.map((point) => point[1]));
  const isListed = typeof points[0][1] === "string";
  const height = Math.max(HEIGHT, isListed ? 16 * yAxis.ticks.length + 45 : 0);
  const widest = Math.max(...yAxis.ticks.map((tick) => label(tick).length));
  const left = bare ? 6 : 6.2 * widest + (yTitle ? 28 : 12), bottom = height - (bare ? 6 : 36);
  const x = (value) => left + xAxis.place(value) * (WIDTH - 10 - left);
  const y = (value) => 6 + (isListed ? yAxis.place(value) : 1 - yAxis.place(value)) * (bottom - 6);
  const text = (content, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, content);

  const chart = svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img" });
  for (const tick of bare ? [] : xAxis.ticks) {
    chart.append(svg("path", { class: "grid", d: `M${x(tick)} 6V${bottom}` }));
    chart.append(text(label(tick), { x: x(tick), y: bottom + 14 }));
  }
  for (const tick of bare ? [] : yAxis.ticks) {
    chart.append(svg("path", { class: "grid", d: `M${left} ${y(tick)}H${WIDTH - 10}` }));
    chart.append(text(label(tick), { x: left - 5, y: y(tick) + 4, "text-anchor": "end" }));
  }
  chart.append(text(xTitle, { x: (left + WIDTH) / 2, y: height - 4 }));
  chart.append(text(yTitle, { transform: `translate(10 ${bottom / 2}) rotate(-90)` }));

  const marks = {
    dots: (p, fill) => ["circle", { cx: x(p[0]), cy: y(p[1]), r: bare ? 2.2 : 3.5, fill, opacity: 0.65 }],
    bars: (p, stroke) => ["path", { d: `M${x(0)} ${y(p[1])}H${x(p[0])}`, stroke, "stroke-width": 12 }],
    ticks: (p, stroke) => ["path", { d: `M${x(p[0])} ${y(p[1]) - 7}v14`, stroke, "stroke-width": 2 }],
  };
  for (const { kind, colour, points } of series) {
    if (kind === "line" && points.length > 1) {
      const along = points.map((point) => `${x(point[0])},${y(point[1])}`).join(" ");
      chart.append(svg("polyline", { points: along, fill: "none", stroke: colour, opacity: 0.75 }));
      continue;
    }
    for (const point of points) {
      const tooltip = point[2] ?? `${label(point[0])}, ${label(point[1])}`;
      chart.append(svg(...(marks[kind] ?? marks.dots)(point, colour), svg("title", {}, tooltip)));
    }
  }
  return chart;
}

function key(entries) {
  const swatch = (fill) => html("i", { style: `background: ${fill}` });
  return html("div", { class: "key" }, ...entries.map(([name, fill]) => html("span", {}, swatch(fill), name)));
}
