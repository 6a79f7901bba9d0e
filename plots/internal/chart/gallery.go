package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// The parts of a tile.
const (
	tileGap       = 18
	tileGutter    = 30
	tileHeight    = 72
	pendingHeight = 26
)

// scales are the ranges of a tile's two frames, and how dense the densest tile is.
type scales struct{ end, lo, hi, pending, rows int }

func (g Gallery) scales(tiles ...Tile) scales {
	s := scales{end: 1}
	for _, t := range g.Tiles {
		s.end, s.rows = max(s.end, t.End), max(s.rows, len(t.Rows))
	}
	for _, t := range tiles {
		lo, hi := t.extent(t.upper()...)
		_, pending := t.extent(Pending)
		s.lo, s.hi, s.pending = min(s.lo, lo), max(s.hi, t.Bounds.include(hi)), max(s.pending, pending)
	}
	return s
}

func (t Tile) upper() []Series {
	return slices.DeleteFunc(slices.Clone(t.Series), func(s Series) bool { return s == Pending })
}

func (c column) gallery(g Gallery) {
	c.section(g.Title)
	c.paragraph(small, "Each shows "+g.Upper+", drawn as above, with pending pods beneath them. Time is in minutes.", 1)
	across := pick(len(g.Tiles) <= 4, max(len(g.Tiles), 2), 3)
	width := (c.right() - c.left() + tileGap) / float64(across)
	for row := range slices.Chunk(g.Tiles, across) {
		// The verdicts start on one line, however long the titles are.
		c.Height += 8
		for _, write := range []func(Tile, sheet.Box) float64{c.tileTitle, c.tileCaption} {
			top := c.Height
			for i, t := range row {
				c.Height = max(c.Height, write(t, sheet.Box{X: c.left() + float64(i)*width, Y: top, W: width - tileGap}))
			}
		}
		top := c.Height + 6
		for i, t := range row {
			box := sheet.Box{X: c.left() + float64(i)*width + tileGutter, Y: top, W: width - tileGap - tileGutter - 6}
			c.Height = c.tile(t, box, g.scales(pick(g.Shared, g.Tiles, []Tile{t})...))
		}
	}
}

// tileTitle writes from the top of a box, and returns the y below the words.
func (c column) tileTitle(t Tile, in sheet.Box) float64 {
	title := body
	title.Bold = true
	y := c.Lines(title, sheet.Point{X: in.X, Y: in.Y}, sheet.Left, c.Wrap(title, t.Title, in.W, 2))
	return c.Lines(small, sheet.Point{X: in.X, Y: y}, sheet.Left, c.Wrap(small, t.About, in.W, 5))
}

func (c column) tileCaption(t Tile, in sheet.Box) float64 {
	return c.Lines(body.In(harms[t.Harm].ink), sheet.Point{X: in.X, Y: in.Y}, sheet.Left, c.Wrap(body, t.Caption, in.W, 6))
}

// tile draws from the top of a box, and returns the y below the time axis.
func (c column) tile(t Tile, in sheet.Box, s scales) float64 {
	const gap = 12
	whole := frame{sheet: c.Sheet, Box: in, end: s.end}
	whole.H = tileHeight + gap + pendingHeight
	c.Fill(faultShade, whole.boxes(t.Shade)...)
	if t.Subject != "" {
		c.AddArea(sheet.Area{Box: whole.Box, End: s.end, Subject: t.Subject})
	}

	size, pending := whole, whole
	size.H = tileHeight
	pending.Y, pending.H = size.Bottom()+gap, pendingHeight
	size, pending = size.scaled(s.lo, s.hi), pending.scaled(0, s.pending)
	size.valueAxis()
	size.bounds(t.Bounds)
	weight := pick[vg.Length](s.rows > 150, 0.45, 0.7)
	size.dips(t.Panel, weight)
	size.curves(t.Steps, t.upper(), t.End, weight)
	pending.valueAxis()
	pending.curves(t.Steps, []Series{Pending}, t.End, weight)
	for _, m := range t.Marks {
		target(c.Sheet, pick(m.On == Pending, pending, size).spot(t.Steps, m), 0.7)
	}
	return whole.timeAxis()
}
