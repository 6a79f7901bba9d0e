package sheet

import (
	"bytes"
	"image"
	"image/color"
	"slices"

	"golang.org/x/image/vector"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

func (s *Sheet) encodePNG(size vg.Point) ([]byte, error) {
	dpi := 144
	if size.Y > 1100 { // keep the file small
		dpi = 96
	}
	canvas := vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(dpi))
	s.paint(&raster{Canvas: canvas})
	var out bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&out)
	return out.Bytes(), err
}

// raster is a vgimg canvas on which a path takes time in proportion to its length. For each
// pixel on an edge, vgimg's rasterizer searches a list of all such pixels in that row.
type raster struct {
	*vgimg.Canvas
	color color.Color
}

// shortPath is the most segments that vgimg gets at once.
const shortPath = 32

func isLongPolyline(p vg.Path) bool {
	curved := func(c vg.PathComp) bool { return c.Type == vg.ArcComp || c.Type == vg.CurveComp }
	return len(p) > shortPath && !slices.ContainsFunc(p, curved)
}

func (r *raster) SetColor(c color.Color) {
	r.color = c
	r.Canvas.SetColor(c)
}

// Stroke draws a long line in pieces, which share a segment so that each corner is joined.
func (r *raster) Stroke(p vg.Path) {
	for long := isLongPolyline(p); long && len(p) > shortPath; p = p[shortPath-2:] {
		r.Canvas.Stroke(p[:shortPath]) // a piece that starts with a line starts at that line's end
	}
	r.Canvas.Stroke(p)
}

// Fill paints a long shape with another rasterizer, as pieces of it would show seams.
func (r *raster) Fill(p vg.Path) {
	if !isLongPolyline(p) {
		r.Canvas.Fill(p)
		return
	}
	// By now the origin is the top left corner; see [Point.vg].
	pixel := func(at vg.Point) (x, y float32) { return float32(at.X.Dots(r.DPI())), float32(-at.Y.Dots(r.DPI())) }
	var bounds image.Rectangle
	for _, c := range p {
		if x, y := pixel(c.Pos); c.Type != vg.CloseComp {
			bounds = bounds.Union(image.Rect(int(x), int(y), int(x)+1, int(y)+1))
		}
	}
	bounds = bounds.Intersect(r.Image().Bounds())
	shape := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	for _, c := range p {
		x, y := pixel(c.Pos)
		x, y = x-float32(bounds.Min.X), y-float32(bounds.Min.Y)
		switch c.Type {
		case vg.MoveComp:
			shape.ClosePath()
			shape.MoveTo(x, y)
		case vg.LineComp:
			shape.LineTo(x, y)
		}
	}
	shape.ClosePath()
	shape.Draw(r.Image(), bounds, image.NewUniform(r.color), image.Point{})
}
