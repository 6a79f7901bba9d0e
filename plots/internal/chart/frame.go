package chart

import (
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/azscalesim/azscalesim/internal/text/clock"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// frame is a box with scales: a span of seconds across, and values from lo to hi upwards.
type frame struct {
	sheet *sheet.Sheet
	sheet.Box
	span   Span
	lo, hi float64
	top    int // the highest value
}

// scaled returns the frame with a scale that holds the values, and some room above.
func (f frame) scaled(lo, hi int) frame {
	f.top = max(hi, 1)
	f.lo, f.hi = float64(lo), float64(f.top)
	room := (f.hi - f.lo) * 7 / f.H
	if f.hi += room; lo < 0 {
		f.lo -= room
	}
	return f
}

func (f frame) x(second int) float64 {
	return f.X + f.W*float64(f.span.clamp(second)-f.span.From)/float64(f.span.length())
}

func (f frame) y(value int) float64 { return f.Bottom() - f.H*(float64(value)-f.lo)/(f.hi-f.lo) }

// during returns the part of the frame that a span covers; never so thin that it is lost.
func (f frame) during(s Span) sheet.Box {
	const least = 1
	x := min(f.x(s.From), f.Right()-least)
	return sheet.Box{X: x, Y: f.Y, W: max(f.x(s.Until)-x, least), H: f.H}
}

func (f frame) boxes(spans []Span) []sheet.Box {
	boxes := make([]sheet.Box, len(spans))
	for i, s := range spans {
		boxes[i] = f.during(s)
	}
	return boxes
}

func (f frame) level(style draw.LineStyle, y float64) {
	f.sheet.Line(style, sheet.Point{X: f.X, Y: y}, sheet.Point{X: f.Right(), Y: y})
}

// valueAxis labels the scale, on the left.
func (f frame) valueAxis() {
	step := roundUp((f.hi - f.lo) * 1.5 * small.Leading() / f.H)
	if f.H > 100 {
		step = roundUp((f.hi - f.lo) / 8)
	}
	values := []int{0}
	for v := int(f.lo) / step * step; float64(v) <= f.hi; v += step {
		if v != 0 {
			values = append(values, v)
		}
	}
	if len(values) == 1 { // too low for a round number
		values = append(values, f.top)
	}
	for _, v := range values {
		if v == 0 {
			f.level(axis, f.y(v))
		} else {
			f.level(rule, f.y(v))
		}
		f.sheet.Text(small, sheet.Point{X: f.X - 5, Y: f.y(v) - small.Leading()/2}, sheet.Right, brief(v))
	}
}

// timeAxis labels the time, below the frame, and returns the y below the labels.
func (f frame) timeAxis(c clock.Clock) float64 {
	offset := int(c.Offset() / time.Second)
	var ticks []int
	label := func(at, step int) string { return c.Tick(duration(at), duration(step)) }
	step := timeStep(float64(f.span.length()) * 30 / f.W)
	for ; ; step = timeStep(float64(step + 1)) {
		var widest float64
		ticks = ticks[:0]
		for at := (f.span.From+offset+step-1)/step*step - offset; at <= f.span.Until; at += step {
			ticks, widest = append(ticks, at), max(widest, f.sheet.TextWidth(small, label(at, step)))
		}
		if len(ticks) < 2 || f.x(ticks[1])-f.x(ticks[0]) >= widest+12 {
			break
		}
	}
	for _, at := range ticks {
		f.sheet.Line(axis, sheet.Point{X: f.x(at), Y: f.Bottom()}, sheet.Point{X: f.x(at), Y: f.Bottom() + 3})
		x := min(f.x(at), f.Right()+margin-f.sheet.TextWidth(small, label(at, step))/2)
		f.sheet.Text(small, sheet.Point{X: x, Y: f.Bottom() + 6}, sheet.Center, label(at, step))
	}
	return f.Bottom() + 6 + small.Leading()
}

const hour = 60 * 60

// timeSteps are the round lengths of time below a day.
var timeSteps = []int{1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, hour, 2 * hour, 4 * hour, 6 * hour, 12 * hour}

func timeStep(least float64) int {
	for _, step := range timeSteps {
		if float64(step) >= least {
			return step
		}
	}
	return 24 * hour * roundUp(least/(24*hour))
}

func duration(seconds int) time.Duration { return time.Duration(seconds) * time.Second }

// roundUp returns the first of 1, 2, 5, 10, 20 ... that is no less than x.
func roundUp(x float64) int {
	for power := 1; ; power *= 10 {
		for _, digit := range []int{1, 2, 5} {
			if float64(digit*power) >= x || power == 1e9 {
				return digit * power
			}
		}
	}
}

// brief writes a number in at most five characters.
func brief(v int) string {
	switch {
	case v >= 1e6 || v <= -1e6:
		return strconv.FormatFloat(math.Round(float64(v)/1e5)/10, 'f', -1, 64) + "M"
	case v >= 1e4 || v <= -1e4:
		return strconv.FormatFloat(math.Round(float64(v)/1e3), 'f', -1, 64) + "k"
	}
	return strconv.Itoa(v)
}

// curves draws some series until a time, with lines so many times as heavy as usual.
func (f frame) curves(s Steps, series []Series, until int, weight vg.Length) {
	p := plot.New()
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = float64(f.span.From), float64(f.span.Until), f.lo, f.hi
	f.sheet.Fill(paleOrange, f.gaps(s, series, until)...)
	for _, style := range seriesStyles {
		if !slices.Contains(series, style.series) {
			continue
		}
		style.line.Width *= weight
		for _, points := range stretches(s, style.series, until) {
			line := plotter.Line{XYs: points, StepStyle: plotter.PostStep, LineStyle: style.line, FillColor: style.fill}
			f.sheet.Within(f.Box, func(c draw.Canvas) { line.Plot(c, p) })
		}
	}
}

// stretches returns the corners of a series, broken where it is unknown.
func stretches(s Steps, series Series, until int) []plotter.XYs {
	var all []plotter.XYs
	var open plotter.XYs
	closeAt := func(at int) {
		if len(open) > 0 {
			all, open = append(all, append(open, plotter.XY{X: float64(at), Y: open[len(open)-1].Y})), nil
		}
	}
	for at, v := range s.Changes(series) {
		if v == Unknown {
			closeAt(at)
		} else {
			open = append(open, plotter.XY{X: float64(at), Y: float64(v)})
		}
	}
	closeAt(until)
	return all
}

// gaps returns the space between each series and what it should equal.
func (f frame) gaps(s Steps, series []Series, until int) []sheet.Box {
	var boxes []sheet.Box
	for _, one := range series {
		a, b := slices.Index(s.Series, one), slices.Index(s.Series, styleOf(one).truth)
		if a < 0 || b < 0 {
			continue
		}
		var pair Steps
		for _, row := range s.Rows {
			pair.Add(row.At, min(row.Values[a], row.Values[b]), max(row.Values[a], row.Values[b]))
		}
		for i, row := range pair.Rows {
			lo, hi, next := int(row.Values[0]), int(row.Values[1]), until
			if i+1 < len(pair.Rows) {
				next = pair.Rows[i+1].At
			}
			if lo != hi && lo != Unknown {
				boxes = append(boxes, sheet.Box{
					X: f.x(row.At), Y: f.y(hi), W: f.x(next) - f.x(row.At), H: f.y(lo) - f.y(hi),
				})
			}
		}
	}
	return boxes
}

// spot returns where a mark sits.
func (f frame) spot(s Steps, m Mark) sheet.Point {
	if m.Dip != nil {
		return sheet.Point{X: f.x(m.At), Y: f.y(*m.Dip)}
	}
	value := s.Value(m.On, m.At)
	if value == Unknown {
		value = 0
	}
	return sheet.Point{X: f.x(m.At), Y: f.y(int(value))}
}

// dips draws what came and went between two samples.
func (f frame) dips(p Panel, weight vg.Length) {
	style := styleOf(Capacity).line
	style.Width *= weight
	for _, m := range p.Marks {
		if m.Dip != nil {
			f.sheet.Line(style, f.spot(p.Steps, m), f.spot(p.Steps, Mark{At: m.At, On: Capacity}))
		}
	}
}

// seriesKeys returns the legend of some series.
func seriesKeys(series []Series) []key {
	var keys, gaps []key
	for _, one := range series {
		style := styleOf(one)
		keys = append(keys, key{string(one), func(s *sheet.Sheet, in sheet.Box) {
			y := middle(in).Y
			if style.fill != nil {
				s.Fill(style.fill, in)
				y = in.Y
			}
			s.Line(style.line, sheet.Point{X: in.X, Y: y}, sheet.Point{X: in.Right(), Y: y})
		}})
		if style.gap != "" {
			gaps = append(gaps, swatch(style.gap, paleOrange))
		}
	}
	return append(keys, gaps...)
}
