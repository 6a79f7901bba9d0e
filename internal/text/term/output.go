package term

import (
	"errors"
	"io"
	"os"
	"syscall"

	xterm "golang.org/x/term"
)

// Output is a writer that keeps its first error, so that those who print to it
// need not check each line.
type Output struct {
	w   io.Writer
	err error
}

// NewOutput returns an Output that writes to w.
func NewOutput(w io.Writer) *Output { return &Output{w: w} }

// Write never fails. After an error it drops what it is given.
func (o *Output) Write(p []byte) (int, error) {
	if o.err == nil {
		_, o.err = o.w.Write(p)
	}
	return len(p), nil
}

// Err returns the first error. A closed pipe is none: its reader has seen enough.
func (o *Output) Err() error {
	if errors.Is(o.err, syscall.EPIPE) {
		return nil
	}
	return o.err
}

// IsTerminal reports whether w is a terminal that understands escape codes.
func IsTerminal(w io.Writer) bool {
	if o, ok := w.(*Output); ok {
		w = o.w
	}
	f, ok := w.(*os.File)
	return ok && xterm.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// Palette colours text. Its zero value leaves it plain.
type Palette struct{ on bool }

// PaletteFor returns a palette that has colours if w is a terminal and NO_COLOR is not set.
func PaletteFor(w io.Writer) Palette {
	return Palette{on: IsTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// Bad marks harm.
func (p Palette) Bad(text string) string { return p.paint("1;31", text) }

// Good marks a pass.
func (p Palette) Good(text string) string { return p.paint("32", text) }

// Doubt marks a result that proves less than it seems to.
func (p Palette) Doubt(text string) string { return p.paint("33", text) }

// Bold marks a heading.
func (p Palette) Bold(text string) string { return p.paint("1", text) }

func (p Palette) paint(code, text string) string {
	if !p.on {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
