
// Timeline is the picture made live: it can be zoomed, and read at any second.
class Timeline {
  static shortest = 20; // seconds in view

  constructor(model) {
    this.model = { ...model, strip: (model.strip ?? []).map(unpack) };
    this.clock = new Clock(model);
    this.view = model.window;
    // reading is what the cursor is on. Once it is pinned, the mouse no longer moves it.
    this.reading = null;
    this.overview = [];
    this.tracks = [];
    this.build();
    new ResizeObserver(() => this.resize()).observe(byId("timeline"));
    this.resize();
  }

  // add makes a track: a title, and beside it an SVG with some lines above or below.
  add(list, parent, { title, kind, above = [], below = [], ...rest }) {
    const svg = shape("svg", { width: "100%", height: rest.height });
    const element = html("div", { className: `track ${kind}` }, html("div", {}, title), html("div", {}, ...above, svg, ...below));
    parent.append(element);
    list.push({ svg, element, ...rest });
  }

  build() {
    const { model, clock } = this;
    const axis = { kind: "axis", draw: drawAxis, clock, height: 22, title: "" };
    const tracks = byId("tracks");
    (model.faults ?? []).forEach((fault, i) => {
      const above = [html("p", { className: "legend" }, fault.text)];
      this.add(this.tracks, tracks, { title: i ? "" : model.faultTitle, kind: "panel", draw: drawFault, fault, above, height: 10 });
    });
    model.panels.forEach((panel, i) => this.addPanel(tracks, panel, i ? (panel.series.length > 1 ? 100 : 64) : 170));
    const shade = model.panels.flatMap((panel) => panel.shade ?? []).sort((a, b) => a.from - b.from);
    for (const lane of model.strip) {
      this.add(this.tracks, tracks, { title: lane.title, kind: "lane", draw: drawLane, lane, shade, glyphs: model.glyphs, height: 19 });
    }
    this.add(this.tracks, tracks, { ...axis, title: model.start ? "the log's time" : "time" });
    for (const gallery of model.galleries ?? []) this.addGallery(tracks, gallery);

    const outlined = this.tracks.filter(({ panel }) => panel === model.panels[0] || panel?.subject === "pending");
    outlined.forEach(({ panel, steps, pens }, i) => {
      const track = { title: i ? "" : "Whole run", kind: "panel", draw: drawPanel, panel, steps, pens, small: true, height: i ? 24 : 42 };
      this.add(this.overview, byId("overview"), track);
    });
    this.add(this.overview, byId("overview"), axis);
    byId("overview").append(html("div", { id: "shown" }));
    this.addLegend(shade);
  }

  addPanel(parent, panel, height) {
    const steps = new Steps(panel);
    const pens = this.model.pens.filter((pen) => steps.column(pen.series));
    const values = steps.series.map(() => html("b"));
    const keys = steps.series.map((series, i) => {
      const pen = pens.find((pen) => pen.series === series);
      return key(stroke("M0 5h18", pen.stroke, pen.width * 1.2, pen.dashes), series, values[i]);
    });
    const marks = (panel.marks ?? []).map(({ at, text }, i) => {
      const onclick = () => this.find({ at, until: at, note: [text] });
      return html("button", { type: "button", onclick }, html("b", {}, `${i + 1}. `), `${this.clock.at(at)}: ${text}`);
    });
    const bounds = panel.bounds ? `(min ${panel.bounds.min}, max ${panel.bounds.max})` : "";
    this.add(this.tracks, parent, {
      title: html("span", {}, panel.title, " ", html("span", { className: "bounds" }, bounds)),
      above: [html("p", { className: "legend" }, ...keys)], below: [html("p", { className: "marks" }, ...marks)],
      kind: "panel", draw: drawPanel, panel, steps, pens, values, height,
    });
  }

  // addGallery leaves the other pools unread until they are opened, as they can be many.
  addGallery(parent, { title, tiles }) {
    const details = html("details", {}, html("summary", {}, title));
    parent.append(details);
    const open = () => {
      if (details.childElementCount === 1) for (const tile of tiles) this.addPanel(details, tile, 70);
      details.open = true;
    };
    details.addEventListener("toggle", () => {
      if (details.open) open();
      this.draw();
    });
    this.reveal = (subject) => tiles.some((tile) => tile.subject === subject) && open();
  }

  addLegend(shade) {
    const lanes = this.model.strip;
    const occurs = ({ symbol }) => symbol !== "event" && lanes.some((lane) => lane.events.some(({ is }) => is === symbol));
    const swatch = (color, text) => key(fill(box(0, 0, 18, 10), color), text);
    const keys = this.model.glyphs.filter(occurs).map((style) => key(glyph(style, `M9 5${style.path}`), style.symbol));
    if (lanes.some((lane) => lane.tails && lane.spans.length)) keys.push(key(stroke("M0 5h18", "var(--grey)", 1.4), "Azure works on it"));
    if (this.model.panels.some((panel) => panel.marks)) keys.push(key(ring(9, 5), "an invariant first breaks"));
    for (const pen of new Set(this.tracks.flatMap(({ pens }) => pens ?? []))) if (pen.gap) keys.push(swatch("var(--pale-orange)", pen.gap));
    if (shade.length) keys.push(swatch("var(--fault-shade)", "a fault is on"));
    byId("legend").append(...keys);
  }

  resize() {
    const [plot, stack] = [this.tracks[0].svg, byId("stack")].map((element) => element.getBoundingClientRect());
    if (!plot.width || plot.width === this.width) return;
    [this.width, this.indent] = [plot.width, plot.left - stack.left];
    this.whole = new Scale({ from: 0, until: this.model.end }, this.width);
    for (const track of this.overview) track.draw(track, this.whole);
    this.draw();
  }

  // show puts a span in view, moved and cut to fit the run.
  show(from, length) {
    const { end } = this.model;
    length = Math.min(Math.max(Math.round(length), Timeline.shortest), end);
    from = Math.min(Math.max(Math.round(from), 0), end - length);
    this.view = { from, until: from + length };
    this.draw();
  }

  get length() {
    return this.view.until - this.view.from;
  }

  // zoom keeps one second in its place: that of the reading, or else the middle.
  zoom(factor, about) {
    about ??= this.reading && this.scale.holds(this.reading.at) ? this.reading.at : this.view.from + this.length / 2;
    if (factor > 1 || this.length > Timeline.shortest) this.show(about - (about - this.view.from) * factor, this.length * factor);
  }

  draw() {
    this.scale = new Scale(this.view, this.width);
    for (const track of this.tracks) if (!track.element.closest("details:not([open])")) track.draw(track, this.scale);
    byId("window").textContent = this.clock.span(this.view.from, this.view.until);
    this.cover("shown", this.whole, this.view.from, this.view.until);
    this.read(this.reading);
  }

  cover(id, scale, at, until) {
    const element = byId(id);
    element.hidden = at === undefined || !scale.holds(at, until);
    element.style.left = `${this.indent + scale.x(at)}px`;
    element.style.width = `${scale.x(until) - scale.x(at)}px`;
  }

  // read shows the values in the legends, and in the readout what changed and happened.
  read(reading) {
    const { at, until, pinned, note = [] } = (this.reading = reading) ?? {};
    this.cover("found", this.scale, pinned ? at : undefined, until);
    const facts = [];
    for (const { panel, steps, values, lane } of this.tracks) {
      const changes = steps?.series.flatMap((series, i) => {
        values[i].textContent = reading ? steps.change(series, at, until) : "";
        return values[i].textContent.includes("→") ? `${series} ${values[i].textContent}` : [];
      });
      if (changes?.length) facts.push((panel.series.length > 1 ? `${panel.title}: ` : "") + changes.join(", "));
      if (!lane || !reading || at !== until) continue;
      const events = lane.events.slice(firstAfter(lane.events, at - 1, atOf), firstAfter(lane.events, at, atOf));
      if (events.length) facts.push([lane.title, events.map(({ text, is }) => text ?? is).join(", ")].join(": ").replace(/: event$/, ""));
    }
    const holds = ({ lane }) => reading && at === until && !lane?.tails && lane?.spans.some((span) => span.from <= at && at < span.until);
    const lasting = this.tracks.filter(holds).map(({ lane }) => lane.title);
    if (lasting.length) facts.push(`going on: ${lasting.join(", ")}`);
    const text = reading ? [this.clock.span(at, until), ...(facts.length ? facts : ["nothing changes"])].join(" · ") : "Point at a time to read its values.";
    byId("readout").classList.toggle("reading", !!reading);
    byId("readout").ariaLive = pinned ? "polite" : "off";
    byId("readout").replaceChildren(html("div", { id: "facts" }, text), html("div", {}, ...note));
  }

  // pin keeps a reading, and brings it into view.
  pin(reading) {
    const { at, until } = reading;
    this.read({ ...reading, pinned: true });
    if (at >= this.view.from && until <= this.view.until) return;
    const length = Math.max(this.length, 1.2 * (until - at));
    this.show((at + until - length) / 2, length);
  }

  // find pins a reading that was chosen elsewhere in the page, and hands the keyboard to the timeline.
  find(reading, subject) {
    this.reveal?.(subject);
    this.pin(reading);
    this.draw();
    byId("timeline").focus({ preventScroll: true });
    const track = this.tracks.find(({ panel }) => panel && panel.subject === subject);
    if (subject) (track?.element ?? this.tracks[0].element).scrollIntoView({ block: "center" });
  }

  // change returns the nearest second, after or before this one, in which something changed.
  change(second, direction) {
    const found = this.tracks.flatMap(({ steps, lane }) => {
      const [items, timeOf] = steps ? [steps.times, Number] : [lane?.events ?? [], atOf];
      const item = items[direction > 0 ? firstAfter(items, second, timeOf) : firstAfter(items, second - 1, timeOf) - 1];
      return item === undefined ? [] : timeOf(item);
    });
    return direction > 0 ? Math.min(...found, this.model.end) : Math.max(...found, 0);
  }

  // near returns a reading at a pixel. It takes a change that is close by, as a pixel may be many seconds.
  near(x, reach) {
    const second = Math.round(this.scale.second(x));
    const [before, after] = [this.change(second + 1, -1), this.change(second, 1)];
    const nearest = second - before <= after - second ? before : after;
    const at = Math.abs(nearest - second) <= reach * this.scale.perPixel && this.scale.holds(nearest) ? nearest : second;
    return { at, until: at };
  }
}

// listen gives the timeline its mouse, fingers, keys and links.
function listen(timeline) {
  const [stack, overview] = [byId("stack"), byId("overview")];
  const xOf = (event) => event.clientX - stack.getBoundingClientRect().left - timeline.indent;
  const pointers = new Map(); // the x of each that is down
  let drag; // how the gesture began

  function begin() {
    const xs = [...pointers.values()];
    drag = xs.length ? { xs, scale: timeline.scale, moved: xs.length > 1 || drag?.moved } : undefined;
  }

  // follow keeps the seconds that were under one or two fingers under them.
  function follow() {
    const [now, { xs, scale }] = [[...pointers.values()], drag];
    const mean = (list) => list.reduce((a, b) => a + b) / list.length;
    const spread = (list) => (list.length > 1 ? Math.max(Math.abs(list[0] - list[1]), 20) : 1);
    const perPixel = (scale.perPixel * spread(xs)) / spread(now);
    timeline.show(scale.second(mean(xs)) - (mean(now) - scale.left) * perPixel, perPixel * scale.width);
  }

  const selected = (event) => [drag.xs[0], xOf(event)].map((x) => drag.scale.second(x)).sort((a, b) => a - b);

  stack.addEventListener("pointerdown", (event) => {
    if (event.button || event.target.closest("button, summary") || xOf(event) < 0) return;
    stack.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, xOf(event));
    begin();
  });
  stack.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) {
      const reading = timeline.near(xOf(event), 4);
      timeline.cover("cursor", timeline.scale, reading.at, reading.at);
      if (!timeline.reading?.pinned) timeline.read(reading);
      return;
    }
    pointers.set(event.pointerId, xOf(event));
    if (!(drag.moved ||= Math.abs(xOf(event) - drag.xs[0]) > 6)) return;
    if (event.pointerType === "touch") follow();
    else timeline.cover("selection", timeline.scale, ...selected(event));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    stack.addEventListener(type, (event) => {
      if (!pointers.delete(event.pointerId)) return;
      const touch = event.pointerType === "touch";
      byId("selection").hidden = byId("cursor").hidden = true;
      if (type === "pointerup" && !drag.moved) timeline.pin(timeline.near(xOf(event), touch ? 10 : 4));
      if (type === "pointerup" && drag.moved && !touch) {
        const [from, until] = selected(event);
        timeline.show(from, until - from);
      }
      begin();
    });
  }
  stack.addEventListener("pointerleave", () => (byId("cursor").hidden = true));
  stack.addEventListener("wheel", (event) => {
    if (event.ctrlKey || event.metaKey) {
      timeline.zoom(Math.exp(Math.min(Math.max(event.deltaY, -50), 50) / 100), timeline.scale.second(xOf(event)));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      timeline.show(timeline.view.from + event.deltaX * timeline.scale.perPixel, timeline.length);
    } else return;
    event.preventDefault();
  }, { passive: false });

  const centre = (event) => timeline.show(timeline.whole.second(xOf(event)) - timeline.length / 2, timeline.length);
  overview.addEventListener("click", centre);
  overview.addEventListener("pointermove", (event) => event.buttons === 1 && centre(event));

  const { window: start, end } = timeline.model;
  byId("zoom-in").onclick = () => timeline.zoom(1 / 2);
  byId("zoom-out").onclick = () => timeline.zoom(2);
  byId("to-start").onclick = () => timeline.show(start.from, start.until - start.from);
  byId("to-whole").onclick = () => timeline.show(0, end);

  function step(direction, bySecond) {
    const now = timeline.reading?.at ?? timeline.view.from;
    const at = bySecond ? Math.min(Math.max(now + direction, 0), end) : timeline.change(now, direction);
    timeline.pin({ at, until: at });
  }

  // The keys work whenever the timeline is on the screen, without a click on it first.
  document.addEventListener("keydown", (event) => {
    const { top, bottom } = byId("timeline").getBoundingClientRect();
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input") || bottom < 0 || top > innerHeight) return;
    const act = {
      ArrowLeft: () => step(-1, event.shiftKey),
      ArrowRight: () => step(1, event.shiftKey),
      "+": () => timeline.zoom(1 / 2),
      "=": () => timeline.zoom(1 / 2),
      "-": () => timeline.zoom(2),
      Escape: () => timeline.read(null),
    }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-at]");
    if (!link) return;
    event.preventDefault();
    const item = link.closest("li, tr");
    for (const other of all(".chosen")) other.classList.remove("chosen");
    item.classList.add("chosen");
    const back = html("a", { href: "#", onclick: (click) => (click.preventDefault(), link.focus()) }, "Back to it");
    const words = item.querySelector(".what")?.textContent ?? [...item.cells].slice(1).map((cell) => cell.textContent).join(" ");
    timeline.find({ at: +link.dataset.at, until: +link.dataset.until, note: [words, " ", back] }, link.dataset.subject);
  });
}

listen(new Timeline(JSON.parse(byId("model").textContent)));
