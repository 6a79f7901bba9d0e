package sheet

import (
	"bytes"
	"fmt"
	"html"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Area is an invisible part of an SVG that stands for a stretch of time, from 0
// to End seconds. It lets a page tell which second the pointer is on.
type Area struct {
	Box
	End int
	// Subject names what is drawn there.
	Subject string
}

// AddArea marks an area.
func (s *Sheet) AddArea(a Area) { s.areas = append(s.areas, a) }

// Encode returns the file. An SVG also carries a title, for those who cannot see
// it, and the given metadata element.
func (s *Sheet) Encode(title string, metadata []byte) ([]byte, error) {
	width, height := vg.Length(s.Width), vg.Length(math.Ceil(s.Height))
	var canvas vg.CanvasWriterTo = vgsvg.New(width, height)
	if s.format == PNG {
		dpi := 144
		if height > 1100 { // keep the file small
			dpi = 96
		}
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))}
	}
	c := draw.New(canvas)
	c.SetColor(color.White) // a dark page must not show through
	c.Fill(c.Path())
	c.Translate(vg.Point{Y: height})
	for _, stroke := range s.strokes {
		stroke(c)
	}
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	if s.format == PNG {
		return out.Bytes(), nil
	}
	return s.finishSVG(out.String(), title, metadata), nil
}

// vgsvg cannot align text, and only the viewer knows how wide that is. So a line begins
// with a mark, which no printable text has, and the mark becomes an attribute.
var anchorMarks = map[Align]string{Center: "\x01", Right: "\x02"}

// vgsvg names one font on every label, with nothing to fall back on. Naming it once,
// with the fonts that have the same widths, suits more viewers and halves the file.
var plainFonts = strings.NewReplacer(
	"\n\tstyle=\"font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;", ` style="`,
	"\n\tstyle=\"font-family:Liberation Sans;font-variant:normal;font-weight:bold;font-style:normal;", ` style="font-weight:bold;`,
	">"+anchorMarks[Center], ` text-anchor="middle">`,
	">"+anchorMarks[Right], ` text-anchor="end">`,
)

func (s *Sheet) finishSVG(svg, title string, metadata []byte) []byte {
	_, svg, _ = strings.Cut(svg, "<svg ")
	attributes, body, _ := strings.Cut(svg, ">")
	body, _, _ = strings.Cut(body, "</svg>")

	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg role="img" aria-label="%s" font-family="Liberation Sans,Arial,Helvetica,sans-serif" text-rendering="geometricPrecision" %s>`+"\n",
		html.EscapeString(s.printable(title)), attributes)
	out.Write(metadata)
	out.WriteString(plainFonts.Replace(body))
	for _, a := range s.areas {
		fmt.Fprintf(&out, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="none" data-end="%d" data-subject="%s"/>`+"\n",
			a.X, a.Y, a.W, a.H, a.End, html.EscapeString(a.Subject))
	}
	out.WriteString("</svg>\n")
	return out.Bytes()
}
