package chart

import (
	"fmt"
	"slices"
	"sort"

	"github.com/azscalesim/azscalesim/internal/text/clock"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// view is a copy of a timeline that holds only its window, thinned to fit.
type view struct {
	Timeline
	// run is the original.
	run *Timeline
	// outside describes the marks that are not in the window.
	outside []string
}

func (s Span) length() int       { return s.Until - s.From }
func (s Span) clamp(at int) int  { return min(max(at, s.From), s.Until) }
func (s Span) holds(at int) bool { return s.clamp(at) == at }
func (s Span) meets(o Span) bool { return o.From <= s.Until && o.Until >= s.From }

func (t *Timeline) whole() Span { return Span{Until: t.End} }

func (t *Timeline) clock() clock.Clock { return clock.Clock{Start: t.Start, End: duration(t.End)} }

func (t *Timeline) describe(m Mark, p Panel) string {
	return fmt.Sprintf("%s: %s (%s)", t.clock().At(duration(m.At)), m.Text, p.Title)
}

func (t *Timeline) view(window Span) *view {
	v := &view{Timeline: *t, run: t}
	v.Window, v.Panels, v.Strip, v.Galleries = window, nil, nil, nil
	for _, p := range t.Panels {
		v.Panels = append(v.Panels, p.within(window))
		for _, m := range p.Marks {
			if !window.holds(m.At) {
				v.outside = append(v.outside, "Not in this window, at "+t.describe(m, p))
			}
		}
	}
	for _, lane := range t.Strip {
		if lane = lane.within(window); len(lane.Events)+len(lane.Spans) > 0 {
			v.Strip = append(v.Strip, lane)
		}
	}
	for _, g := range t.Galleries {
		span := g.span(window)
		g.Tiles = slices.Clone(g.Tiles)
		for i := range g.Tiles {
			tile := &g.Tiles[i]
			tile.Panel, tile.End = tile.within(span), span.clamp(tile.End)
		}
		v.Galleries = append(v.Galleries, g)
	}
	v.thin()
	return v
}

func (p Panel) within(window Span) Panel {
	after := func(at int) int { return sort.Search(len(p.Rows), func(i int) bool { return p.Rows[i].At > at }) }
	if p.Rows = p.Rows[max(after(window.From)-1, 0):after(window.Until)]; len(p.Rows) > 0 &&
		p.Rows[0].At < window.From {
		p.Rows = slices.Clone(p.Rows)
		p.Rows[0].At = window.From
	}
	p.Shade = Merge(window.meeting(p.Shade), window.length()/400)
	p.Marks = slices.DeleteFunc(slices.Clone(p.Marks), func(m Mark) bool { return !window.holds(m.At) })
	return p
}

func (l Lane) within(window Span) Lane {
	all := len(l.Events)
	l.Events = slices.DeleteFunc(slices.Clone(l.Events), func(e Event) bool { return !window.holds(e.At) })
	if len(l.Events) < all && l.Tally != "" {
		l.Tally = "in the whole run: " + l.Tally
	}
	if l.Spans = window.meeting(l.Spans); l.Tails { // a symbol would hide a short one
		l.Spans = slices.DeleteFunc(l.Spans, func(s Span) bool { return s.length() <= window.length()/100 })
	}
	return l
}

// meeting returns those of the spans that meet this one.
func (s Span) meeting(spans []Span) []Span {
	return slices.DeleteFunc(slices.Clone(spans), func(o Span) bool { return !s.meets(o) })
}

// overview draws the whole run small, with the window marked, unless the window is the whole run.
func (c column) overview(v *view) {
	const parts, gap = 150, 3
	whole := v.whole()
	if v.Window == whole {
		return
	}
	c.Text(strong, sheet.Point{X: c.left(), Y: c.Height}, sheet.Left, "Whole run")
	all := c.frame(whole, 0)
	for _, p := range v.run.overviewPanels() {
		p.thin(v.End/parts + 1)
		f := c.frame(whole, pick(len(p.Series) > 1, 30.0, 16)).scaled(p.extent(p.Series...))
		f.level(rule, f.Bottom())
		f.curves(p.Steps, p.Series, v.End, 0.45)
		for _, m := range p.Marks {
			target(c.Sheet, f.spot(p.Steps, m), 0.5)
		}
		c.Height = f.Bottom() + gap
	}
	all.H = c.Height - all.Y
	c.Outline(windowFrame, all.during(v.Window).Grow(1.5))
	c.Height = all.timeAxis(v.clock()) + 3
	span := v.clock().Span(duration(v.Window.From), duration(v.Window.Until))
	c.Lines(note, sheet.Point{X: all.X, Y: c.Height}, sheet.Left,
		[]string{c.Fit(note, "Below: "+span, c.right()-all.X)})
	c.Height += note.Leading() + 8
}

// overviewPanels returns the first panel, and that of the pending pods.
func (t *Timeline) overviewPanels() (panels []Panel) {
	for i, p := range t.Panels {
		if i == 0 || slices.Equal(p.Series, []Series{Pending}) {
			panels = append(panels, p)
		}
	}
	return panels
}
