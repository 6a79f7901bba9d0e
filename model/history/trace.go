package history

import "fmt"

// Note is a line of the trace: something that was decided or seen, and changed
// no table.
type Note struct {
	Entry
	Text string
}

// Notef adds a note. Callers check Tracing first, so that a run without a trace
// does not pay for the arguments.
func (h *History) Notef(pool int, format string, args ...any) {
	// It shares the latest row's Seq, so that tracing leaves the digest alone.
	entry := Entry{At: h.engine.Now(), Seq: h.seq, Pool: pool}
	h.keepLine(rowBytes)
	h.Notes = append(h.Notes, Note{entry, fmt.Sprintf(format, args...)})
}
