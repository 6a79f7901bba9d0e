package chart

import (
	"slices"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// Grid is a table of outcomes, coloured by harm.
type Grid struct {
	Heading
	// Corner says what the rows are.
	Corner    string
	Columns   []string
	Rows      []GridRow
	Footnotes []string
	// Tally says that the finding counts the cells, which a page does not do for itself.
	Tally bool
}

// GridRow has a cell for each column.
type GridRow struct {
	Title string
	Cells []Cell
}

// Cell is one outcome.
type Cell struct {
	Text string
	Harm Harm
}

// Draw lays the grid out. Columns that do not fit across go on in a further block.
func (g *Grid) Draw(format sheet.Format) *sheet.Sheet {
	c := newPage(format)
	mostAcross := pick(c.narrow(), 2, 5)
	c.heading(g.Heading)
	if c.inPage && g.Tally {
		c.paragraph(strong, g.Finding, 3)
		c.Height += 4
	}
	var keys []key
	for _, harm := range harms {
		keys = append(keys, swatch(harm.meaning, harm.fill))
	}
	c.legend(c.left(), keys)
	blocks := max((len(g.Columns)+mostAcross-1)/mostAcross, 1)
	across := (len(g.Columns) + blocks - 1) / blocks
	for first := 0; first < len(g.Columns); first += across {
		c.Height += 10
		c.block(g, first, min(first+across, len(g.Columns)), (c.right()-c.left()-leftGutter)/float64(across))
	}
	c.Height += 6
	for _, text := range g.Footnotes {
		c.paragraph(note, text, 6)
	}
	return c.finish(g.Heading)
}

// block draws the columns from first up to last.
func (c column) block(g *Grid, first, last int, width float64) {
	const padding = 5
	heads := make([]Cell, len(g.Columns))
	for i, title := range g.Columns {
		heads[i].Text = title
	}
	for i, row := range slices.Concat([]GridRow{{g.Corner, heads}}, g.Rows) {
		style := body
		style.Bold = i == 0
		title := c.Wrap(style, row.Title, leftGutter-padding, 4)
		texts, lines := make([][]string, last-first), len(title)
		for j, cell := range row.Cells[first:last] {
			texts[j] = c.Wrap(style, cell.Text, width-2*padding-2, 12)
			lines = max(lines, len(texts[j]))
		}
		box := sheet.Box{
			X: c.left() + leftGutter, Y: c.Height, W: width - 2, H: float64(lines)*style.Leading() + 2*padding,
		}
		c.Lines(style, sheet.Point{X: c.left(), Y: box.Y + padding}, sheet.Left, title)
		for j, cell := range row.Cells[first:last] {
			if i > 0 {
				c.Fill(harms[cell.Harm].fill, box)
				c.Outline(rule, box)
				style.Color = harms[cell.Harm].pen
			}
			c.Lines(style, sheet.Point{X: box.X + padding, Y: box.Y + padding}, sheet.Left, texts[j])
			box.X += width
		}
		c.Height = box.Bottom() + 2
	}
}
