package main

import (
	"fmt"
	"io"
	"runtime/debug"

	"github.com/azscalesim/azscalesim/internal/text/term"
)

// importProgress tells of a long log as it is read and replayed: on one line of a terminal,
// or else on a few lines.
type importProgress struct {
	w       io.Writer
	told    int64 // the bytes that had been read at the last line
	isLong  bool
	usualGC int
}

const megabyte = 1_000_000

func (p *importProgress) read(bytes int64) {
	const long, step = 10 * megabyte, 25 * megabyte
	if bytes < long {
		p.told = 0
		return
	}
	if !p.isLong { // what it keeps of the log stays, so the heap need not grow to twice that
		p.isLong, p.usualGC = true, debug.SetGCPercent(25)
	}
	if p.told == 0 || bytes-p.told >= step || term.IsTerminal(p.w) {
		p.told = bytes
		p.say("read %d MB of the log", bytes/megabyte)
	}
}

func (p *importProgress) replayed(done, most int) {
	if p.isLong && (term.IsTerminal(p.w) || done&(done-1) == 0) {
		p.say("replay %d of at most %d", done, most)
	}
}

func (p *importProgress) say(format string, args ...any) {
	if term.IsTerminal(p.w) {
		fmt.Fprintf(p.w, clearLine+format, args...)
	} else {
		fmt.Fprintf(p.w, format+"\n", args...)
	}
}

func (p *importProgress) end() {
	if !p.isLong {
		return
	}
	debug.SetGCPercent(p.usualGC)
	if p.isLong = false; term.IsTerminal(p.w) {
		fmt.Fprint(p.w, clearLine)
	}
}
