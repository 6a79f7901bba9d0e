package sheet

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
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
	Areas     []svgArea `xml:"rect"`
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

type svgArea struct {
	X       float64 `xml:"x,attr"`
	Y       float64 `xml:"y,attr"`
	Width   float64 `xml:"width,attr"`
	Height  float64 `xml:"height,attr"`
	Fill    string  `xml:"fill,attr"`
	End     int     `xml:"data-end,attr"`
	Subject string  `xml:"data-subject,attr"`
}

var anchors = map[Align]string{Center: "middle", Right: "end"}

func newSVGText(st Style, baseline Point, align Align, line string) svgText {
	r, g, b, _ := st.Color.RGBA()
	t := svgText{
		X: round(baseline.X), Y: round(baseline.Y), Anchor: anchors[align],
		Size: st.Size, Fill: fmt.Sprintf("#%02X%02X%02X", r>>8, g>>8, b>>8), Text: line,
	}
	if st.Bold {
		t.Weight = "bold"
	}
	return t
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
	for _, a := range s.areas {
		file.Areas = append(file.Areas, svgArea{round(a.X), round(a.Y), round(a.W), round(a.H), "none", a.End, a.Subject})
	}
	data, err := xml.MarshalIndent(file, "", " ")
	return append(data, '\n'), err
}
