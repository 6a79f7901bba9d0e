package sheet

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var fonts = font.NewCache(liberation.Collection())

// Style is how text looks.
type Style struct {
	Size  float64
	Bold  bool
	Color color.Color
}

// Leading returns the height of one line.
func (st Style) Leading() float64 { return 1.25 * st.Size }

// In returns the style in another colour.
func (st Style) In(clr color.Color) Style {
	st.Color = clr
	return st
}

func (st Style) face() font.Face {
	f := font.Font{Typeface: "Liberation", Variant: "Sans"}
	if st.Bold {
		f.Weight = xfont.WeightBold
	}
	return fonts.Lookup(f, vg.Length(st.Size))
}

// Label is a line of text in its place.
type Label struct {
	Box
	Text string
}

// Align is the share of a line's width that lies to the left of its x.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Center Align = 0.5
	Right  Align = 1
)

// Measure returns the box that a line would take, with its top at y.
func (s *Sheet) Measure(st Style, at Point, align Align, line string) Box {
	w := s.TextWidth(st, line)
	return Box{at.X - w*float64(align), at.Y, w, st.Leading()}
}

// Text writes one line, with its top at y.
func (s *Sheet) Text(st Style, at Point, align Align, line string) Box {
	box := s.Measure(st, at, align, line)
	line = s.printable(line)
	if line == "" {
		return box
	}
	s.Labels = append(s.Labels, Label{box, line})
	start := Point{box.X, box.Y + 0.96*st.Size}
	if s.format != PNG {
		s.texts = append(s.texts, newSVGText(st, Point{at.X, start.Y}, align, line))
		return box
	}
	s.add(func(c draw.Canvas) {
		c.SetColor(st.Color)
		pen := start
		// The rasterizer does not scale kerning to the size, and would run small letters together.
		for _, r := range line {
			c.FillString(st.face(), pen.vg(), string(r))
			pen.X += s.advance(st, r)
		}
	})
	return box
}

// Lines writes lines below each other, and returns the y below the last.
func (s *Sheet) Lines(st Style, at Point, align Align, lines []string) float64 {
	for _, line := range lines {
		at.Y = s.Text(st, at, align, line).Bottom()
	}
	return at.Y
}

// TextWidth returns the width of the widest line.
func (s *Sheet) TextWidth(st Style, lines ...string) float64 {
	var widest float64
	for _, line := range lines {
		var w float64
		for _, r := range s.printable(line) {
			w += s.advance(st, r)
		}
		widest = max(widest, w)
	}
	return widest
}

// Wrap breaks text into at most so many lines of the given width.
func (s *Sheet) Wrap(st Style, text string, width float64, most int) []string {
	var lines []string
	for rest := []rune(s.printable(text)); len(rest) > 0; {
		n := max(s.fitting(st, rest, width), 1)
		if n == len(rest) || len(lines) == most-1 {
			return append(lines, s.Fit(st, string(rest), width))
		}
		n = breakAt(rest, n)
		lines = append(lines, strings.TrimSpace(string(rest[:n])))
		if rest = rest[n:]; rest[0] == ' ' {
			rest = rest[1:]
		}
	}
	return lines
}

// breakAt returns where to end a line that has room for n runes.
func breakAt(text []rune, n int) int {
	for _, separators := range []string{" ", "-/.,="} {
		for i := n; i > n/3; i-- {
			if text[i] == ' ' || strings.ContainsRune(separators, text[i-1]) {
				return i
			}
		}
	}
	for i := n; i > n/3; i-- {
		if unicode.IsUpper(text[i]) && unicode.IsLower(text[i-1]) { // within a name in camel case
			return i
		}
	}
	return n
}

// Fit returns text as one line of the given width. What it leaves out is the
// middle, as generated names tend to differ only at their ends.
func (s *Sheet) Fit(st Style, text string, width float64) string {
	runes := []rune(s.printable(text))
	if s.fitting(st, runes, width) == len(runes) {
		return string(runes)
	}
	width -= s.advance(st, '…')
	head := string(runes[:s.fitting(st, runes, width*0.6)])
	slices.Reverse(runes)
	tail := runes[:s.fitting(st, runes, width*0.4)]
	slices.Reverse(tail)
	return head + "…" + string(tail)
}

// fitting returns how many of the first runes fit in the width.
func (s *Sheet) fitting(st Style, runes []rune, width float64) int {
	for i, r := range runes {
		if width -= s.advance(st, r); width < -0.01 {
			return i
		}
	}
	return len(runes)
}

type glyph struct {
	r    rune
	bold bool
}

// advance leaves kerning out, which only ever narrows a line.
func (s *Sheet) advance(st Style, r rune) float64 {
	em, ok := s.advances[glyph{r, st.Bold}]
	if !ok {
		face := Style{Size: 1, Bold: st.Bold}.face()
		switch {
		case inFont(r):
			em = float64(face.Width(string(r))) * s.allowance(st)
		case unicode.IsLetter(r): // the viewer brings a font: allow for a full-width letter
			em = 1.05
		default: // or an emoji
			em = 1.4
		}
		s.advances[glyph{r, st.Bold}] = em
	}
	return em * st.Size
}

// allowance is how much wider than ours a viewer's font may be. DejaVu Sans, the
// fallback on most of Linux, is about that.
func (s *Sheet) allowance(st Style) float64 {
	switch {
	case s.format == PNG:
		return 1
	case st.Bold:
		return 1.2
	}
	return 1.14
}

func inFont(r rune) bool {
	if r < unicode.MaxASCII {
		return true
	}
	index, err := Style{}.face().Face.GlyphIndex(nil, r)
	return err == nil && index != 0
}

// printable returns text on one line, and spells out what the format cannot show:
// XML has no control characters, and a PNG only the letters of the built-in font.
func (s *Sheet) printable(text string) string {
	var b strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if unicode.IsPrint(r) && (s.format != PNG || inFont(r)) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "‹U+%04X›", r)
		}
	}
	return b.String()
}
