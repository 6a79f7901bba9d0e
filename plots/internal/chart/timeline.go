package chart

import (
	"fmt"
	"slices"
	"time"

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
	c.timeline(t)
	c.Height += margin
	return c.Sheet
}

// timeline returns the frame that holds all the stacked panels.
func (c column) timeline(t *Timeline) frame {
	c.heading(t.Heading)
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
	stack := c.frame(t, 0)
	c.faults(t)
	var shade []Span
	var unlabelled []string
	for i, p := range t.Panels {
		explain(p)
		for _, m := range c.panel(t, p, i == 0) {
			unlabelled = append(unlabelled, fmt.Sprintf("%s: %s (%s)", clock(m.At), m.Text, p.Title))
		}
		shade = append(shade, p.Shade...)
	}
	c.strip(t, Merge(shade, 0))
	stack.H = c.Height - stack.Y
	c.AddArea(sheet.Area{Box: stack.Box, End: t.End, Subject: "run"})
	stack.level(axis, stack.Bottom())
	c.Text(small, sheet.Point{X: stack.X - 16, Y: stack.Bottom() + 6}, sheet.Right, "minutes")
	c.Height = stack.timeAxis() + 4
	c.legend(stack.X, t.symbolKeys())

	for _, words := range unlabelled {
		c.Height += 2
		target(c.Sheet, sheet.Point{X: stack.X + 8, Y: c.Height + body.Leading()/2}, 1)
		text := c.Wrap(body, words, stack.W-20, 2)
		c.Height = c.Lines(body, sheet.Point{X: stack.X + 20, Y: c.Height}, sheet.Left, text)
	}
	if t.Thinned {
		c.Height += 4
		c.paragraph(small, "Thinned to fit: each short stretch of time keeps its highest and lowest values, and one symbol of each kind.", 1)
	}
	for _, g := range t.Galleries {
		c.gallery(g)
	}
	return stack
}

// frame returns a frame on the time axis, at the bottom of the sheet.
func (c column) frame(t *Timeline, height float64) frame {
	x := c.left() + leftGutter
	return frame{sheet: c.Sheet, Box: sheet.Box{X: x, Y: c.Height, W: c.right() - rightGutter - x, H: height}, end: t.End}
}

// faults gives each fault a bar over the window that it shades, with its words beside or above it.
func (c column) faults(t *Timeline) {
	if len(t.Faults) > 0 {
		c.Text(strong, sheet.Point{X: c.left(), Y: c.Height}, sheet.Left, "Injected "+pick(len(t.Faults) == 1, "fault", "faults"))
	}
	for _, fault := range t.Faults {
		f := c.frame(t, body.Leading()+2)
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
func (c column) panel(t *Timeline, p Panel, first bool) []Mark {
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
	whole := c.frame(t, height+gap)
	c.Fill(faultShade, whole.boxes(p.Shade)...)
	c.AddArea(sheet.Area{Box: whole.Box, End: t.End, Subject: p.Subject})

	lo, hi := p.extent(p.Series...)
	if lo < 0 && len(p.Marks) > 0 {
		lo -= (hi-lo)/6 + 1 // room for words below the lowest point
	}
	f := c.frame(t, height).scaled(lo, p.Bounds.include(hi))
	c.Lines(strong, sheet.Point{X: c.left(), Y: f.Y + 2}, sheet.Left, c.Wrap(strong, p.Title, titleWidth, int(height/strong.Leading())))
	f.valueAxis()
	f.bounds(p.Bounds)
	f.boundLabels(p.Bounds)
	weight := pick[vg.Length](len(p.Rows) > 300, 0.6, 1)
	f.dips(p, weight)
	f.curves(p.Steps, p.Series, t.End, weight)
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
	f.sheet.Text(small, sheet.Point{X: x, Y: max(f.y(b.Min)-half, below)}, sheet.Left, f.sheet.Fit(small, fmt.Sprint("min ", b.Min), rightGutter+margin-5))
}

func clock(seconds int) string { return (time.Duration(seconds) * time.Second).String() }

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
