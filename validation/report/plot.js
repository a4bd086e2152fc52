// Draws each <figure data-plot> as SVG. Names reach the page only as text nodes.
"use strict";

const HEIGHT = 270;
const MARGIN = {
  left: 76,
  right: 24,
  top: 10,
  bottom: 42
};
const COLOURS = 6;
const UNITS = {
  seconds: {first: 1e-9, step: 1000, names: [" ns", " µs", " ms", " s"]},
  bytes: {first: 1, step: 1024, names: [" B", " KiB", " MiB", " GiB", " TiB"]},
  number: {first: 1, step: 1, names: [""]},
  percent: {first: 1, step: 1, names: ["%"]},
};

function add(parent, tag, attributes = {}, text = "") {
  const inSvg = tag === "svg" || parent instanceof SVGElement;
  const node =
      document.createElementNS(inSvg ? "http://www.w3.org/2000/svg" : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function spell(axis, value) {
  if (axis.categories.length > 0) return axis.categories[value] ?? "";
  if (value === 0) return "0";
  const {first, step, names} = UNITS[axis.unit];
  let scaled = value / first;
  let index = 0;
  for (; index + 1 < names.length && Math.abs(scaled) >= step * 0.9999; index++) scaled /= step;
  return Number(scaled.toPrecision(Math.abs(scaled) < 1e4 ? 4 : 9)) + names[index];
}

const range = (first, last, step) =>
    Array.from({length: Math.floor((last - first) / step + 1e-9) + 1}, (_, i) => first + i * step);

function linearTicks(axis, low, high, most) {
  const base = axis.unit === "bytes" ? 2 : 10;
  const rough = (high - low) / most;
  const power = base ** Math.floor(Math.log(rough) / Math.log(base));
  const step = [1, 2, 5, 10].map((times) => times * power).find((each) => each >= rough);
  return range(Math.ceil(low / step), high / step, 1).map((index) => index * step);
}

function logTicks(axis, low, high, most) {
  const base = axis.unit === "bytes" ? 2 : 10;
  const [first, last] = [low, high].map((value) => Math.log(value) / Math.log(base));
  const step = Math.ceil((last - first) / most);
  const multiples = base === 10 && 3 * (last - first) <= most ? [1, 2, 5] : [1];
  const ticks = range(Math.floor(first / step) * step, last, step)
                    .flatMap((exponent) => multiples.map((times) => times * base ** exponent))
                    .filter((tick) => tick >= low && tick <= high);
  return ticks.length > 1 ? ticks : linearTicks(axis, low, high, most);
}

// Maps values to pixels from `start` to `end`, with ticks about `spacing` apart.
function scale(axis, values, start, end, spacing) {
  const warp = axis.log ? Math.log : (value) => value;
  const least = (a, b) => Math.min(a, b);
  const greatest = (a, b) => Math.max(a, b);
  let low = values.reduce(least, axis.log ? Infinity : 0);
  let high = values.reduce(greatest, low);
  let ticks = axis.categories.map((_, index) => index);
  if (ticks.length > 0) {
    [low, high] = [-0.5, ticks.length - 0.5];
  } else {
    [low, high] = axis.log ? [low / 1.2, high * 1.2] : [low, high + (0.04 * (high - low) || 1)];
    ticks = (axis.log ? logTicks : linearTicks)(
        axis, low, high, Math.max(Math.abs(end - start) / spacing, 2));
  }
  const place = (value) =>
      start + ((warp(value) - warp(low)) / (warp(high) - warp(low))) * (end - start);
  return {place, ticks};
}

// Series differ in shape as well as in colour.
function marker(index, x, y, radius) {
  const r = radius;
  return [
    `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${- 2 * r},0`,
    `M${x},${y - 1.3 * r}l${1.2 * r},${2.2 * r}h${- 2.4 * r}z`,
    `M${x - r},${y - r}h${2 * r}v${2 * r}h${- 2 * r}z`,
    `M${x},${y - 1.3 * r}l${1.3 * r},${1.3 * r}l${- 1.3 * r},${1.3 * r}l${- 1.3 * r},${- 1.3 * r}z`,
  ][index % 4];
}

function drawSeries(svg, series, spots, bar) {
  const shapes = {
    dots: ({x, y}) => marker(series.index, x, y, spots.length > 60 ? 2 : 3),
    bars: ({x, y}) => `M${x - bar.width / 2},${bar.base}V${y}h${bar.width}V${bar.base}z`,
  };
  const shape = shapes[series.mark] ?? (({x, y}, i) => `${i > 0 ? "L" : "M"}${x},${y}`);
  add(svg, "path", {
    class: series.mark,
    style: `color: var(--series-${series.index % COLOURS})`,
    d: spots.map(shape).join(""),
  });
}

function drawAxes(svg, plot, x, y, box) {
  for (const tick of x.ticks) {
    const at = x.place(tick);
    if (plot.x.categories.length === 0)
      add(svg, "path", {class: "grid", d: `M${at},${box.top}V${box.bottom}`});
    // Crowded names take turns on two lines.
    const crowded = plot.x.categories.length * 130 > box.right - box.left;
    const line = box.bottom + (crowded && tick % 2 === 1 ? 31 : 16);
    add(svg, "text", {x: at, y: line, "text-anchor": "middle"}, spell(plot.x, tick));
  }
  for (const tick of y.ticks) {
    const at = y.place(tick);
    add(svg, "path", {class: "grid", d: `M${box.left},${at}H${box.right}`});
    add(svg, "text", {x: box.left - 6, y: at + 4, "text-anchor": "end"}, spell(plot.y, tick));
  }
  add(svg, "text", {x: (box.left + box.right) / 2, y: HEIGHT - 6, "text-anchor": "middle"},
      plot.x.label);
  const turned = `translate(12 ${(box.top + box.bottom) / 2}) rotate(-90)`;
  add(svg, "text", {transform: turned, "text-anchor": "middle"}, plot.y.label);
}

function showNearestOnHover(svg, tip, spots) {
  const ring = add(svg, "circle", {class: "pointer", r: 0});
  svg.onpointermove = ({offsetX, offsetY}) => {
    const distance = ({x, y}) => Math.hypot(x - offsetX, y - offsetY);
    const nearest = spots.reduce((a, b) => (distance(a) <= distance(b) ? a : b));
    for (const [name, value] of [["cx", nearest.x], ["cy", nearest.y], ["r", 6]])
      ring.setAttribute(name, value);
    tip.textContent = nearest.label;
    tip.hidden = false;
  };
  svg.onpointerleave = () => {
    ring.setAttribute("r", 0);
    tip.hidden = true;
  };
}

function draw(svg, tip, plot, width) {
  svg.replaceChildren();
  svg.setAttribute("width", width);
  const shown = plot.series.filter((series) => !series.hidden);
  const points = shown.flatMap((series) => series.points);
  if (points.length === 0 || width === 0) return;
  const box = {
    left: MARGIN.left,
    right: width - MARGIN.right,
    top: MARGIN.top,
    bottom: HEIGHT - MARGIN.bottom
  };
  const x = scale(plot.x, points.map((point) => point[0]), box.left, box.right, 62);
  const y = scale(plot.y, points.map((point) => point[1]), box.bottom, box.top, 28);
  drawAxes(svg, plot, x, y, box);

  const bars = shown.filter((series) => series.mark === "bars");
  const slots = Math.max(plot.x.categories.length, ...bars.map((series) => series.points.length));
  const bar = {
    width: Math.min(44, (0.8 * (box.right - box.left)) / slots / bars.length),
    base: plot.y.log ? box.bottom : y.place(0),
  };
  const spots = shown.flatMap((series) => {
    const shift =
        series.mark === "bars" ? (bars.indexOf(series) - (bars.length - 1) / 2) * bar.width : 0;
    const own =
        series.points.map(([a, b]) => ({
                            x: x.place(a) + shift,
                            y: y.place(b),
                            label: `${series.name}: ${spell(plot.x, a)}, ${spell(plot.y, b)}`,
                          }));
    drawSeries(svg, series, own, bar);
    return own;
  });
  showNearestOnHover(svg, tip, spots);
}

function addLegend(figure, plot, redraw) {
  const legend = add(figure, "div", {class: "legend"});
  for (const series of plot.series) {
    const button = add(legend, "button", {"aria-pressed": true, title: "Show or hide"});
    const isLine = series.mark === "line" || series.mark === "dashes";
    const sample =
        isLine ? [{x: 0, y: 6}, {x: 18, y: 6}] : [{x: 9, y: series.mark === "bars" ? 1 : 6}];
    drawSeries(add(button, "svg", {width: 18, height: 12}), series, sample, {width: 10, base: 11});
    button.append(series.name);
    button.onclick = () => {
      series.hidden = !series.hidden;
      button.setAttribute("aria-pressed", !series.hidden);
      redraw();
    };
  }
}

for (const figure of document.querySelectorAll("figure[data-plot]")) {
  const plot = JSON.parse(figure.dataset.plot);
  const fits = (axis, value) => Number.isFinite(value) && (!axis.log || value > 0);
  plot.series =
      plot.series
          .map((series, index) => ({
                 ...series,
                 index,
                 points: series.points.filter(([x, y]) => fits(plot.x, x) && fits(plot.y, y)),
               }))
          .filter((series) => series.points.length > 0);
  const redraw = () => draw(svg, tip, plot, figure.clientWidth);
  addLegend(figure, plot, redraw);
  const svg = add(
      figure, "svg", {height: HEIGHT, role: "img", "aria-label": figure.firstChild.textContent});
  const tip = add(figure, "div", {class: "tip", hidden: ""});
  redraw();
  new ResizeObserver(redraw).observe(figure);
}
