package sheet

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Encode returns the file. An SVG also carries a title, for those who cannot see
// it, and the given metadata element.
func (s *Sheet) Encode(title string, metadata []byte) ([]byte, error) {
	size := vg.Point{X: vg.Length(s.Width), Y: vg.Length(math.Ceil(s.Height))}
	if s.format == PNG {
		return s.encodePNG(size)
	}
	return s.encodeSVG(size, title, metadata)
}

// paint draws the sheet on a canvas of its size.
func (s *Sheet) paint(canvas vg.CanvasSizer) {
	c := draw.New(canvas)
	c.SetColor(color.White) // a dark page must not show through
	c.Fill(c.Path())
	c.Translate(vg.Point{Y: c.Max.Y})
	for _, stroke := range s.strokes {
		stroke(c)
	}
}
