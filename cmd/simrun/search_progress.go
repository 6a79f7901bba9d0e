package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/azscalesim/azscalesim/internal/explore/search"
	"github.com/azscalesim/azscalesim/internal/text/term"
)

const clearLine = "\r\x1b[K"

// showProgress draws a bar on w, if that is a terminal, until end is called.
func showProgress(w io.Writer, x *search.Search) (end func()) {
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
				fmt.Fprint(w, clearLine, progressLine(x.Done.Load(), x.Parts.Load(), time.Since(start)))
			case <-done:
				fmt.Fprint(w, clearLine)
				return
			}
		}
	})
	return func() { close(done); wg.Wait() }
}

func progressLine(done, total int64, spent time.Duration) string {
	const width = 30
	if total == 0 {
		return "starting"
	}
	if done >= total {
		return "shrinking what was found"
	}
	full := int(width * done / total)
	line := fmt.Sprintf("[%s%s] %d%%", strings.Repeat("=", full), strings.Repeat(" ", width-full), 100*done/total)
	if done > 0 {
		left := spent / time.Duration(done) * time.Duration(total-done)
		line += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	return line
}
