package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

const (
	calloutPadding = 3
	farthest       = 400 // from its spot
)

// callout is the words of a mark in a box, with a line to its spot.
type callout struct {
	mark  Mark
	spot  sheet.Point
	lines []string
	box   sheet.Box
	// cost grows with the length of the line. At farthest, there was no room.
	cost float64
}

// callouts marks the violations, and puts the words of each in the nearest free
// space. It returns those for which there was none.
func (f frame) callouts(p Panel) (unlabelled []Mark) {
	if len(p.Marks) == 0 {
		return nil
	}
	var placed []callout
	ink, least := f.ink(p), math.Inf(1)
	// Narrow boxes read less well, and fit in more places.
	for _, shape := range []struct{ width, cost float64 }{{190, 0}, {110, 60}} {
		forwards := f.unplaced(p, shape.width)
		// Whichever is placed first takes the best space, so try from both ends.
		backwards := slices.Clone(forwards)
		slices.Reverse(backwards)
		for _, order := range [][]callout{forwards, backwards} {
			if least <= shape.cost {
				break
			}
			if cost := shape.cost + f.arrange(order, ink); cost < least {
				placed, least = order, cost
			}
		}
	}
	for _, c := range placed {
		if c.cost >= farthest {
			unlabelled = append(unlabelled, c.mark)
			continue
		}
		f.sheet.Line(leader, c.spot, c.box.Nearest(c.spot))
		f.sheet.Fill(paper, c.box)
		f.sheet.Outline(leader, c.box)
		f.sheet.Lines(alarm, sheet.Point{X: c.box.X + calloutPadding, Y: c.box.Y + calloutPadding}, sheet.Left, c.lines)
	}
	for _, c := range placed {
		target(f.sheet, c.spot, 1)
	}
	return unlabelled
}

func (f frame) unplaced(p Panel, width float64) []callout {
	callouts := make([]callout, len(p.Marks))
	for i, m := range p.Marks {
		c := callout{mark: m, spot: f.spot(p.Steps, m)}
		for part := range strings.SplitSeq(m.Text, "\n") {
			c.lines = append(c.lines, f.sheet.Wrap(alarm, part, width, 4)...)
		}
		c.box = sheet.Box{W: f.sheet.TextWidth(alarm, c.lines...), H: float64(len(c.lines)) * alarm.Leading()}.Grow(calloutPadding)
		callouts[i] = c
	}
	return callouts
}

// arrange places the callouts one after the other, and returns their cost.
func (f frame) arrange(callouts []callout, ink []sheet.Box) (cost float64) {
	var taken []sheet.Box // by the boxes and lines so far
	for _, c := range callouts {
		ink = append(slices.Clip(ink), sheet.Box{X: c.spot.X, Y: c.spot.Y}.Grow(9))
	}
	for i := range callouts {
		c := &callouts[i]
		if f.place(c, taken, ink); c.cost < farthest {
			taken = append(append(taken, c.box.Grow(3)), trail(c.spot, c.box.Nearest(c.spot))...)
		}
		cost += c.cost
	}
	return cost
}

// place finds the best position for a callout: it hides no ink, and neither it nor
// its line touches what is taken.
func (f frame) place(c *callout, taken, ink []sheet.Box) {
	const stride = 4
	c.cost = farthest
	box := c.box
	for box.Y = f.Y; box.Bottom() <= f.Bottom()-2; box.Y += stride {
		for box.X = f.X + 2; box.Right() <= f.Right(); box.X += stride {
			near := box.Nearest(c.spot)
			dx, dy := math.Abs(near.X-c.spot.X), math.Abs(near.Y-c.spot.Y)
			// A level or upright line could be taken for a step of a curve.
			cost := math.Hypot(dx, dy) + pick(min(dx, dy) < 8, 25.0, 0)
			if cost >= c.cost || slices.ContainsFunc(taken, box.Overlaps) || slices.ContainsFunc(ink, box.Overlaps) {
				continue
			}
			for _, dot := range trail(c.spot, near) {
				if cost >= c.cost || slices.ContainsFunc(taken, dot.Overlaps) {
					cost = farthest
					break
				}
				if slices.ContainsFunc(ink, dot.Overlaps) {
					cost += stride
				}
			}
			if cost < c.cost {
				c.box, c.cost = box, cost
			}
		}
	}
}

// trail returns dots along a line, but for its start, which two lines may share.
func trail(from, to sheet.Point) []sheet.Box {
	var dots []sheet.Box
	length := math.Hypot(to.X-from.X, to.Y-from.Y)
	for d := 8.0; d < length; d += 4 {
		dots = append(dots, sheet.Box{X: from.X + (to.X-from.X)*d/length, Y: from.Y + (to.Y-from.Y)*d/length}.Grow(2))
	}
	return dots
}

// ink returns boxes that cover the curves and the gaps between them.
func (f frame) ink(p Panel) []sheet.Box {
	const stride = 6
	second := func(x float64) int { return f.span.From + int(x/f.W*float64(f.span.length())) }
	var boxes []sheet.Box
	for x := 0.0; x < f.W; x += stride {
		from, until := second(x), second(x+stride)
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
