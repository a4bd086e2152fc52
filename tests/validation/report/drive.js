// Appended to a report, it uses the page as a reader would and leaves what it saw in <pre id="seen">.
"use strict";

(() => {
  const figure = document.querySelector("[data-timeline]");
  const canvas = figure.querySelector("canvas");
  const view = () => [Number(figure.dataset.from), Number(figure.dataset.to)];
  const press = (name) => [...figure.querySelectorAll("button")].find((one) => one.textContent === name).click();
  const point = (type, share, Kind = PointerEvent, more = {}) => {
    const box = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new Kind(type, { clientX: box.left + share * box.width, clientY: box.top + 40, ...more }));
  };
  const colours = (sheet) =>
    new Set(new Uint32Array(sheet.getContext("2d").getImageData(0, 0, sheet.width, sheet.height).data.buffer)).size;

  const seen = {};
  const steps = {
    whole: () => press("Whole run"),
    zoomed: () => press("Zoom in"),
    later: () => press("Later"),
    dragged: () => [["pointerdown", 0.4], ["pointermove", 0.6], ["pointerup", 0.6]].forEach((step) => point(...step)),
    wheeled: () => point("wheel", 0.5, WheelEvent, { ctrlKey: true, deltaY: -1 }),
    evidence: () => document.querySelector(".finding a").click(),
  };
  for (const [name, step] of Object.entries(steps)) {
    step();
    seen[name] = view();
  }
  point("pointermove", 0.5);
  seen.tip = figure.querySelector(".tip").textContent;
  seen.target = location.hash;
  seen.arrows = Number(figure.dataset.arrows);
  seen.painted = [...document.querySelectorAll("canvas")].filter((sheet) => colours(sheet) > 3).length;
  seen.plotted = document.querySelectorAll("figure[data-plot] > svg:has(path)").length;
  seen.dead_links = [...document.querySelectorAll("a")].filter((link) => !document.querySelector(link.hash)).length;
  seen.foreign_elements = document.querySelectorAll("img").length;
  document.body.replaceChildren(Object.assign(document.createElement("pre"), { id: "seen", textContent: JSON.stringify(seen) }));
})();
