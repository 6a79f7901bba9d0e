package term

import (
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

// Width is where lines are broken. It is fixed, so that output repeats.
const Width = 100

// Page prints headings, paragraphs and tables. It escapes all the text that it is given.
type Page struct {
	w io.Writer
	Palette
}

// NewPage returns a page that prints to w, which must deal with its own errors as [Output] does.
func NewPage(w io.Writer, p Palette) *Page { return &Page{w, p} }

// Cell is a piece of text, and the method of a [Palette] that colours it, if any.
type Cell struct {
	Text  string
	Paint func(string) string
}

// Plain returns a row of cells with no colour.
func Plain(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

func (c Cell) paint(text string) string {
	if c.Paint == nil {
		return text
	}
	return c.Paint(text)
}

// Line prints the cells one after another, with no line break between them.
func (p *Page) Line(cells ...Cell) {
	var b strings.Builder
	for _, c := range cells {
		b.WriteString(c.paint(Line(c.Text)))
	}
	_, _ = io.WriteString(p.w, b.String()+"\n")
}

// Heading prints an empty line and a heading.
func (p *Page) Heading(text string) {
	p.Line()
	p.Line(Cell{text, p.Bold})
}

// Paragraph prints the text, broken into lines.
func (p *Page) Paragraph(text string) { p.Table("", [][]Cell{Plain(text)}) }

// Table prints rows in columns, and leaves out a column that is empty. The last cell
// of a row is broken into lines.
func (p *Page) Table(indent string, rows [][]Cell) {
	var widths []int
	for _, row := range rows {
		for i, c := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(Line(c.Text)))
		}
	}
	for _, row := range rows {
		lead, used := indent, len(indent)
		for i, c := range row[:len(row)-1] {
			if text := Line(c.Text); widths[i] > 0 {
				lead += c.paint(text) + strings.Repeat(" ", widths[i]+2-uniseg.StringWidth(text))
				used += widths[i] + 2
			}
		}
		last := row[len(row)-1]
		for _, line := range Wrap(Line(last.Text), max(Width-used, Width/3)) {
			_, _ = io.WriteString(p.w, strings.TrimRight(lead+last.paint(line), " ")+"\n")
			lead = strings.Repeat(" ", used)
		}
	}
}
