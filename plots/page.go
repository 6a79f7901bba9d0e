package plots

import (
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// Embedded is a figure for a web page, which gives it a heading.
type Embedded struct {
	// Wide and Narrow are SVG elements, for a desk and a phone. All the text in them is escaped.
	Wide, Narrow []byte
	// Model is what they were drawn from, to be written as JSON. Only a timeline has one.
	Model *chart.Model
	// CSS has the colours, as variables, in a light and a dark theme.
	CSS string
}

// Embed returns the figure for a web page.
func (f *Figure) Embed() (e Embedded, err error) {
	e.CSS = chart.PaletteCSS()
	if t, ok := f.layout.(*chart.Timeline); ok {
		e.Model = t.Model()
	}
	if e.Wide, err = f.layout.Draw(sheet.Page).Encode(f.heading.Finding, nil); err != nil {
		return e, err
	}
	e.Narrow, err = f.layout.Draw(sheet.Phone).Encode(f.heading.Finding, nil)
	return e, err
}
