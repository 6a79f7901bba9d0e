
// The model is the timeline that plots drew the picture from. Times are whole seconds.

// firstAfter returns the index of the first item that is later than a time.
function firstAfter(items, time, timeOf = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

const atOf = (event) => event.at;

// unpack gives a lane its events and spans, which are written as differences of time.
function unpack({ kinds, events, spans, ...rest }) {
  const lane = { ...rest, events: [], spans: [] };
  for (let i = 0, at = 0; i < events.length; i += 2) {
    const { is, text } = kinds[events[i + 1]];
    lane.events.push({ at: (at += events[i]), is, text });
  }
  for (let i = 0, at = 0; i < spans.length; i += 2) lane.spans.push({ from: (at += spans[i]), until: (at += spans[i + 1]) });
  return lane;
}

// Steps are the series of one panel. A value holds until the next time, and is NaN if unknown.
class Steps {
  // The rows are written as "0:?,87,86 10:87 20:86,,85": a blank is a value that stays.
  constructor({ series, rows }) {
    const words = rows ? rows.split(" ") : [];
    this.series = series;
    this.times = new Int32Array(words.length);
    this.columns = series.map(() => new Float64Array(words.length));
    const values = series.map(() => 0);
    for (let i = 0; i < words.length; i++) {
      const word = words[i];
      let end = word.indexOf(":");
      this.times[i] = +word.slice(0, end);
      for (let j = 0; j < values.length; j++) {
        const start = end + 1;
        if ((end = word.indexOf(",", start)) < 0) end = word.length;
        if (end > start) values[j] = +word.slice(start, end);
        this.columns[j][i] = values[j];
      }
    }
  }

  column(series) {
    return this.columns[this.series.indexOf(series)];
  }

  value(series, time) {
    return this.column(series)?.[firstAfter(this.times, time) - 1] ?? NaN;
  }

  // change words what a series did from just before one second to the end of another, and how far it strayed between.
  change(series, at, until) {
    const [before, after] = [this.value(series, Math.max(at - 1, 0)), this.value(series, until)];
    const between = this.column(series).subarray(...this.range({ from: at, until }));
    const stray = (value) => Math.max(value - Math.max(before, after), Math.min(before, after) - value);
    const farthest = between.reduce((far, value) => (stray(value) > stray(far) ? value : far), before);
    const words = [before, farthest, after].map((value) => (isNaN(value) ? "none" : String(value)));
    return words.filter((word, i) => word !== words[i - 1]).join(" → ");
  }

  // range returns the indexes of the rows that hold at some time in a view.
  range({ from, until }) {
    return [Math.max(firstAfter(this.times, from) - 1, 0), firstAfter(this.times, until)];
  }

  // extent returns the lowest and the highest value in a view, zero included.
  extent(series, view) {
    const [first, end] = this.range(view);
    let [low, high] = [0, 0];
    for (const column of series.map((one) => this.column(one))) {
      for (let i = first; i < end; i++) {
        if (column[i] < low) low = column[i];
        if (column[i] > high) high = column[i];
      }
    }
    return [low, high];
  }
}

// Clock writes times as the rest of the page does: since the start, or as an imported log has them.
class Clock {
  constructor({ start, end, steps }) {
    this.start = start && Date.parse(start);
    this.offset = start ? (((this.start / 1000) % 86400) + 86400) % 86400 : 0;
    this.manyDays = this.offset + end >= 86400;
    this.steps = [...steps, ...[1, 2, 5, 10, 20, 50, 100, 200].map((days) => days * 86400)];
  }

  at(second, step = 1) {
    if (this.start !== undefined) {
      const text = new Date(this.start + 1000 * second).toISOString();
      return text.slice(this.manyDays ? 5 : 11, step < 60 ? 19 : 16).replace("T", " ");
    }
    const [h, m, s] = [Math.floor(second / 3600), Math.floor(second / 60) % 60, second % 60];
    return (h ? h + "h" : "") + (m || (h && s) ? m + "m" : "") + (s || !second ? s + "s" : "");
  }

  span(at, until) {
    return at === until ? this.at(at) : `${this.at(at)}–${this.at(until)}`;
  }

  // ticks returns round times in a view, with labels that fit side by side in so many pixels.
  ticks({ from, until }, width) {
    for (const step of this.steps.filter((step) => (until - from) / step < width / 40)) {
      const ticks = [];
      for (let at = Math.ceil((from + this.offset) / step) * step - this.offset; at <= until; at += step) {
        ticks.push({ at, label: this.at(at, step) });
      }
      if (ticks.every(({ label }) => textWidth(label) + 16 < (width * step) / (until - from))) return ticks;
    }
    return [];
  }
}

const textWidth = (text) => 6.6 * text.length;
