
// Drawing: each function fills the SVG of one track, for one scale.

function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  element.append(...children);
  return element;
}

const fill = (d, color) => shape("path", { d, style: `fill:${color}` });
const stroke = (d, color, width = 1, dashes = []) =>
  shape("path", { d, style: `fill:none;stroke:${color};stroke-width:${width};stroke-dasharray:${dashes.join(" ") || "none"}` });
const label = (x, y, text, anchor = "start") => shape("text", { x, y, "text-anchor": anchor }, text);
const box = (left, top, right, bottom) => `M${left} ${top}H${right}V${bottom}H${left}z`;
const glyph = ({ color, filled }, d) => (filled ? fill(d, color) : stroke(d, color, 1.3));
const ring = (x, y, r = 4) => shape("circle", { cx: x, cy: y, r, style: `fill:var(--paper);stroke:var(--red);stroke-width:${r * 0.65}` });
const key = (sample, ...text) => html("span", {}, shape("svg", { width: 18, height: 10 }, sample), ...text);

// Scale maps the seconds of a view to the pixels of a track, which has its numbers on the left.
class Scale {
  constructor({ from, until }, width) {
    Object.assign(this, { from, until, left: 36, right: width - 10 });
    this.width = this.right - this.left;
    this.perPixel = (until - from) / this.width;
  }

  x(second) {
    return this.left + Math.round((Math.min(Math.max(second, this.from), this.until) - this.from) / this.perPixel);
  }

  second(x) {
    return this.from + Math.min(Math.max(x - this.left, 0), this.width) * this.perPixel;
  }

  holds(at, until = at) {
    return at <= this.until && until >= this.from;
  }

  // bars returns the spans in view as pixels, with those that touch joined.
  bars(spans = []) {
    const bars = [];
    for (const { from, until } of spans) {
      if (!this.holds(from, until)) continue;
      const [left, right] = [this.x(from), Math.max(this.x(until), this.x(from) + 1)];
      if (left <= bars.at(-1)?.right) bars.at(-1).right = Math.max(right, bars.at(-1).right);
      else bars.push({ left, right });
    }
    return bars;
  }

  path(spans, top, bottom) {
    return this.bars(spans).map(({ left, right }) => box(left, top, right, bottom)).join("");
  }
}

// byPixel yields the rows that begin in each column of pixels, and the x of the next such column.
function* byPixel(steps, scale) {
  const [first, end] = steps.range(scale);
  for (let i = first, j; i < end; i = j) {
    const x = scale.x(steps.times[i]);
    for (j = i + 1; j < end && scale.x(steps.times[j]) === x; ) j++;
    yield { i, j, x, next: j < end ? scale.x(steps.times[j]) : scale.right };
  }
}

// curve returns a series as a line and as the area under it. Each pixel keeps its extremes, so no spike is lost.
function curve(steps, series, scale, y) {
  const values = steps.column(series);
  let [line, area, open] = ["", "", false];
  for (const { i, j, x, next } of byPixel(steps, scale)) {
    let [low, high] = [Infinity, -Infinity];
    for (let k = i; k < j; k++) {
      if (values[k] < low) low = values[k];
      if (values[k] > high) high = values[k];
    }
    if (low <= high) line += `${open ? "V" : `M${x} `}${y(low)}V${y(high)}`;
    if ((open = !isNaN(values[j - 1]))) {
      line += `V${y(values[j - 1])}H${next}`;
      area += box(x, y(values[j - 1]), next, y(0));
    }
  }
  return { line, area };
}

// gap returns the space between a series and what it should equal.
function gap(steps, { series, truth }, scale, y) {
  const [a, b] = [steps.column(series), steps.column(truth)];
  let d = "";
  for (const { i, j, x, next } of byPixel(steps, scale)) {
    let widest = j - 1;
    for (let k = i; k < j; k++) if (Math.abs(a[k] - b[k]) > (Math.abs(a[widest] - b[widest]) || 0)) widest = k;
    for (const [k, right] of [[widest, x + 1], [j - 1, next]]) {
      if (Math.abs(a[k] - b[k]) > 0) d += box(x, y(Math.max(a[k], b[k])), right, y(Math.min(a[k], b[k])));
    }
  }
  return d;
}

// drawPanel draws a panel's series. A small one has finer lines, and no numbers.
function drawPanel({ svg, panel, steps, pens, height, small }, scale) {
  let [low, high] = steps.extent(steps.series, scale);
  const { min, max } = panel.bounds ?? {};
  if (max <= Math.max(1.5 * high, 10)) high = Math.max(high, max);
  high = Math.max(high, 1);
  const y = (value) => Math.round(height - 4 - ((height - 10) * (value - low)) / (high - low));
  const level = (value) => `M${scale.left} ${y(value) + 0.5}H${scale.right}`;
  const parts = [fill(small ? "" : scale.path(panel.shade, 0, height), "var(--fault-shade)")];

  if (!small) {
    const least = ((high - low) * 22) / height;
    const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
    const step = [1, 2, 5, 10].map((digit) => digit * power).find((step) => step >= least);
    for (let value = Math.ceil(low / step) * step; value <= high; value += step) {
      const text = Math.abs(value) < 1e4 ? value + 0 : `${value / 1e3}k`;
      parts.push(stroke(level(value), value ? "var(--light-grey)" : "var(--grey)"), label(scale.left - 5, y(value) + 4, text, "end"));
    }
    for (const bound of [min, max]) if (bound > 0 && bound <= high) parts.push(stroke(level(bound), "var(--grey)", 1, [6, 3]));
  }
  for (const pen of pens) if (steps.column(pen.truth)) parts.push(fill(gap(steps, pen, scale, y), "var(--pale-orange)"));
  const [first, end] = steps.range(scale);
  const weight = small ? 0.5 : end - first > scale.width / 3 ? 0.7 : 1.2;
  for (const pen of pens) {
    const { line, area } = curve(steps, pen.series, scale, y);
    if (pen.fill) parts.push(fill(area, pen.fill));
    parts.push(stroke(line, pen.stroke, pen.width * weight, pen.dashes));
  }

  let numbered = -Infinity;
  (panel.marks ?? []).forEach((mark, i) => {
    if (!scale.holds(mark.at)) return;
    const [x, onCurve] = [scale.x(mark.at), y(steps.value(mark.on, mark.at) || 0)];
    const at = mark.dip === undefined ? onCurve : y(mark.dip);
    parts.push(stroke(`M${x} ${onCurve}V${at}`, "var(--sky-blue)", 3), ring(x, at, small ? 2.5 : 4));
    if (small || x - numbered < 10) return;
    parts.push(shape("text", { x, y: at > height - 22 ? at - 9 : at + 18, "text-anchor": "middle", class: "alarm" }, i + 1));
    numbered = x;
  });
  svg.replaceChildren(...parts);
}

// drawLane draws spans and events, with the events' words where there is room.
function drawLane({ svg, lane, glyphs, shade, height }, scale) {
  const middle = height / 2;
  const half = lane.tails ? 0.7 : 4;
  const every = lane.events;
  const events = every.slice(firstAfter(every, scale.from - 1, atOf), firstAfter(every, scale.until, atOf));
  const parts = [
    fill(scale.path(shade, 0, height), "var(--fault-shade)"),
    fill(scale.path(lane.spans, middle - half, middle + half), "var(--grey)"),
  ];
  const taken = scale.bars(lane.spans);
  const shown = [];
  for (const style of glyphs) {
    let [d, last] = ["", -Infinity];
    for (const event of events) {
      const x = scale.x(event.at);
      if (event.is !== style.symbol || x - last < 3) continue;
      d += `M${(last = x)} ${middle}${style.path}`;
      taken.push({ left: x - 4, right: x + 4 });
      shown.push(event);
    }
    parts.push(glyph(style, d));
  }

  function write(text, after) {
    const [left, right] = [after + 7, after + 7 + textWidth(text)];
    if (right > scale.right + 10 || taken.some((other) => other.left < right && left < other.right)) return false;
    taken.push({ left, right });
    return parts.push(label(left, middle + 4, text));
  }
  for (const event of shown) if (event.text) write(event.text, scale.x(event.at));
  if (lane.tally && events.length) {
    const tally = (events.length < every.length ? "in the whole run: " : "") + lane.tally;
    const after = Math.max(...taken.map(({ right }) => right));
    if (!lane.code || !write(`${tally}; error: ${lane.code}`, after)) write(tally, after);
  }
  svg.replaceChildren(...parts);
}

function drawFault({ svg, fault, height }, scale) {
  const d = scale.path([fault], 1, height - 2);
  svg.replaceChildren(fill(fault.fired ? d : "", "var(--light-grey)"), stroke(d, "var(--grey)", 1, fault.fired ? [] : [6, 3]));
}

function drawAxis({ svg, clock }, scale) {
  const parts = [stroke(`M${scale.left} .5H${scale.right}`, "var(--grey)")];
  for (const { at, label: text } of clock.ticks(scale, scale.width)) {
    const x = scale.x(at);
    parts.push(stroke(`M${x} 0v4`, "var(--grey)"), label(Math.min(x, scale.right + 10 - textWidth(text) / 2), 16, text, "middle"));
  }
  svg.replaceChildren(...parts);
}
