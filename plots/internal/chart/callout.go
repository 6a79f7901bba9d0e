package chart

import (
	"image/color"
	"math"
	"slices"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

const (
	calloutWidth   = 190
	calloutPadding = 3
)

// callouts marks the violations, and puts the words of each in the nearest free
// space. It returns those for which there was none.
func (f frame) callouts(p Panel) (unlabelled []Mark) {
	var taken []sheet.Box // what a callout must leave free
	for _, m := range p.Marks {
		at := f.spot(p.Steps, m)
		taken = append(taken, sheet.Box{X: at.X, Y: at.Y}.Grow(9))
	}
	spots, ink := len(taken), f.ink(p)
	for _, m := range p.Marks {
		at, lines := f.spot(p.Steps, m), f.sheet.Wrap(alarm, m.Text, calloutWidth, 3)
		size := sheet.Box{W: f.sheet.TextWidth(alarm, lines...), H: float64(len(lines)) * alarm.Leading()}.Grow(calloutPadding)
		box, ok := f.place(size, at, taken, taken[spots:], ink)
		if !ok {
			unlabelled = append(unlabelled, m)
			continue
		}
		f.sheet.Line(leader, at, box.Nearest(at))
		f.sheet.Fill(color.White, box)
		f.sheet.Outline(leader, box)
		f.sheet.Lines(alarm, sheet.Point{X: box.X + calloutPadding, Y: box.Y + calloutPadding}, sheet.Left, lines)
		taken = append(append(taken, box.Grow(3)), trail(at, box.Nearest(at))...)
	}
	for _, m := range p.Marks {
		target(f.sheet, f.spot(p.Steps, m))
	}
	return unlabelled
}

// place finds the best position for a box that points at a spot. It covers nothing
// that is taken, its line crosses no other callout, and it hides no curve or gap.
func (f frame) place(box sheet.Box, at sheet.Point, taken, callouts, ink []sheet.Box) (best sheet.Box, ok bool) {
	const stride, reach = 4, 260
	shortest := float64(reach)
	for box.Y = f.Y; box.Bottom() <= f.Bottom()-2; box.Y += stride {
		for box.X = f.X + 2; box.Right() <= f.Right(); box.X += stride {
			near := box.Nearest(at)
			length := math.Hypot(near.X-at.X, near.Y-at.Y)
			// A level or upright line could be taken for a step of a curve.
			if min(math.Abs(near.X-at.X), math.Abs(near.Y-at.Y)) < 8 {
				length += 25
			}
			if length >= shortest || slices.ContainsFunc(taken, box.Overlaps) || slices.ContainsFunc(ink, box.Overlaps) {
				continue
			}
			if !slices.ContainsFunc(trail(at, near), func(dot sheet.Box) bool { return slices.ContainsFunc(callouts, dot.Overlaps) }) {
				best, shortest, ok = box, length, true
			}
		}
	}
	return best, ok
}

// trail returns dots along a line, but for its start, which two lines may share.
func trail(from, to sheet.Point) []sheet.Box {
	var dots []sheet.Box
	length := math.Hypot(to.X-from.X, to.Y-from.Y)
	for d := 14.0; d < length; d += 4 {
		dots = append(dots, sheet.Box{X: from.X + (to.X-from.X)*d/length, Y: from.Y + (to.Y-from.Y)*d/length}.Grow(2))
	}
	return dots
}

// ink returns boxes that cover the curves and the gaps between them.
func (f frame) ink(p Panel) []sheet.Box {
	const stride = 6
	var boxes []sheet.Box
	for x := 0.0; x < f.W; x += stride {
		from, until := int(x/f.W*float64(f.end)), int((x+stride)/f.W*float64(f.end))
		first, _ := slices.BinarySearchFunc(p.Rows, from, func(r Row, at int) int { return r.At - at })
		for i, series := range p.Series {
			columns := []int{i}
			if truth := slices.Index(p.Series, styleOf(series).truth); truth >= 0 {
				columns = append(columns, truth)
			}
			top, bottom := math.Inf(1), math.Inf(-1)
			for j := max(first-1, 0); j < len(p.Rows) && p.Rows[j].At <= until; j++ {
				for _, column := range columns {
					if v := p.Rows[j].Values[column]; v != Unknown {
						top, bottom = min(top, f.y(int(v))), max(bottom, f.y(int(v)))
					}
				}
			}
			if top <= bottom {
				boxes = append(boxes, sheet.Box{X: f.X + x, Y: top, W: stride, H: bottom - top}.Grow(4))
			}
		}
	}
	return boxes
}
