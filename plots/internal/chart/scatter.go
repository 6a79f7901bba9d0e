package chart

import (
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// Scatter is settings by their cost and their waiting.
type Scatter struct {
	Heading
	XTitle, YTitle string
	// Dots are in order of X.
	Dots []Dot
}

// Dot is one setting.
type Dot struct {
	X, Y float64
	// Name is written below the picture, under a number that the dot gets too. Most have none.
	Name string
	// Own is the user's, Unbeaten is on the frontier, and Risky does harm or opens a hazard.
	Own, Unbeaten, Risky bool
}

var (
	beatenGlyph   = draw.GlyphStyle{Color: grey, Radius: 2.6, Shape: draw.RingGlyph{}}
	unbeatenGlyph = draw.GlyphStyle{Color: blue, Radius: 3.6, Shape: draw.CircleGlyph{}}
	riskyGlyph    = draw.GlyphStyle{Color: red, Radius: 6, Shape: cross{}}
	ownGlyph      = draw.GlyphStyle{Color: black, Radius: 7.5, Shape: draw.SquareGlyph{}}
	frontier      = draw.LineStyle{Color: skyBlue, Width: 2}
)

// scale maps values onto a length, with a margin at each end.
type scale struct{ lo, hi float64 }

func scaleOf(values []float64) scale {
	lo, hi := slices.Min(values), slices.Max(values)
	pad := max(hi-lo, hi/50, 0.1) / 14
	return scale{lo - pad, hi + pad}
}

func (s scale) share(v float64) float64 { return (v - s.lo) / (s.hi - s.lo) }

func (s scale) ticks() []plot.Tick {
	ticks := slices.DeleteFunc(plot.DefaultTicks{}.Ticks(s.lo, s.hi), func(t plot.Tick) bool {
		return t.IsMinor() || t.Value < 0
	})
	for i, t := range ticks {
		ticks[i].Label = strconv.FormatFloat(t.Value, 'f', -1, 32)
	}
	return ticks
}

// Draw lays the dots out, with the best corner at the bottom left.
func (s *Scatter) Draw(format sheet.Format) *sheet.Sheet {
	c := newPage(format)
	c.heading(s.Heading)
	c.paragraph(strong, s.YTitle, 1)
	box := sheet.Box{X: c.left() + 52, Y: c.Height + 8, W: c.right() - c.left() - 70, H: 300}
	var xs, ys []float64
	for _, d := range s.Dots {
		xs, ys = append(xs, d.X), append(ys, d.Y)
	}
	x, y := scaleOf(xs), scaleOf(ys)
	at := func(dx, dy float64) sheet.Point {
		return sheet.Point{X: box.X + box.W*x.share(dx), Y: box.Bottom() - box.H*y.share(dy)}
	}
	for _, t := range x.ticks() {
		c.Line(rule, at(t.Value, y.lo), at(t.Value, y.hi))
		c.Text(small, sheet.Point{X: at(t.Value, 0).X, Y: box.Bottom() + 3}, sheet.Center, t.Label)
	}
	for _, t := range y.ticks() {
		c.Line(rule, at(x.lo, t.Value), at(x.hi, t.Value))
		c.Text(small, sheet.Point{X: box.X - 5, Y: at(0, t.Value).Y - small.Leading()/2}, sheet.Right, t.Label)
	}
	c.Outline(axis, box)
	c.Height = c.Text(strong, sheet.Point{X: middle(box).X, Y: box.Bottom() + 18}, sheet.Center, s.XTitle).Bottom() + 10

	unbeaten := slices.DeleteFunc(slices.Clone(s.Dots), func(d Dot) bool { return !d.Unbeaten })
	for i := 1; i < len(unbeaten); i++ {
		c.Line(frontier, at(unbeaten[i-1].X, unbeaten[i-1].Y), at(unbeaten[i].X, unbeaten[i].Y))
	}
	var keys []key
	for _, kind := range []struct {
		text  string
		glyph draw.GlyphStyle
		has   func(Dot) bool
	}{
		{"another is better", beatenGlyph, func(d Dot) bool { return !d.Unbeaten }},
		{"no other beats it on both", unbeatenGlyph, func(d Dot) bool { return d.Unbeaten }},
		{"does harm, or opens a hazard", riskyGlyph, func(d Dot) bool { return d.Risky }},
		{"yours", ownGlyph, func(d Dot) bool { return d.Own }},
	} {
		for _, d := range s.Dots {
			if kind.has(d) {
				c.Glyph(kind.glyph, at(d.X, d.Y))
			}
		}
		if slices.ContainsFunc(s.Dots, kind.has) {
			keys = append(keys, key{kind.text, func(s *sheet.Sheet, in sheet.Box) { s.Glyph(kind.glyph, middle(in)) }})
		}
	}
	c.legend(c.left(), keys)
	c.Height += 6
	s.name(c, at)
	return c.finish(s.Heading)
}

// name labels the user's dot and numbers the named ones, wherever there is room beside them.
func (s *Scatter) name(c column, at func(x, y float64) sheet.Point) {
	var taken []sheet.Box
	label := func(d Dot, text string) {
		dot := at(d.X, d.Y)
		var spot sheet.Point
		for _, by := range []sheet.Point{{Y: -21}, {Y: 8}, {X: 22, Y: -7}, {X: -22, Y: -7}} {
			spot = sheet.Point{X: dot.X + by.X, Y: dot.Y + by.Y}
			if !slices.ContainsFunc(taken, c.Measure(strong, spot, sheet.Center, text).Overlaps) {
				break
			}
		}
		taken = append(taken, c.Text(strong, spot, sheet.Center, text))
	}
	number := 0
	for _, d := range s.Dots {
		if d.Own {
			label(d, "yours")
		} else if d.Name != "" {
			number++
			label(d, strconv.Itoa(number))
			c.paragraph(body, strconv.Itoa(number)+". "+d.Name, 3)
		}
	}
}
