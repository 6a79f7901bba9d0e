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
type scales struct{ lo, hi, pending, rows int }

func (g Gallery) scales(tiles ...Tile) scales {
	var s scales
	for _, t := range g.Tiles {
		s.rows = max(s.rows, len(t.Rows))
	}
	for _, t := range tiles {
		lo, hi := t.extent(t.upper()...)
		_, pending := t.extent(Pending)
		s.lo, s.hi, s.pending = min(s.lo, lo), max(s.hi, t.Bounds.include(hi)), max(s.pending, pending)
	}
	return s
}

// span returns the time that the tiles show. Other runs are shown whole, as their trouble may come at another time.
func (g Gallery) span(window Span) Span {
	if !g.Shared {
		return window
	}
	whole := Span{Until: 1}
	for _, t := range g.Tiles {
		whole.Until = max(whole.Until, t.End)
	}
	return whole
}

func (t Tile) upper() []Series {
	return slices.DeleteFunc(slices.Clone(t.Series), func(s Series) bool { return s == Pending })
}

func (c column) gallery(g Gallery, v *view) {
	c.section(g.Title)
	c.paragraph(small, "Each shows "+g.Upper+", drawn as above, with pending pods beneath them.", 2)
	across := pick(len(g.Tiles) <= 4, max(len(g.Tiles), 2), 3)
	across = pick(c.narrow(), 2, across)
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
			whole := frame{sheet: c.Sheet, Box: box, span: g.span(v.Window)}
			c.Height = c.tile(t, whole, g.scales(pick(g.Shared, g.Tiles, []Tile{t})...)).timeAxis(v.clock())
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
	return c.Lines(body.In(harms[t.Harm].ink), sheet.Point{X: in.X, Y: in.Y}, sheet.Left,
		c.Wrap(body, t.Caption, in.W, 6))
}

// tile draws from the top of a frame, and returns the frame that it filled.
func (c column) tile(t Tile, whole frame, s scales) frame {
	const gap = 12
	whole.H = tileHeight + gap + pendingHeight
	c.Fill(faultShade, whole.boxes(t.Shade)...)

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
	return whole
}
