package history

import (
	"slices"
	"time"
)

// Ref names a row of one table of a history. Its zero value names nothing.
type Ref struct {
	Table Table
	Index int32
}

// Table is one of the tables that a Ref can point into.
type Table uint8

// The tables.
const (
	None Table = iota
	Faults
	Inputs
	Decisions
	Calls
	BadReads
	Sizes
	Mishaps
	Removals
	Backoffs
	Exits
	Spans
	Waits
)

// Row names the i-th row of the table.
func (t Table) Row(i int) Ref { return Ref{t, int32(i)} }

// FaultRef names the scenario's i-th fault.
func FaultRef(i int) Ref { return Ref{Faults, int32(i)} }

// Entry opens each row. Whoever adds the row sets Pool and Cause.
type Entry struct {
	At time.Duration
	// Seq orders the rows of all tables.
	Seq   int32
	Pool  int
	Cause Ref
}

// Because returns the Entry of a new row.
func Because(pool int, cause Ref) Entry { return Entry{Pool: pool, Cause: cause} }

func (h *History) stamp(e *Entry) {
	h.seq++
	e.At, e.Seq = h.engine.Now(), h.seq
}

func add[T any](h *History, table Table, rows *[]T, row T) Ref {
	h.keepLine(rowBytes)
	*rows = append(roomy(*rows), row)
	return Ref{table, int32(len(*rows) - 1)}
}

// roomy makes room for a row. Left to append, a long table would be copied four times over.
func roomy[T any](rows []T) []T {
	if n := len(rows); n == cap(rows) {
		return slices.Grow(rows, max(n, 8))
	}
	return rows
}

// Len returns the number of rows in a table.
func (h *History) Len(table Table) int {
	return [...]int{
		Faults: len(h.Faults), Inputs: len(h.Inputs), Decisions: len(h.Decisions), Calls: len(h.Calls),
		BadReads: len(h.BadReads), Sizes: len(h.Sizes), Mishaps: len(h.Mishaps), Removals: len(h.Removals),
		Backoffs: len(h.Backoffs), Exits: len(h.Exits), Spans: len(h.Spans), Waits: len(h.Waits),
	}[table]
}

// Entry returns the opening of the row that ref names. A fault has one too: its
// start, its pool and no cause.
func (h *History) Entry(ref Ref) Entry {
	switch i := ref.Index; ref.Table {
	case Faults:
		return Entry{At: h.Faults[i].From, Pool: h.Faults[i].Pool}
	case Inputs:
		return h.Inputs[i].Entry
	case Decisions:
		return h.Decisions[i].Entry
	case Calls:
		return h.Calls[i].Entry
	case BadReads:
		return h.BadReads[i].Entry
	case Sizes:
		return h.Sizes[i].Entry
	case Mishaps:
		return h.Mishaps[i].Entry
	case Removals:
		return h.Removals[i].Entry
	case Backoffs:
		return h.Backoffs[i].Entry
	case Exits:
		return h.Exits[i].Entry
	case Spans:
		return h.Spans[i].Entry
	case Waits:
		return h.Waits[i].Entry
	default:
		return Entry{Pool: NoPool}
	}
}
