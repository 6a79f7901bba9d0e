package sheet

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// svgFile has gonum's shapes, with our own text above them: vgsvg cannot centre or
// right-align text, and only the viewer knows how wide that is in its font.
type svgFile struct {
	XMLName   xml.Name  `xml:"http://www.w3.org/2000/svg svg"`
	Width     string    `xml:"width,attr"`
	Height    string    `xml:"height,attr"`
	ViewBox   string    `xml:"viewBox,attr"`
	Role      string    `xml:"role,attr"`
	Title     string    `xml:"aria-label,attr"`
	Fonts     string    `xml:"font-family,attr"`
	Rendering string    `xml:"text-rendering,attr"`
	Shapes    string    `xml:",innerxml"`
	Texts     []svgText `xml:"text"`
}

type svgText struct {
	X      float64 `xml:"x,attr"`
	Y      float64 `xml:"y,attr"`
	Anchor string  `xml:"text-anchor,attr,omitempty"`
	Size   float64 `xml:"font-size,attr"`
	Weight string  `xml:"font-weight,attr,omitempty"`
	Fill   string  `xml:"fill,attr"`
	Text   string  `xml:",chardata"`
}

var anchors = map[Align]string{Center: "middle", Right: "end"}

func newSVGText(st Style, baseline Point, align Align, line string) svgText {
	t := svgText{
		X: round(baseline.X), Y: round(baseline.Y), Anchor: anchors[align],
		Size: st.Size, Fill: Hex(st.Color), Text: line,
	}
	if st.Bold {
		t.Weight = "bold"
	}
	return t
}

// Hex writes a colour as an SVG has it.
func Hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02X%02X%02X", r>>8, g>>8, b>>8)
}

func round(length float64) float64 { return math.Round(length*100) / 100 }

func (s *Sheet) encodeSVG(size vg.Point, title string, metadata []byte) ([]byte, error) {
	canvas := vgsvg.New(size.X, size.Y)
	s.paint(canvas)
	var shapes bytes.Buffer
	if _, err := canvas.WriteTo(&shapes); err != nil {
		return nil, err
	}
	var file svgFile
	if err := xml.Unmarshal(shapes.Bytes(), &file); err != nil {
		return nil, err
	}
	file.Role, file.Title = "img", s.printable(title)
	file.Fonts = "Liberation Sans,Arial,Helvetica,sans-serif" // these have the same widths
	file.Rendering = "geometricPrecision"
	file.Shapes = "\n" + string(metadata) + file.Shapes
	file.Texts = s.texts
	data, err := xml.MarshalIndent(file, "", " ")
	return append(data, '\n'), err
}
