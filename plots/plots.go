// Package plots draws runs, as SVG or PNG: the timeline of one, with its variants;
// the grid of a comparison; and the spread of harm over seeds. It also keeps a
// folder of regression plots, and checks it against new runs.
//
// It knows no model: a picture is a function of a history and its verdict.
package plots

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// Figure is a picture that has not been given a format yet.
type Figure struct {
	heading chart.Heading
	layout  interface {
		Draw(sheet.Format) *sheet.Sheet
	}
}

// Finding returns the sentence at the head of the picture.
func (f *Figure) Finding() string { return f.heading.Finding }

// Encode returns the content of a file of this name, which must end in .svg or .png.
// The SVG of a timeline also holds the data that it was drawn from.
func (f *Figure) Encode(filename string) ([]byte, error) {
	var metadata []byte
	format := sheet.PNG
	switch strings.ToLower(filepath.Ext(filename)) {
	case ".png":
	case ".svg":
		format = sheet.SVG
		if t, ok := f.layout.(*chart.Timeline); ok {
			var err error
			if metadata, err = t.Metadata(); err != nil {
				return nil, err
			}
		}
	default:
		return nil, fmt.Errorf("%s: the name of a plot must end in .svg or .png", filename)
	}
	return f.layout.Draw(format).Encode(f.heading.Title+": "+f.heading.Finding, metadata)
}
