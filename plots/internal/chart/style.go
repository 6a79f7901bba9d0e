package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// No meaning rests on hue alone: lines also differ in width and dashes, symbols in
// shape and fills in lightness. The hues are blue and orange, which all readers tell apart.
var (
	paper      = shades("paper", 0xffffff, 0x15181c)
	black      = shades("ink", 0x1b1f24, 0xe6e9ed)
	grey       = shades("grey", 0x555c66, 0xa3abb6)
	lightGrey  = shades("light-grey", 0xdfe2e6, 0x373d45)
	faultShade = shades("fault-shade", 0xeeeef0, 0x24282e)
	blue       = shades("blue", 0x005a9c, 0x7dbdf5)
	skyBlue    = shades("sky-blue", 0x8ccbf2, 0x2c6a99)
	lightBlue  = shades("light-blue", 0xcfe7f8, 0x1b3f5c)
	paleBlue   = shades("pale-blue", 0xeaf4fc, 0x182b3b)
	red        = shades("red", 0xa62b00, 0xff9670)
	orange     = shades("orange", 0xf5a95f, 0x8f4a0e)
	paleOrange = shades("pale-orange", 0xfbd3a6, 0x54381a)
	purple     = shades("purple", 0x5e3c99, 0xc2a8f5)
	palePurple = shades("pale-purple", 0xcfc4e6, 0x3f3360)
)

// shade is a colour on white paper, with the one that takes its place on a dark page.
type shade struct {
	name        string
	light, dark color.Color
}

// palette has every colour that a picture uses.
var palette []shade

func shades(name string, light, dark uint32) color.Color {
	palette = append(palette, shade{name, rgb(light), rgb(dark)})
	return rgb(light)
}

func rgb(hex uint32) color.Color {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

var (
	headline = sheet.Style{Size: 14.5, Bold: true, Color: black}
	strong   = sheet.Style{Size: 11, Bold: true, Color: black}
	body     = sheet.Style{Size: 10, Color: black}
	note     = sheet.Style{Size: 10, Color: grey}
	small    = sheet.Style{Size: 9, Color: grey}
	alarm    = sheet.Style{Size: 10, Bold: true, Color: red}

	rule     = draw.LineStyle{Color: lightGrey, Width: 0.6}
	axis     = draw.LineStyle{Color: grey, Width: 0.6}
	boundary = draw.LineStyle{Color: grey, Width: 0.6, Dashes: []vg.Length{6, 3}}
	leader   = draw.LineStyle{Color: red, Width: 0.7}

	windowFrame = draw.LineStyle{Color: blue, Width: 1.2}
)

var harms = [...]struct {
	meaning   string
	ink       color.Color // for text on white
	fill, pen color.Color // for a cell and its text
}{
	Harmless: {"no harm, nothing broke", blue, lightBlue, black},
	Untested: {"proves little", grey, paper, grey},
	Harmed:   {"harm, though no invariant broke", red, paleOrange, black},
	Broken:   {"an invariant broke", red, orange, black},
	Lost:     {"the autoscaler removed busy VMs", red, red, paper},
}

type seriesStyle struct {
	series Series
	line   draw.LineStyle
	fill   color.Color
	// truth is the series that this one should equal, and gap names the space between them.
	truth Series
	gap   string
}

// Series often coincide, so they are drawn in this order, from the widest to the finest.
var seriesStyles = []seriesStyle{
	{series: Capacity, line: draw.LineStyle{Color: skyBlue, Width: 5}},
	{series: Needed, line: draw.LineStyle{Color: skyBlue, Width: 5}},
	{series: Believed, line: draw.LineStyle{Color: red, Width: 1.6}, truth: Capacity, gap: "belief and capacity differ"},
	{series: Replicas, line: draw.LineStyle{Color: red, Width: 1.6}, truth: Needed, gap: "too few or too many"},
	{series: Ready, line: draw.LineStyle{Color: black, Width: 1.6, Dashes: []vg.Length{1.6, 2.4}}},
	{series: Parked, line: draw.LineStyle{Color: blue, Width: 1.2, Dashes: []vg.Length{5, 2}}},
	{series: Pending, line: draw.LineStyle{Color: purple, Width: 1.2}, fill: palePurple},
	{series: Load, line: draw.LineStyle{Color: blue, Width: 1.2}, fill: paleBlue},
}

// Bad outcomes are drawn last, so that a crowd of good ones cannot hide them.
var symbols = []struct {
	symbol Symbol
	glyph  draw.GlyphStyle
}{
	{Happened, draw.GlyphStyle{Color: black, Radius: 3, Shape: draw.PyramidGlyph{}}},
	{Succeeded, draw.GlyphStyle{Color: blue, Radius: 2.4, Shape: draw.CircleGlyph{}}},
	{LostReply, draw.GlyphStyle{Color: purple, Radius: 3.2, Shape: draw.RingGlyph{}}},
	{Lied, draw.GlyphStyle{Color: purple, Radius: 3.2, Shape: draw.PlusGlyph{}}},
	{Rejected, draw.GlyphStyle{Color: red, Radius: 3.2, Shape: draw.SquareGlyph{}}},
	{Hung, draw.GlyphStyle{Color: red, Radius: 4, Shape: draw.TriangleGlyph{}}},
	{Failed, draw.GlyphStyle{Color: red, Radius: 3, Shape: cross{}}},
}

// cross is draw.CrossGlyph with a line heavy enough to survive printing.
type cross struct{}

func (cross) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := style.Radius * 0.7
	var path vg.Path
	for _, corner := range []vg.Point{{X: r, Y: r}, {X: r, Y: -r}} {
		path.Move(at.Sub(corner))
		path.Line(at.Add(corner))
	}
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 1})
	c.Stroke(path)
}

// target marks a violation: a ring with a white rim, which shows on any line.
func target(s *sheet.Sheet, at sheet.Point, scale vg.Length) {
	for i, clr := range []color.Color{paper, red, paper} {
		s.Glyph(draw.GlyphStyle{Color: clr, Radius: scale * [...]vg.Length{5, 4, 1.8}[i], Shape: draw.CircleGlyph{}}, at)
	}
}

func swatch(text string, clr color.Color) key {
	return key{text, func(s *sheet.Sheet, in sheet.Box) {
		s.Fill(clr, in)
		s.Outline(rule, in)
	}}
}
