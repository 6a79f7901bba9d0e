package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/term"
)

const clearLine = "\r\x1b[K"

// showProgress keeps a line up to date on w, if that is a terminal, until end is called.
func showProgress(w io.Writer, line func(spent time.Duration) string) (end func()) {
	if !term.IsTerminal(w) {
		return func() {}
	}
	done := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		start, ticks := time.Now(), time.Tick(100*time.Millisecond)
		for {
			select {
			case <-ticks:
				fmt.Fprint(w, clearLine, line(time.Since(start)))
			case <-done:
				fmt.Fprint(w, clearLine)
				return
			}
		}
	})
	return func() { close(done); wg.Wait() }
}

func bar(done, total int64, unit string) string {
	const width = 30
	full := int(width * done / max(total, done, 1))
	return fmt.Sprintf("[%s%s] %d of %d %s",
		strings.Repeat("=", full), strings.Repeat(" ", width-full), done, total, unit)
}
