package chart

import (
	"slices"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

func (c column) strip(t *view, shade []Span) {
	for _, lane := range t.Strip {
		title := c.Wrap(body, lane.Title, leftGutter-6, 2)
		f := c.frame(t.Window, float64(max(len(title), 1))*body.Leading()+3)
		c.Fill(faultShade, f.boxes(shade)...)
		f.level(rule, f.Y)
		c.Lines(body, sheet.Point{X: c.left(), Y: f.Y + 1.5}, sheet.Left, title)
		c.Height = f.Bottom()

		f.Y, f.H = middle(f.Box).Y-3.5, 7
		bars := f
		if lane.Tails {
			bars.Y, bars.H = middle(f.Box).Y-0.6, 1.2
		}
		c.Fill(grey, bars.boxes(lane.Spans)...)
		for _, s := range symbols {
			for _, e := range lane.Events {
				if e.Symbol == s.symbol {
					c.Glyph(s.glyph, sheet.Point{X: f.x(e.At), Y: middle(f.Box).Y})
				}
			}
		}
		f.eventLabels(lane, c.right())
	}
}

// eventLabels writes the words of the events, and the lane's tally, where there is room.
func (f frame) eventLabels(lane Lane, right float64) {
	if len(lane.Events) == 0 {
		return
	}
	taken := f.boxes(lane.Spans)
	for _, e := range lane.Events {
		taken = append(taken, f.during(Span{e.At, e.At}).Grow(3))
	}
	write := func(text string, at int, align sheet.Align) bool {
		p := sheet.Point{X: f.x(at) + pick(align == sheet.Left, 6.0, -6), Y: middle(f.Box).Y - small.Leading()/2}
		box := f.sheet.Measure(small, p, align, text)
		if text == "" || box.X < f.X || box.Right() > right || slices.ContainsFunc(taken, box.Overlaps) {
			return false
		}
		taken = append(taken, f.sheet.Text(small, p, align, text).Grow(4))
		return true
	}
	for i, e := range lane.Events {
		// Words beside a crowd are those of its first event, which set the others off.
		if i > 0 && f.x(e.At)-f.x(lane.Events[i-1].At) < 6 {
			continue
		}
		if !write(e.Text, lane.end(e), sheet.Left) {
			write(e.Text, e.At, sheet.Right)
		}
	}
	tallies := []string{lane.Tally}
	if lane.Code != "" {
		tallies = []string{lane.Tally + "; error: " + lane.Code, lane.Tally}
	}
	for _, tally := range tallies {
		for _, e := range slices.Backward(lane.Events) {
			if write(tally, lane.end(e), sheet.Left) || write(tally, e.At, sheet.Right) {
				return
			}
		}
	}
}

// end returns when an event is over: at the end of the span that it lies in, if any.
func (l Lane) end(e Event) int {
	if i := slices.IndexFunc(l.Spans, func(s Span) bool { return s.From <= e.At && e.At <= s.Until }); i >= 0 {
		return l.Spans[i].Until
	}
	return e.At
}

// symbolKeys returns the legend of the symbols that occur.
func (t *Timeline) symbolKeys() []key {
	var keys []key
	for _, s := range symbols {
		occurs := slices.ContainsFunc(t.Strip, func(l Lane) bool {
			return slices.ContainsFunc(l.Events, func(e Event) bool { return e.Symbol == s.symbol })
		})
		if occurs && s.symbol != Happened {
			keys = append(keys, key{
				string(s.symbol), func(sh *sheet.Sheet, in sheet.Box) { sh.Glyph(s.glyph, middle(in)) },
			})
		}
	}
	if slices.ContainsFunc(t.Strip, func(l Lane) bool { return l.Tails && len(l.Spans) > 0 }) {
		keys = append(keys, key{"Azure works on it", func(s *sheet.Sheet, in sheet.Box) {
			s.Fill(grey, sheet.Box{X: in.X, Y: middle(in).Y - 0.6, W: in.W, H: 1.2})
		}})
	}
	if slices.ContainsFunc(t.Panels, func(p Panel) bool { return len(p.Marks) > 0 }) {
		keys = append(keys, key{
			"an invariant first breaks", func(s *sheet.Sheet, in sheet.Box) { target(s, middle(in), 1) },
		})
	}
	if slices.ContainsFunc(t.Faults, func(f Fault) bool { return f.Fired }) {
		keys = append(keys, swatch("a fault is on", faultShade))
	}
	return keys
}
