package chart

import (
	"cmp"
	"slices"
)

// What a picture may hold. Each value or symbol takes some 80 bytes of SVG.
const (
	mostValues  = 9_000
	mostSymbols = 1_800
	// finest is how many slices of time a reader can tell apart.
	finest = 1024
)

// thin drops the detail that would make the file large. It cuts time into slices,
// as fine as the budget allows, and keeps the extremes of each.
func (t *Timeline) thin() {
	var steps []*Steps
	end := t.Window.length()
	for i := range t.Panels {
		steps = append(steps, &t.Panels[i].Steps)
	}
	for _, g := range t.Galleries {
		for i := range g.Tiles {
			steps, end = append(steps, &g.Tiles[i].Steps), max(end, g.span(t.Window).length())
		}
	}
	// Each width doubles the last, so that a slice holds whole slices of the round before.
	for width := end/finest + 1; values(steps) > mostValues && width <= 2*end; width *= 2 {
		t.Thinned = true
		for i, s := range steps {
			if i < len(t.Panels) {
				s.thin(width)
			} else {
				s.thin(width * 4) // a tile is that much narrower
			}
		}
	}
	end = t.Window.length()
	for width := end/finest + 1; t.symbols() > mostSymbols && width <= 2*end; width *= 2 {
		t.Thinned = true
		for i := range t.Strip {
			t.Strip[i].thin(width)
		}
	}
}

func values(steps []*Steps) (n int) {
	for _, s := range steps {
		for _, series := range s.Series {
			for range s.Changes(series) {
				n++
			}
		}
	}
	return n
}

func (t *Timeline) symbols() (n int) {
	for _, lane := range t.Strip {
		n += len(lane.Events) + len(lane.Spans)
	}
	return n
}

// thin keeps whole rows, so that what is drawn side by side was true at one time:
// in each slice the last, and those in which a series or a gap is lowest or highest.
func (s *Steps) thin(width int) {
	var measures []func(Row) (int64, bool)
	for i, series := range s.Series {
		measures = append(measures, func(r Row) (int64, bool) { return int64(r.Values[i]), r.Values[i] != Unknown })
		if j := slices.Index(s.Series, styleOf(series).truth); j >= 0 {
			measures = append(measures, func(r Row) (int64, bool) {
				return int64(r.Values[i]) - int64(r.Values[j]), r.Values[i] != Unknown
			})
		}
	}
	var kept Rows
	for rest := s.Rows; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].At/width == rest[0].At/width {
			n++
		}
		keep := []int{n - 1}
		if len(kept) == 0 {
			keep = append(keep, 0)
		}
		for _, measure := range measures {
			keep = append(keep, extremes(rest[:n], measure)...)
		}
		slices.Sort(keep)
		for _, i := range slices.Compact(keep) {
			kept = append(kept, rest[i])
		}
		rest = rest[n:]
	}
	s.Rows = kept
}

// extremes returns the first rows in which a measure is lowest and highest.
func extremes(rows Rows, measure func(Row) (value int64, known bool)) []int {
	var found []int
	var lo, hi int64
	for i, row := range rows {
		switch v, known := measure(row); {
		case !known:
		case found == nil:
			found, lo, hi = []int{i, i}, v, v
		case v < lo:
			found[0], lo = i, v
		case v > hi:
			found[1], hi = i, v
		}
	}
	return found
}

// thin keeps the first of each symbol in each slice.
func (l *Lane) thin(width int) {
	next := map[Symbol]int{}
	l.Events = slices.DeleteFunc(l.Events, func(e Event) bool {
		seen := e.At < next[e.Symbol]
		next[e.Symbol] = (e.At/width + 1) * width
		return seen
	})
	l.Spans = Merge(l.Spans, width)
}

// Merge joins the spans that are no further apart than gap.
func Merge(spans []Span, gap int) []Span {
	var merged []Span
	for _, s := range slices.SortedStableFunc(slices.Values(spans), func(a, b Span) int { return cmp.Compare(a.From, b.From) }) {
		if n := len(merged); n > 0 && s.From-merged[n-1].Until <= gap {
			merged[n-1].Until = max(merged[n-1].Until, s.Until)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func styleOf(series Series) seriesStyle {
	for _, style := range seriesStyles {
		if style.series == series {
			return style
		}
	}
	return seriesStyle{}
}
