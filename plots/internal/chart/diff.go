package chart

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// Difference is the first place in which two timelines differ.
type Difference struct {
	Old, New *Timeline
	Text     string
	// at is the second in which the stacked panels differ, or -1 if something else does.
	at int
}

// Diff returns nil if two timelines show the same. Both must come from [Read].
func Diff(old, now *Timeline) *Difference {
	if reflect.DeepEqual(old, now) {
		return nil
	}
	d := &Difference{Old: old, New: now, at: -1}
	// The run comes before its variants, and the curves before what annotates them.
	for i, tracks := range []func(*Timeline) []track{panelTracks, tileTracks, stripTracks} {
		if p, ok := firstDifference(tracks(old), tracks(now)); ok {
			d.Text = fmt.Sprintf("%s first differs at %s: was %s, is %s", p.track, elapsed(p.at), p.was, p.is)
			if i != 1 {
				d.at = p.at
			}
			return d
		}
	}
	switch {
	case old.End != now.End:
		d.Text = fmt.Sprintf("the run lasted %s, and now lasts %s", elapsed(old.End), elapsed(now.End))
	case old.Finding != now.Finding:
		d.Text = fmt.Sprintf("the finding was %q, and is %q", old.Finding, now.Finding)
	case old.Conditions != now.Conditions:
		d.Text = fmt.Sprintf("the conditions were %q, and are %q", old.Conditions, now.Conditions)
	default:
		d.Text = "the series are the same, but the words around them differ"
	}
	return d
}

// track is anything that a timeline shows over time.
type track struct {
	name string
	// lasts says that each value holds until the next.
	lasts  bool
	values []timed
}

type timed struct {
	at    int
	value string
}

func (p Panel) tracks() []track {
	var tracks []track
	for _, series := range p.Series {
		t := track{name: fmt.Sprintf("%q in %q", series, p.Title), lasts: true}
		for at, v := range p.Changes(series) {
			t.values = append(t.values, timed{at, pick(v == Unknown, "unknown", strconv.Itoa(int(v)))})
		}
		tracks = append(tracks, t)
	}
	return tracks
}

func panelTracks(t *Timeline) (tracks []track) {
	for _, p := range t.Panels {
		tracks = append(tracks, p.tracks()...)
	}
	return tracks
}

func tileTracks(t *Timeline) (tracks []track) {
	for _, g := range t.Galleries {
		for _, tile := range g.Tiles {
			tracks = append(tracks, tile.tracks()...)
		}
	}
	return tracks
}

func stripTracks(t *Timeline) (tracks []track) {
	add := func(name string, values []timed) {
		slices.SortStableFunc(values, func(a, b timed) int { return cmp.Compare(a.at, b.at) })
		tracks = append(tracks, track{name: name, values: values})
	}
	for _, p := range t.Panels {
		var marks []timed
		for _, m := range p.Marks {
			marks = append(marks, timed{m.At, strconv.Quote(m.Text)})
		}
		add(fmt.Sprintf("what breaks in %q", p.Title), marks)
		if p.Bounds != nil {
			add(fmt.Sprintf("min or max in %q", p.Title),
				[]timed{{0, fmt.Sprintf("%d to %d", p.Bounds.Min, p.Bounds.Max)}})
		}
	}
	for _, lane := range t.Strip {
		var values []timed
		for _, e := range lane.Events {
			values = append(values, timed{e.At, strconv.Quote(cmp.Or(e.Text, string(e.Symbol)))})
		}
		for _, s := range lane.Spans {
			values = append(values, timed{s.From, "until " + elapsed(s.Until)})
		}
		add(fmt.Sprintf("the row %q", lane.Title), values)
	}
	var faults []timed
	for _, f := range t.Faults {
		faults = append(faults, timed{f.From, fmt.Sprintf("%q until %s", f.Text, elapsed(f.Until))})
	}
	add("the injected fault", faults)
	return tracks
}

type trackDifference struct {
	track   string
	at      int
	was, is string
}

// firstDifference returns the earliest difference between tracks of the same name.
func firstDifference(old, now []track) (first trackDifference, found bool) {
	named := func(tracks []track, like track) track {
		if i := slices.IndexFunc(tracks, func(t track) bool { return t.name == like.name }); i >= 0 {
			return tracks[i]
		}
		return track{}
	}
	for _, t := range slices.Concat(now, old) {
		a, b := named(old, t), named(now, t)
		i := 0
		for i < len(a.values) && i < len(b.values) && a.values[i] == b.values[i] {
			i++
		}
		next := slices.Concat(a.values[i:min(i+1, len(a.values))], b.values[i:min(i+1, len(b.values))])
		if len(next) == 0 {
			continue
		}
		if at := min(next[0].at, next[len(next)-1].at); !found || at < first.at {
			first, found = trackDifference{t.name, at, a.value(i, at), b.value(i, at)}, true
		}
	}
	return first, found
}

// value returns what the track shows at a time, given that its first i values are past.
func (t track) value(i, at int) string {
	switch {
	case i < len(t.values) && t.values[i].at == at:
		return t.values[i].value
	case t.lasts && i > 0:
		return t.values[i-1].value
	}
	return "absent"
}

// Draw puts the old timeline beside the new, with a line where they first differ.
func (d *Difference) Draw(format sheet.Format) *sheet.Sheet {
	s := sheet.New(format, 2*pageWidth)
	s.Height = margin
	column{Sheet: s, width: pageWidth}.paragraph(headline, d.Text, 4)
	top, bottom := s.Height+margin, 0.0
	for i, t := range []*Timeline{d.Old, d.New} {
		c := column{Sheet: s, x: float64(i) * pageWidth, width: pageWidth}
		c.Fill(lightGrey, sheet.Box{X: c.left(), Y: top, W: c.right() - c.left(), H: headline.Leading() + 6})
		c.Height = c.Text(headline, sheet.Point{X: c.left() + 6, Y: top + 3}, sheet.Left, pick(i == 0, "Old", "New")).Bottom() + margin
		if stack := c.timeline(t.view(t.whole())); d.at >= 0 {
			stack.cut(d.at)
		}
		bottom = max(bottom, c.Height)
	}
	s.Height = bottom + margin
	return s
}

// cut draws a dashed line down the frame, that passes behind the labels.
func (f frame) cut(at int) {
	var dashes []sheet.Box
	for dash := (sheet.Box{X: f.x(at) - 0.6, Y: f.Y, W: 1.2, H: 4}); dash.Bottom() <= f.Bottom(); dash.Y += 6 {
		if !slices.ContainsFunc(f.sheet.Labels, func(l sheet.Label) bool { return l.Overlaps(dash) }) {
			dashes = append(dashes, dash)
		}
	}
	f.sheet.Fill(purple, dashes...)
}

func elapsed(seconds int) string { return duration(seconds).String() }
