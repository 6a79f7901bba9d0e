package chart

import (
	"fmt"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// Model is what a page needs to draw any part of a timeline as the picture does. Nothing in it is thinned.
type Model struct {
	*Timeline
	// Strip takes the place of the timeline's.
	Strip []PackedLane `json:"strip"`
	// Pens and Glyphs are in the order of drawing.
	Pens   []Pen   `json:"pens"`
	Glyphs []Glyph `json:"glyphs"`
	// Steps are those that a time axis may take, below a day.
	Steps []int `json:"steps"`
}

// PackedLane is a lane in a tenth of the bytes, as a month can have some 100,000 events.
type PackedLane struct {
	Lane
	// Kinds are its events, without their times.
	Kinds []Event `json:"kinds"`
	// Events has two numbers for each: the seconds since the one before, and its kind.
	Events []int `json:"events"`
	// Spans has the seconds from each start or end to the next.
	Spans []int `json:"spans"`
}

func (l Lane) pack() PackedLane {
	p := PackedLane{Lane: l, Events: []int{}, Spans: []int{}}
	kinds, last := map[Event]int{}, 0
	for _, e := range l.Events {
		kind := Event{Symbol: e.Symbol, Text: e.Text}
		if _, known := kinds[kind]; !known {
			kinds[kind], p.Kinds = len(p.Kinds), append(p.Kinds, kind)
		}
		p.Events, last = append(p.Events, e.At-last, kinds[kind]), e.At
	}
	last = 0
	for _, s := range l.Spans {
		p.Spans, last = append(p.Spans, s.From-last, s.length()), s.Until
	}
	return p
}

// Pen is how a series is drawn. Its colours are those of [PaletteCSS].
type Pen struct {
	Series Series      `json:"series"`
	Stroke string      `json:"stroke"`
	Width  vg.Length   `json:"width"`
	Dashes []vg.Length `json:"dashes,omitempty"`
	Fill   string      `json:"fill,omitempty"`
	Truth  Series      `json:"truth,omitempty"`
	Gap    string      `json:"gap,omitempty"`
}

// Glyph is how an event is drawn.
type Glyph struct {
	Symbol Symbol `json:"symbol"`
	Color  string `json:"color"`
	// Path is SVG path data that starts from the event's place.
	Path   string `json:"path"`
	Filled bool   `json:"filled"`
}

var glyphPaths = map[draw.GlyphDrawer]Glyph{
	draw.PyramidGlyph{}:  {Path: "m0-4l4 7h-8z", Filled: true},
	draw.TriangleGlyph{}: {Path: "m0-5l4.5 8h-9z"},
	draw.CircleGlyph{}:   {Path: "m-2.5 0a2.5 2.5 0 0 0 5 0a2.5 2.5 0 0 0-5 0", Filled: true},
	draw.RingGlyph{}:     {Path: "m-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0"},
	draw.PlusGlyph{}:     {Path: "m-4 0h8m-4-4v8"},
	draw.SquareGlyph{}:   {Path: "m-3.5-3.5h7v7h-7z"},
	cross{}:              {Path: "m-3-3l6 6m0-6l-6 6"},
}

// Model returns the timeline with its styles.
func (t *Timeline) Model() *Model {
	m := &Model{Timeline: t, Steps: timeSteps}
	for _, lane := range t.Strip {
		m.Strip = append(m.Strip, lane.pack())
	}
	for _, s := range seriesStyles {
		pen := Pen{s.series, variable(s.line.Color), s.line.Width, s.line.Dashes, "", s.truth, s.gap}
		if s.fill != nil {
			pen.Fill = variable(s.fill)
		}
		m.Pens = append(m.Pens, pen)
	}
	for _, s := range symbols {
		glyph := glyphPaths[s.glyph.Shape]
		glyph.Symbol, glyph.Color = s.symbol, variable(s.glyph.Color)
		m.Glyphs = append(m.Glyphs, glyph)
	}
	return m
}

func variable(c color.Color) string {
	for _, s := range palette {
		if s.light == c {
			return "var(--" + s.name + ")"
		}
	}
	return sheet.Hex(c)
}

// PaletteCSS makes a variable of each colour, and gives it and the pictures in a page their dark shades.
func PaletteCSS() string {
	var light, dark, pictures strings.Builder
	for _, s := range palette {
		fmt.Fprintf(&light, "--%s: %s; ", s.name, sheet.Hex(s.light))
		fmt.Fprintf(&dark, "--%s: %s; ", s.name, sheet.Hex(s.dark))
		fmt.Fprintf(&pictures, `svg [style*="fill:%[1]s"], svg [fill="%[1]s"] { fill: %[2]s !important; }
svg [style*="stroke:%[1]s"] { stroke: %[2]s !important; }
`, sheet.Hex(s.light), variable(s.light))
	}
	return fmt.Sprintf(":root { %s}\n@media screen and (prefers-color-scheme: dark) {\n:root { %s}\n%s}\n",
		&light, &dark, &pictures)
}
