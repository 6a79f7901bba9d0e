"use strict";

// The page is whole without this script, which only adds what is marked "live".
for (const element of document.querySelectorAll(".live")) element.hidden = false;

const input = document.getElementById("filter");
if (input) filter(input);

const data = document.getElementById("values");
if (data) timeline(JSON.parse(data.textContent));

// filter shows the rows that hold every word that is typed.
function filter(input) {
  const rows = [...document.querySelectorAll("#rows tbody tr")];
  const texts = rows.map((row) => (row.textContent + (row.dataset.also ?? "")).toLowerCase());
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    rows.forEach((row, i) => (row.hidden = !words.every((word) => texts[i].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    document.getElementById("count").textContent = input.value && `Rows that match “${input.value}”: ${shown} of ${rows.length}`;
  });
}

// timeline lets the reader point at a time, and find a cause on the plot.
function timeline(subjects) {
  const svg = document.querySelector("#picture svg");
  const readout = document.getElementById("readout");
  const areas = [...svg.querySelectorAll("rect[data-subject]")].map((rect) => {
    const [x, y, width, height, end] = ["x", "y", "width", "height", "data-end"].map((name) => +rect.getAttribute(name));
    return { x, y, width, height, end, subject: rect.dataset.subject };
  });
  const stack = areas.find((area) => area.subject === "run");
  const holds = (area, p) => p.x >= area.x && p.x <= area.x + area.width && p.y >= area.y && p.y <= area.y + area.height;
  const stacked = areas.filter((area) => area !== stack && holds(stack, { x: area.x + 1, y: area.y + 1 }));
  const [found, cursor] = ["found", "cursor"].map((name) => {
    const rect = document.createElementNS(svg.namespaceURI, "rect");
    rect.classList.add(name);
    return svg.appendChild(rect);
  });
  let now = 0;

  function cover(rect, area, from, until, least) {
    const x = (second) => area.x + (area.width * Math.min(second, area.end)) / area.end;
    const width = Math.max(x(until) - x(from), least);
    const box = { x: (x(from) + x(until) - width) / 2, y: area.y, width, height: area.height };
    for (const name in box) rect.setAttribute(name, box[name]);
  }

  function clock(second) {
    const [h, m, s] = [Math.floor(second / 3600), Math.floor(second / 60) % 60, second % 60];
    return (h ? h + "h" : "") + (h || m ? m + "m" : "") + s + "s";
  }

  function describe({ name, series }, second) {
    const sums = new Map();
    for (const one of series) {
      const value = one.changes?.findLast(([at]) => at <= second)?.[1];
      if (value !== undefined) sums.set(one.name, (sums.get(one.name) ?? 0) + value);
    }
    return (name ? name + ": " : "") + [...sums].map((sum) => sum.join(" ")).join(", ");
  }

  function read(area, second, cause) {
    now = second;
    cover(cursor, area, second, second, 0.8);
    const shown = new Set((area === stack ? stacked : [area]).map(({ subject }) => describe(subjects[subject], second)));
    readout.textContent = `At ${clock(second)} · ${[...shown].join(" · ")}` + (cause ? ` · ${cause}` : "");
  }

  for (const type of ["pointermove", "pointerdown"]) {
    svg.addEventListener(type, (event) => {
      const p = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      const area = holds(stack, p) ? stack : areas.find((area) => holds(area, p));
      if (area) read(area, Math.round(((p.x - area.x) / area.width) * area.end));
    });
  }

  svg.tabIndex = 0;
  svg.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    read(stack, Math.min(Math.max(now + step * (event.shiftKey ? 60 : 1), 0), stack.end));
  });

  for (const link of document.querySelectorAll("a[data-at]")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.querySelector("a[aria-current]")?.removeAttribute("aria-current");
      link.setAttribute("aria-current", "true");
      const area = stacked.some(({ subject }) => subject === link.dataset.subject)
        ? stack
        : (areas.find(({ subject }) => subject === link.dataset.subject) ?? stack);
      cover(found, area, +link.dataset.at, +link.dataset.until, 6);
      read(area, +link.dataset.at, link.querySelector(".what").textContent);
      found.scrollIntoView({ block: "center", inline: "center" });
    });
  }
}
