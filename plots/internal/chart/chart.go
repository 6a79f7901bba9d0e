// Package chart holds what a picture shows as plain data, and lays it out on a
// sheet. It knows nothing of histories or verdicts. Times are whole seconds and
// values are integers, so the data are the same on every machine.
package chart

import "github.com/azscalesim/azscalesim/plots/internal/sheet"

// Heading opens each picture.
type Heading struct {
	Title string `json:"title"`
	// Conditions stand in the corner: the release and the seed.
	Conditions string `json:"conditions"`
	// Finding is the one sentence to take away.
	Finding string `json:"finding"`
	Harm    Harm   `json:"harm"`
	// About stands below the finding, and must agree with it.
	About string `json:"about,omitempty"`
	// Foot closes the picture.
	Foot string `json:"foot,omitempty"`
}

// Harm grades an outcome.
type Harm uint8

// The grades, from best to worst.
const (
	Harmless Harm = iota
	Untested      // nothing broke, but the run proves little
	Harmed        // there was harm, though no invariant broke
	Broken        // an invariant broke
	Lost          // and the autoscaler removed VMs that ran pods
)

// The page.
const (
	pageWidth  = 720
	phoneWidth = 350
	margin     = 14
)

// column is a strip of a sheet that one picture fills from the top down.
type column struct {
	*sheet.Sheet
	x, width float64
	// inPage leaves out what the page around the picture says.
	inPage bool
}

func newPage(format sheet.Format) column {
	s := sheet.New(format, pick[float64](format == sheet.Phone, phoneWidth, pageWidth))
	s.Height = margin
	return column{Sheet: s, width: s.Width, inPage: format == sheet.Page || format == sheet.Phone}
}

func (c column) left() float64  { return c.x + margin }
func (c column) right() float64 { return c.x + c.width - margin }
func (c column) narrow() bool   { return c.width < pageWidth }

// paragraph writes text across the column, in at most so many lines.
func (c column) paragraph(st sheet.Style, text string, lines int) {
	c.Height = c.Lines(st, sheet.Point{X: c.left(), Y: c.Height}, sheet.Left,
		c.Wrap(st, text, c.right()-c.left(), lines))
}

func (c column) heading(h Heading) {
	if c.inPage {
		return
	}
	corner := c.Text(note, sheet.Point{X: c.right(), Y: c.Height + 1}, sheet.Right, c.Fit(note, h.Conditions, 400))
	c.Height = c.Lines(strong, sheet.Point{X: c.left(), Y: c.Height}, sheet.Left,
		c.Wrap(strong, h.Title, corner.X-c.left()-12, 2))
	c.Height = max(c.Height, corner.Bottom()) + 2
	c.paragraph(headline.In(harms[h.Harm].ink), h.Finding, 3)
	c.Height += 2
	c.paragraph(note, h.About, 5)
	c.Height += 8
}

// finish closes the picture.
func (c column) finish(h Heading) *sheet.Sheet {
	if h.Foot != "" && !c.inPage {
		c.Height += 8
		c.paragraph(small, h.Foot, 5)
	}
	c.Height += margin
	return c.Sheet
}

// section opens a further part of the picture.
func (c column) section(title string) {
	c.Height += 10
	c.Line(rule, sheet.Point{X: c.left(), Y: c.Height}, sheet.Point{X: c.right(), Y: c.Height})
	c.Height += 8
	c.paragraph(strong, title, 3)
	c.Height += 4
}

// key is an entry of a legend.
type key struct {
	text   string
	sample func(s *sheet.Sheet, in sheet.Box)
}

// legend writes keys in rows that start at x.
func (c column) legend(x float64, keys []key) {
	if len(keys) == 0 {
		return
	}
	const sampleWidth, gap = 16, 12
	x = pick(c.narrow(), c.left(), x)
	at := x
	for _, k := range keys {
		if at > x && at+sampleWidth+4+c.TextWidth(body, k.text) > c.right() {
			at = x
			c.Height += body.Leading() + 1
		}
		k.sample(c.Sheet, sheet.Box{X: at, Y: c.Height + 2, W: sampleWidth, H: body.Leading() - 4})
		at = c.Text(body, sheet.Point{X: at + sampleWidth + 4, Y: c.Height}, sheet.Left, k.text).Right() + gap
	}
	c.Height += body.Leading()
}

func middle(b sheet.Box) sheet.Point { return sheet.Point{X: b.X + b.W/2, Y: b.Y + b.H/2} }
