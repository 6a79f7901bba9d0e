// Package sheet is a page of fixed width that grows downwards as it is drawn on.
// It measures and fits text, remembers where each label went, and has gonum/plot
// render the whole as SVG or PNG.
//
// Lengths are in points, from the top left corner.
package sheet

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Format is a kind of picture file.
type Format uint8

// The formats.
const (
	SVG Format = iota
	PNG
	// Page and Phone are an SVG for a web page, which has a heading of its own, on a wide and a narrow screen.
	Page
	Phone
)

// Sheet is a picture in the making.
type Sheet struct {
	// Height is how far it is filled: whoever draws moves it on.
	Width, Height float64
	// Labels is all the text on it.
	Labels []Label

	format   Format
	strokes  []func(draw.Canvas)
	texts    []svgText
	advances map[glyph]float64
}

// New returns an empty sheet.
func New(format Format, width float64) *Sheet {
	return &Sheet{Width: width, format: format, advances: map[glyph]float64{}}
}

// Point is a place on a sheet.
type Point struct{ X, Y float64 }

// gonum's y grows upwards, so all is drawn below zero and lifted into view at the end.
func (p Point) vg() vg.Point { return vg.Point{X: vg.Length(p.X), Y: vg.Length(-p.Y)} }

// Box is a rectangle.
type Box struct{ X, Y, W, H float64 }

// Right returns the x of the right edge.
func (b Box) Right() float64 { return b.X + b.W }

// Bottom returns the y of the lower edge.
func (b Box) Bottom() float64 { return b.Y + b.H }

// Grow returns the box with a margin around it.
func (b Box) Grow(by float64) Box { return Box{b.X - by, b.Y - by, b.W + 2*by, b.H + 2*by} }

// Overlaps reports whether two boxes share more than an edge.
func (b Box) Overlaps(o Box) bool {
	const slack = 0.01 // for rounding
	return b.X+slack < o.Right() && o.X+slack < b.Right() && b.Y+slack < o.Bottom() && o.Y+slack < b.Bottom()
}

// Nearest returns the point of the box that is closest to p.
func (b Box) Nearest(p Point) Point {
	return Point{min(max(p.X, b.X), b.Right()), min(max(p.Y, b.Y), b.Bottom())}
}

func (b Box) vg() vg.Rectangle {
	return vg.Rectangle{Min: Point{b.X, b.Bottom()}.vg(), Max: Point{b.Right(), b.Y}.vg()}
}

// Within hands gonum/plot a box to draw in.
func (s *Sheet) Within(b Box, paint func(draw.Canvas)) {
	s.add(func(c draw.Canvas) { paint(draw.Canvas{Canvas: c.Canvas, Rectangle: b.vg()}) })
}

// Fill paints boxes, as one shape.
func (s *Sheet) Fill(clr color.Color, boxes ...Box) {
	if len(boxes) == 0 {
		return
	}
	var path vg.Path
	for _, b := range boxes {
		path = append(path, b.vg().Path()...)
	}
	s.add(func(c draw.Canvas) {
		c.SetColor(clr)
		c.Fill(path)
	})
}

// Outline draws the edges of a box.
func (s *Sheet) Outline(style draw.LineStyle, b Box) { s.stroke(style, b.vg().Path()) }

// Line draws a straight line.
func (s *Sheet) Line(style draw.LineStyle, from, to Point) {
	var path vg.Path
	path.Move(from.vg())
	path.Line(to.vg())
	s.stroke(style, path)
}

// Glyph draws a symbol.
func (s *Sheet) Glyph(style draw.GlyphStyle, at Point) {
	s.add(func(c draw.Canvas) { c.DrawGlyphNoClip(style, at.vg()) })
}

func (s *Sheet) stroke(style draw.LineStyle, path vg.Path) {
	s.add(func(c draw.Canvas) {
		c.SetLineStyle(style)
		c.Stroke(path)
	})
}

func (s *Sheet) add(stroke func(draw.Canvas)) { s.strokes = append(s.strokes, stroke) }
