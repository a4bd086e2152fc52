// Draws <figure data-timeline>: the real run above the prediction, on one axis in nanoseconds.
/* global add, spell, linearTicks, colour, penFor, write, stencil, redrawOnChange */
"use strict";

const SIDES = ["Real run", "Prediction"];
const KINDS = [["receiving or waiting", "rule"], ["sending", "series-1"], ["collective", "series-2"], ["other call", "series-3"]];
const COMPUTING = "series-0";
const GUTTER = { left: 52, right: 24, top: 22, axis: 26 };
const MOST_ARROWS = 1200;
const TIME = { unit: "seconds", categories: [] };

const timeText = (nanoseconds) => spell(TIME, nanoseconds * 1e-9);

// A row comes as five numbers a call: its label, and on each side the gap before it and its length.
// A label below zero follows calls that were left out.
function unpackRow(numbers) {
  const clocks = [0, 0];
  const calls = [];
  for (let at = 0; at < numbers.length; at += 5) {
    const follows = numbers[at] >= 0;
    const times = clocks.map((clock, side) => {
      const start = clock + numbers[at + 1 + 2 * side];
      clocks[side] = start + numbers[at + 2 + 2 * side];
      return { computeFrom: follows ? clock : start, start, end: clocks[side] };
    });
    calls.push({ label: follows ? numbers[at] : -1 - numbers[at], times });
  }
  return calls;
}

class Timeline {
  constructor(figure) {
    this.figure = figure;
    this.data = JSON.parse(figure.dataset.timeline);
    this.rows = this.data.calls.map(unpackRow);
    this.length = this.data.rasters[0].length;
    this.panel = Math.min(Math.max(this.rows.length * 28, 84), 300);
    this.view = { from: 0, to: this.data.opening, top: 0, bottom: this.rows.length };
    this.addControls();
    this.canvas = add(figure, "canvas", { role: "img", "aria-label": figure.firstChild.textContent });
    this.tip = add(figure, "div", { class: "tip", hidden: "" });
    this.listen();
    redrawOnChange(figure, () => {
      this.sheets = this.data.rasters.map(({ shades }) =>
        shades.map((shade) =>
          stencil(this.data.columns, this.rows.length, COMPUTING, (cell) => (shade.charCodeAt(cell) - 97) / 25)));
      this.draw();
    });
  }

  addControls() {
    const bar = add(this.figure, "div", { class: "controls" });
    const middle = () => (this.view.from + this.view.to) / 2;
    const actions = {
      "Zoom in": () => this.zoom(0.5, middle()),
      "Zoom out": () => this.zoom(2, middle()),
      Earlier: () => this.pan(-0.5),
      Later: () => this.pan(0.5),
      "Whole run": () => this.showAll(),
    };
    for (const [name, action] of Object.entries(actions)) add(bar, "button", {}, name).onclick = action;
    this.status = add(bar, "output", { class: "faint" });
    const keys = add(this.figure, "div");
    for (const [name, shade] of [["computing", COMPUTING], ...KINDS]) {
      const key = add(keys, "span", { class: "key" });
      add(key, "i", { style: `background: var(--${shade})` });
      key.append(name);
    }
  }

  listen() {
    const { canvas } = this;
    canvas.onpointerdown = (event) => (this.drag = { from: event, to: event });
    canvas.onpointermove = (event) => {
      if (this.drag) {
        this.drag.to = event;
        this.draw();
      } else {
        this.showTip(event);
      }
    };
    canvas.onpointerup = () => this.endDrag();
    canvas.onpointerleave = () => {
      this.tip.hidden = true;
      this.endDrag();
    };
    canvas.ondblclick = () => this.showAll();
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(event.deltaY > 0 ? 1.25 : 0.8, this.timeAt(event.offsetX));
    };
  }

  get width() { return this.canvas.clientWidth - GUTTER.left - GUTTER.right; }
  get rowHeight() { return this.panel / (this.view.bottom - this.view.top); }
  panelTop(side) { return GUTTER.top + side * (this.panel + GUTTER.top); }
  xOf(time) { return GUTTER.left + (time - this.view.from) * this.pixelsPerTime; }
  yOf(side, row) { return this.panelTop(side) + (row - this.view.top) * this.rowHeight; }
  timeAt(x) { return this.view.from + (x - GUTTER.left) / this.pixelsPerTime; }
  sideAt(y) { return y > this.panelTop(1) - GUTTER.top / 2 ? 1 : 0; }
  rowAt(y) {
    const row = this.view.top + Math.floor((y - this.panelTop(this.sideAt(y))) / this.rowHeight);
    return Math.min(Math.max(row, this.view.top), this.view.bottom - 1);
  }

  show(from, to, top = this.view.top, bottom = this.view.bottom) {
    const span = Math.min(Math.max(to - from, 10), this.length);
    const start = Math.min(Math.max(from, 0), this.length - span);
    this.view = { from: start, to: start + span, top, bottom };
    this.draw();
  }
  showAll() { this.show(0, this.length, 0, this.rows.length); }
  zoom(factor, at) { this.show(at - (at - this.view.from) * factor, at + (this.view.to - at) * factor); }
  pan(spans) {
    const step = spans * (this.view.to - this.view.from);
    this.show(this.view.from + step, this.view.to + step);
  }

  showEvidence({ from = 0, to = this.length, ranks }) {
    this.evidence = { from, to, ranks: new Set(ranks) };
    this.show(from - (to - from) / 4, to + (to - from) / 4, 0, this.rows.length);
  }

  // A drag chooses a stretch of time, and among many ranks also the rows that it crosses.
  endDrag() {
    if (!this.drag) return;
    const { from, to } = this.drag;
    this.drag = null;
    if (Math.abs(from.offsetX - to.offsetX) < 4) return this.draw();
    const times = [from, to].map(({ offsetX }) => this.timeAt(offsetX));
    const rows = [from, to].map(({ offsetY }) => this.rowAt(offsetY));
    const choosesRows = this.rowHeight < 12 && Math.abs(from.offsetY - to.offsetY) > 8 &&
      this.sideAt(from.offsetY) === this.sideAt(to.offsetY);
    this.show(Math.min(...times), Math.max(...times), ...(choosesRows ? [Math.min(...rows), Math.max(...rows) + 1] : []));
  }

  showTip({ offsetX, offsetY }) {
    const [time, side, row] = [this.timeAt(offsetX), this.sideAt(offsetY), this.rowAt(offsetY)];
    const call = this.rows[row].find(({ times }) => times[side].computeFrom <= time && time < times[side].end);
    let text = `rank ${this.data.ranks[row]}, ${timeText(time)}`;
    if (call) {
      const computing = time < call.times[side].start;
      const [real, predicted] = call.times.map((at) => timeText(computing ? at.start - at.computeFrom : at.end - at.start));
      text += `: ${computing ? "computing" : this.data.labels[call.label][0]}, real ${real}, predicted ${predicted}`;
    }
    this.tip.textContent = text;
    this.tip.hidden = false;
  }

  draw() {
    const pen = penFor(this.canvas, this.panelTop(1) + this.panel + GUTTER.axis);
    const { from, to } = this.view;
    this.pixelsPerTime = this.width / (to - from);
    for (const side of [0, 1]) {
      this.drawLabels(pen, side);
      pen.save();
      pen.beginPath();
      pen.rect(GUTTER.left, this.panelTop(side), this.width, this.panel);
      pen.clip();
      this.drawRasters(pen, side);
      this.drawCalls(pen, side);
      this.drawArrows(pen, side);
      pen.restore();
    }
    this.drawAxis(pen);
    this.drawMarks(pen);
    this.status.textContent = `${timeText(from)} to ${timeText(to)} of ${timeText(this.length)}`;
    Object.assign(this.figure.dataset, { from, to });
  }

  drawLabels(pen, side) {
    write(pen, `${SIDES[side]}, by rank`, GUTTER.left, this.panelTop(side) - 9, "left");
    const step = 2 ** Math.max(Math.ceil(Math.log2(16 / this.rowHeight)), 0);
    for (let row = this.view.top; row < this.view.bottom; row += step) {
      write(pen, this.data.ranks[row], GUTTER.left - 9, this.yOf(side, row + 0.5), "right");
    }
  }

  drawRasters(pen, side) {
    const [top, height] = [this.yOf(side, 0), this.rows.length * this.rowHeight];
    pen.imageSmoothingEnabled = this.rowHeight < 1;
    this.data.rasters.forEach(({ length }, index) => {
      pen.fillStyle = colour(KINDS[0][1]);
      pen.fillRect(GUTTER.left, top, Math.min(this.xOf(Math.min(length, this.data.ends[side])), 1e5) - GUTTER.left, height);
      const perColumn = length / this.data.columns;
      const first = Math.floor(this.view.from / perColumn);
      const columns = Math.min(Math.ceil(this.view.to / perColumn), this.data.columns) - first;
      if (columns <= 0) return;
      pen.drawImage(this.sheets[index][side], first, 0, columns, this.rows.length,
        this.xOf(first * perColumn), top, columns * perColumn * this.pixelsPerTime, height);
    });
  }

  // Calls replace the shading once they are wide enough to see.
  drawCalls(pen, side) {
    const { from, to, top, bottom } = this.view;
    const callsAcross = (this.data.calls_per_row * (to - from)) / this.length;
    if (callsAcross > (this.rowHeight < 1 ? 0.3 : 2) * this.width) return;
    const shades = KINDS.map(([, name]) => colour(name));
    const [computing, card] = [colour(COMPUTING), colour("card")];
    const [height, edge] = [this.rowHeight, this.rowHeight >= 8 ? 2 : 0];
    for (let row = top; row < bottom; row++) {
      const y = this.yOf(side, row);
      const fill = (shade, start, end) => {
        const left = Math.max(this.xOf(start), 0);
        pen.fillStyle = shade;
        pen.fillRect(left, y, Math.max(Math.min(this.xOf(end), 1e5) - left, 0), height);
      };
      const seen = this.rows[row].filter(({ times }) => times[side].end >= from && times[side].computeFrom <= to);
      for (const { times } of seen) fill(shades[0], times[side].computeFrom, times[side].end);
      for (const { label, times } of seen) {
        const kind = this.data.labels[label][1];
        fill(computing, times[side].computeFrom, times[side].start);
        if (kind > 0) fill(shades[kind], times[side].start, times[side].end);
      }
      pen.fillStyle = card;
      pen.fillRect(GUTTER.left, y + height - edge, this.width, edge);
    }
  }

  drawArrows(pen, side) {
    const { from, to, top, bottom } = this.view;
    const seen = [];
    for (const [sender, send, receiver, receive] of this.rowHeight >= 3 ? this.data.arrows : []) {
      const [start, end] = [this.rows[sender][send].times[side].start, this.rows[receiver][receive].times[side].end];
      if (end >= from && start <= to && Math.min(sender, receiver) < bottom && Math.max(sender, receiver) >= top) {
        seen.push([this.xOf(start), this.yOf(side, sender + 0.5), this.xOf(end), this.yOf(side, receiver + 0.5)]);
      }
    }
    this.figure.dataset.arrows = seen.length > MOST_ARROWS ? 0 : seen.length;
    if (seen.length > MOST_ARROWS) return;
    pen.strokeStyle = colour("ink");
    pen.globalAlpha = seen.length > 300 ? 0.3 : 0.6;
    pen.beginPath();
    for (const [x0, y0, x1, y1] of seen) {
      const angle = Math.atan2(y1 - y0, x1 - x0);
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
      for (const turn of [-0.45, 0.45]) {
        pen.moveTo(x1, y1);
        pen.lineTo(x1 - 5 * Math.cos(angle + turn), y1 - 5 * Math.sin(angle + turn));
      }
    }
    pen.stroke();
  }

  drawAxis(pen) {
    const { from, to } = this.view;
    const y = this.panelTop(1) + this.panel;
    // Far into a run, four digits cannot tell close ticks apart.
    const origin = from > 100 * (to - from) ? from : 0;
    for (const tick of linearTicks(TIME, from - origin, to - origin, Math.max(this.width / 110, 2))) {
      write(pen, (origin > 0 ? "+" : "") + timeText(tick), this.xOf(origin + tick), y + 15, "center");
      pen.fillRect(this.xOf(origin + tick), y, 1, 5);
    }
  }

  drawMarks(pen) {
    if (this.drag) {
      const { from, to } = this.drag;
      pen.strokeStyle = colour("ink");
      pen.strokeRect(from.offsetX, from.offsetY, to.offsetX - from.offsetX, to.offsetY - from.offsetY);
    }
    if (!this.evidence) return;
    const [left, right] = [this.evidence.from, this.evidence.to].map((time) =>
      Math.min(Math.max(this.xOf(time), GUTTER.left), GUTTER.left + this.width));
    pen.strokeStyle = pen.fillStyle = colour("bad");
    pen.lineWidth = 2;
    if (right > left) pen.strokeRect(left, this.panelTop(0), right - left, this.panel);
    for (let row = this.view.top; row < this.view.bottom; row++) {
      if (!this.evidence.ranks.has(this.data.ranks[row])) continue;
      pen.fillRect(GUTTER.left - 6, this.yOf(0, row), 4, Math.max(this.rowHeight, 3));
    }
  }
}

const timeline = new Timeline(document.querySelector("figure[data-timeline]"));
for (const link of document.querySelectorAll("a[data-evidence]")) {
  link.addEventListener("click", () => timeline.showEvidence(JSON.parse(link.dataset.evidence)));
}
