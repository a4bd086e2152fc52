// Draws each <figure data-heat-map> on a canvas, and holds what the timeline shares with it.
/* global add, spell, linearTicks */
"use strict";

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// Clears a canvas to its width on the page. Its pen then counts in CSS pixels.
function penFor(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

function write(pen, text, x, y, align, width) {
  pen.fillStyle = colour("faint");
  pen.textAlign = align;
  pen.fillText(text, x, y, width);
}

// Paints a grid in one colour, each cell as opaque as `strength(cell)` says, from 0 to 1.
function stencil(columns, rows, name, strength) {
  const sheet = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  const pen = sheet.getContext("2d");
  const image = pen.createImageData(columns, rows);
  for (let cell = 0; cell < columns * rows; cell++) image.data[4 * cell + 3] = 255 * strength(cell);
  pen.putImageData(image, 0, 0);
  pen.globalCompositeOperation = "source-in";
  pen.fillStyle = colour(name);
  pen.fillRect(0, 0, columns, rows);
  return sheet;
}

function redrawOnChange(figure, redraw) {
  let width = figure.clientWidth;
  redraw();
  new ResizeObserver(() => {
    if (width !== figure.clientWidth) redraw();
    width = figure.clientWidth;
  }).observe(figure);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}

function drawHeatMap(canvas, map, box) {
  const rows = map.y.categories;
  const pen = penFor(canvas, box.height + 46);
  box.left = Math.min(12 + Math.max(...rows.map((name) => pen.measureText(name).width)), 190);
  box.width = canvas.clientWidth - box.left - 24;
  pen.fillStyle = colour("page");
  pen.fillRect(box.left, 0, box.width, box.height);
  pen.imageSmoothingEnabled = false;
  const strength = (cell) => (map.values[cell] > 0 ? 0.08 + (0.92 * map.values[cell]) / map.full : 0);
  pen.drawImage(stencil(map.columns, rows.length, "series-0", strength), box.left, 0, box.width, box.height);

  const rowHeight = box.height / rows.length;
  for (let row = 0; row < rows.length; row += Math.ceil(15 / rowHeight)) {
    write(pen, rows[row], box.left - 6, Math.max((row + 0.5) * rowHeight, 6), "right", box.left - 8);
  }
  const named = map.x.categories.length > 0;
  const ticks = linearTicks(map.x, 0, map.extent, Math.max(box.width / 90, 2));
  for (const tick of named ? ticks.filter((at) => Number.isInteger(at) && at < map.columns) : ticks) {
    const x = box.left + ((tick + (named ? 0.5 : 0)) / map.extent) * box.width;
    write(pen, spell(map.x, tick), x, box.height + 12, "center");
  }
  write(pen, map.x.label, box.left + box.width / 2, box.height + 34, "center");
}

for (const figure of document.querySelectorAll("figure[data-heat-map]")) {
  const map = JSON.parse(figure.dataset.heatMap);
  const rows = map.y.categories;
  const key = add(add(figure, "div"), "span", { class: "key" });
  add(key, "i", { style: "width: 4rem; background: linear-gradient(90deg, var(--page), var(--series-0))" });
  key.append(`0 to ${spell(map.value, map.full)} ${map.value.label}`);
  const canvas = add(figure, "canvas", { role: "img", "aria-label": figure.firstChild.textContent });
  const tip = add(figure, "div", { class: "tip", hidden: "" });
  const box = { height: Math.min(Math.max(rows.length * 16, 220), rows.length * 56, 384) };
  redrawOnChange(figure, () => drawHeatMap(canvas, map, box));
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const column = Math.floor(((offsetX - box.left) / box.width) * map.columns);
    const row = Math.floor((offsetY / box.height) * rows.length);
    tip.hidden = column < 0 || column >= map.columns || row < 0 || row >= rows.length;
    if (tip.hidden) return;
    const [x, value] = [(column * map.extent) / map.columns, map.values[row * map.columns + column]];
    tip.textContent = `${map.y.label} ${rows[row]}, ${map.x.label} ${spell(map.x, x)}: ${spell(map.value, value)}`;
  };
  canvas.onpointerleave = () => (tip.hidden = true);
}
