package sheet

import (
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// zigzag is a sheet with a line and a shape of many corners.
func zigzag(corners int) *Sheet {
	s := New(PNG, 400)
	s.Height = 100
	var boxes []Box
	var line vg.Path
	line.Move(Point{0, 60}.vg())
	for i := range corners {
		x, step := 400*float64(i)/float64(corners), 400/float64(corners)
		boxes = append(boxes, Box{x, 5, step, float64(10 + i%4*10)})
		line.Line(Point{x, float64(60 + i%2*30)}.vg())
		line.Line(Point{x + step, float64(60 + i%2*30)}.vg())
	}
	s.Fill(color.Gray{Y: 100}, boxes...)
	s.stroke(draw.LineStyle{Color: color.Black, Width: 2}, line)
	return s
}

func TestLongPathsLookAsGonumDrawsThem(t *testing.T) {
	s := zigzag(50)
	want, got := vgimg.New(400, 100), vgimg.New(400, 100)
	s.paint(want)
	s.paint(&raster{Canvas: got})

	const antialiasing = 70 // of 255: where two pieces overlap, an edge is painted twice
	a, b := want.Image().(*image.RGBA).Pix, got.Image().(*image.RGBA).Pix
	worst := 0
	for i := range a {
		worst = max(worst, int(a[i])-int(b[i]), int(b[i])-int(a[i]))
	}
	assert.LessOrEqual(t, worst, antialiasing)
}

func BenchmarkPNGOfManyCorners(b *testing.B) {
	s := zigzag(9000)
	for b.Loop() {
		if _, err := s.Encode("", nil); err != nil {
			b.Fatal(err)
		}
	}
}
