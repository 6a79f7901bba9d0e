package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// The gutters beside the panels: for titles and the scale, and for min and max.
const (
	titleWidth  = 74
	leftGutter  = titleWidth + 32
	rightGutter = 46
)

// Draw lays the timeline out.
func (t *Timeline) Draw(format sheet.Format) *sheet.Sheet {
	c := newPage(format)
	c.timeline(t.view(t.Window))
	return c.finish(t.Heading)
}

// timeline returns the frame that holds all the stacked panels.
func (c column) timeline(t *view) frame {
	c.heading(t.Heading)
	c.overview(t)
	// A legend stands before the first panel that needs it.
	var explained []Series
	explain := func(p Panel) {
		if len(p.Series) > 1 && !slices.Contains(explained, p.Series[0]) {
			c.legend(c.left()+leftGutter, seriesKeys(p.Series))
			c.Height += 5
			explained = append(explained, p.Series...)
		}
	}
	if len(t.Panels) > 0 {
		explain(t.Panels[0])
	}
	stack := c.frame(t.Window, 0)
	c.faults(t)
	var shade []Span
	var unlabelled []string
	for i, p := range t.Panels {
		explain(p)
		for _, m := range c.panel(t, p, i == 0) {
			unlabelled = append(unlabelled, t.describe(m, p))
		}
		shade = append(shade, p.Shade...)
	}
	c.strip(t, Merge(shade, 0))
	stack.H = c.Height - stack.Y
	stack.level(axis, stack.Bottom())
	whose := pick(t.Start.IsZero(), "time", "the log's time")
	c.Text(small, sheet.Point{X: c.left(), Y: stack.Bottom() + 6}, sheet.Left, whose)
	c.Height = stack.timeAxis(t.clock()) + 4
	c.legend(stack.X, t.symbolKeys())

	for _, words := range append(unlabelled, t.outside...) {
		c.Height += 2
		target(c.Sheet, sheet.Point{X: stack.X + 8, Y: c.Height + body.Leading()/2}, 1)
		text := c.Wrap(body, words, c.right()-stack.X-20, 5)
		c.Height = c.Lines(body, sheet.Point{X: stack.X + 20, Y: c.Height}, sheet.Left, text)
	}
	if t.Thinned {
		c.Height += 4
		c.paragraph(small, "Thinned to fit: each short stretch of time keeps its highest and lowest values, "+
			"and one symbol of each kind.", 3)
	}
	for _, g := range t.Galleries {
		c.gallery(g, t)
	}
	return stack
}

// frame returns a frame on the time axis, at the bottom of the sheet.
func (c column) frame(span Span, height float64) frame {
	x := c.left() + leftGutter
	box := sheet.Box{X: x, Y: c.Height, W: c.right() - rightGutter - x, H: height}
	return frame{sheet: c.Sheet, Box: box, span: span}
}

// faults gives each fault a bar over the window that it shades, with its words beside or above it.
func (c column) faults(t *view) {
	if len(t.Faults) > 0 {
		c.Text(strong, sheet.Point{X: c.left(), Y: c.Height}, sheet.Left, t.FaultTitle)
	}
	for _, fault := range t.Faults {
		f := c.frame(t.Window, body.Leading()+2)
		if !t.Window.meets(fault.Span) {
			text := c.Fit(note, fault.Text+" (not in this window)", c.right()-f.X)
			c.Height = c.Text(note, sheet.Point{X: f.X, Y: f.Y + 1}, sheet.Left, text).Bottom() + 3
			continue
		}
		bar, text := f.during(fault.Span), c.Fit(body, fault.Text, f.W)
		width := c.TextWidth(body, text)
		at := sheet.Point{Y: f.Y + 1}
		switch {
		case width+8 <= bar.W:
			at.X = bar.X + 4
		case bar.Right()+4+width <= c.right():
			at.X = bar.Right() + 4
		case bar.X-4-width >= f.X:
			at.X = bar.X - 4 - width
		default:
			at.X = min(bar.X, f.Right()-width)
			bar.Y, bar.H = bar.Bottom(), 5
		}
		if fault.Fired {
			c.Fill(lightGrey, bar)
		}
		c.Outline(pick(fault.Fired, axis, boundary), bar)
		c.Text(pick(fault.Fired, body, note), at, sheet.Left, text)
		c.Height = bar.Bottom() + 2
	}
}

// panel draws a panel, and returns the marks whose words found no room in it.
func (c column) panel(t *view, p Panel, first bool) []Mark {
	height := 46.0
	switch {
	case first && p.Bounds != nil:
		height = 170
	case !first && len(p.Rows) <= 2 && len(p.Marks) == 0: // nothing happens in it
	case first, p.Bounds != nil:
		height = 110
	case len(p.Series) > 1 || len(p.Marks) > 0:
		height = 70
	}
	const gap = 12
	whole := c.frame(t.Window, height+gap)
	c.Fill(faultShade, whole.boxes(p.Shade)...)

	lo, hi := p.extent(p.Series...)
	if lo < 0 && len(p.Marks) > 0 {
		lo -= (hi-lo)/6 + 1 // room for words below the lowest point
	}
	f := c.frame(t.Window, height).scaled(lo, p.Bounds.include(hi))
	c.Lines(strong, sheet.Point{X: c.left(), Y: f.Y + 2}, sheet.Left,
		c.Wrap(strong, p.Title, titleWidth, int(height/strong.Leading())))
	f.valueAxis()
	f.bounds(p.Bounds)
	f.boundLabels(p.Bounds)
	weight := pick[vg.Length](len(p.Rows) > 300, 0.6, 1)
	f.dips(p, weight)
	f.curves(p.Steps, p.Series, t.Window.Until, weight)
	c.Height = whole.Bottom()
	return f.callouts(p)
}

// include stretches a scale to the pool's max, unless that would flatten the curves.
func (b *Bounds) include(hi int) int {
	switch {
	case b == nil:
		return hi
	case b.Max <= max(hi+hi/2, 10):
		return max(hi, b.Max)
	}
	return max(hi, b.Min)
}

func (f frame) bounds(b *Bounds) {
	if b == nil {
		return
	}
	for _, v := range []int{b.Min, b.Max} {
		if v > 0 && float64(v) <= f.hi {
			f.level(boundary, f.y(v))
		}
	}
}

func (f frame) boundLabels(b *Bounds) {
	if b == nil {
		return
	}
	x, half := f.Right()+4, small.Leading()/2
	upper := []string{fmt.Sprint("max ", b.Max)}
	y := f.y(b.Max) - half
	if float64(b.Max) > f.hi {
		upper, y = append(upper, "(off scale)"), f.Y
	}
	for i := range upper {
		upper[i] = f.sheet.Fit(small, upper[i], rightGutter+margin-5)
	}
	below := f.sheet.Lines(small, sheet.Point{X: x, Y: min(y, f.Bottom()-3*half)}, sheet.Left, upper)
	f.sheet.Text(small, sheet.Point{X: x, Y: max(f.y(b.Min)-half, below)}, sheet.Left,
		f.sheet.Fit(small, fmt.Sprint("min ", b.Min), rightGutter+margin-5))
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
