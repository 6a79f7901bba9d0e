package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// How many rows the table has before it folds calls that are only of one kind.
const (
	mostRowsOfStep  = 20
	mostUncitedRows = 300
)

// group is calls that share a row.
type group struct {
	// row has the cells of the first, from "call" on.
	row
	refs []history.Ref
	// steps are those that cite them.
	steps []*step
	// loose says that they differ in their pool or their details.
	loose bool
}

// callTable lists the writes to Azure and the reads that went wrong, and links the steps to
// their rows. It folds many calls into one row, and leaves none out.
func (r replayed) callTable(stories []story) table {
	h := r.History
	reads := h.Reads.ListScaleSets + h.Reads.GetScaleSet + h.Reads.ListVMs + h.Reads.Polls
	t := table{
		Title: "Calls to Azure", Example: "failed, or setCapacity",
		Note: fmt.Sprintf("There were %s and %s. Of the reads, only those that went wrong are listed: %d.",
			prose.Count(len(h.Calls), "write"), prose.Count(reads, "read"), len(h.BadReads)),
		Columns: []column{
			{Title: "time"}, {Title: "pool"}, {Title: "call", Word: true}, {Title: "outcome", Word: true},
			{Title: "believed size", Word: true, Labelled: true}, {Title: "detail"},
		},
	}
	cited := map[history.Ref][]*step{}
	for _, story := range stories {
		for _, s := range story.Steps {
			for _, ref := range s.calls {
				cited[ref] = append(cited[ref], s)
			}
		}
	}
	groups := r.foldKinds(r.foldRepeats(cited))
	for i, g := range groups {
		row := r.rowOf(g)
		if len(g.steps) > 0 {
			row.ID, row.Steps = fmt.Sprint("call-", i+1), g.stepIDs()
		}
		for _, s := range g.steps {
			s.Row, s.Calls = cmp.Or(s.Row, row.ID), prose.Count(len(s.calls), "call")
		}
		if t.Rows = append(t.Rows, row); g.loose {
			t.Cut = "Some rows fold many calls of one kind; --trace lists each."
		}
	}
	return t
}

// foldRepeats folds each call that is the same as the last one of its kind in its pool, or that
// soon follows it and differs only in its VMs.
func (r replayed) foldRepeats(cited map[history.Ref][]*step) (groups []*group) {
	h := r.History
	var refs []history.Ref
	for _, table := range []history.Table{history.Calls, history.BadReads} {
		for i := range h.Len(table) {
			refs = append(refs, table.Row(i))
		}
	}
	slices.SortFunc(refs, func(a, b history.Ref) int { return cmp.Compare(h.Entry(a).Seq, h.Entry(b).Seq) })

	type stream struct {
		pool int
		api  string
	}
	last := map[stream]*group{}
	for _, ref := range refs {
		next := &group{refs: []history.Ref{ref}, steps: cited[ref]}
		if ref.Table == history.Calls {
			next.row = writeRow(h, &h.Calls[ref.Index])
		} else {
			next.row = readRow(&h.BadReads[ref.Index])
		}
		key := stream{h.Entry(ref).Pool, next.Cells[0]}
		if g := last[key]; g != nil && slices.Equal(g.steps, next.steps) && g.isRepeatedBy(h, next) {
			g.refs = append(g.refs, ref)
		} else {
			last[key], groups = next, append(groups, next)
		}
	}
	return groups
}

func (g *group) isRepeatedBy(h *history.History, next *group) bool {
	const soon = 2 * time.Minute
	if slices.Equal(g.Cells, next.Cells) {
		return true
	}
	a, b := h.Call(g.refs[len(g.refs)-1]), h.Call(next.refs[0])
	return a != nil && a.API != history.SetCapacity && b.At-a.At <= soon &&
		a.By == b.By && a.Outcome == b.Outcome && a.Code == b.Code
}

// foldKinds keeps the rows nearest to the incident: some for each step, and some that no step cites.
// It folds the rest by their call, outcome and steps, before the incident and after it.
func (r replayed) foldKinds(groups []*group) (folded []*group) {
	var middle time.Duration
	if r.incident != nil {
		middle = r.incident.From + r.incident.Length()/2
	}
	at := func(g *group) time.Duration { return r.History.Entry(g.refs[0]).At }
	nearest := func(a, b *group) int { return cmp.Compare((at(a) - middle).Abs(), (at(b) - middle).Abs()) }
	kept, rows := map[*group]bool{}, map[string]int{}
	for _, g := range slices.SortedStableFunc(slices.Values(groups), nearest) {
		steps := g.stepIDs()
		rows[steps]++
		kept[g] = rows[steps] <= mostRowsOfStep || steps == "" && rows[steps] <= mostUncitedRows
	}
	type kind struct {
		api, outcome, steps string
		bad, before         bool
	}
	first := map[kind]*group{}
	for _, g := range groups {
		key := kind{g.Cells[0], g.Cells[1], g.stepIDs(), g.Bad, at(g) < middle}
		switch into := first[key]; {
		case kept[g]:
			folded = append(folded, g)
		case into == nil:
			first[key], folded = g, append(folded, g)
		default:
			into.refs, into.loose = append(into.refs, g.refs...), true
		}
	}
	return folded
}

func (g *group) stepIDs() string {
	ids := make([]string, len(g.steps))
	for i, s := range g.steps {
		ids[i] = s.ID
	}
	return strings.Join(ids, " ")
}

func (r replayed) rowOf(g *group) row {
	h := r.History
	first := h.Entry(g.refs[0])
	span, pool := explain.Step{At: first.At, Pool: first.Pool}, "all"
	if first.Pool != history.NoPool {
		pool = h.Pools[first.Pool].Name
	}
	for _, ref := range g.refs {
		if span.Until = max(span.Until, h.Entry(ref).At); h.Entry(ref).Pool != first.Pool {
			span.Pool, pool = history.NoPool, "several"
		}
	}
	api, outcome, detail := g.Cells[0], g.Cells[1], g.Cells[2]
	if c := h.Call(g.refs[0]); c != nil && len(c.IDs) > 0 && !g.loose {
		all := *c
		all.IDs = nil
		for _, ref := range g.refs {
			all.IDs = append(all.IDs, h.Call(ref).IDs...)
		}
		slices.Sort(all.IDs)
		all.IDs = slices.Compact(all.IDs)
		detail = writeRow(h, &all).Cells[2]
	}
	believed := slices.Compact([]string{believedAt(h, g.refs[0]), believedAt(h, g.refs[len(g.refs)-1])})
	if len(g.refs) > 1 {
		api += fmt.Sprint(" ×", len(g.refs))
	}
	if g.loose {
		believed, detail = nil, "the first of them: "+detail
	}
	believed = slices.DeleteFunc(believed, func(size string) bool { return size == "" })
	return row{Bad: g.Bad, Moment: momentOf(span), Cells: []string{
		r.clock.Span(span.At, span.Until), pool, api, outcome, strings.Join(believed, " → "), detail,
	}}
}

// believedAt returns the size that the autoscaler held when it sent a write, if it held one.
func believedAt(h *history.History, ref history.Ref) string {
	c := h.Call(ref)
	if c == nil || c.By != history.Autoscaler || c.Size.Table != history.Sizes {
		return ""
	}
	if size := &h.Sizes[c.Size.Index]; size.Reason != history.SizeForgotten {
		return fmt.Sprint(size.To)
	}
	return ""
}

func readRow(read *history.BadRead) row {
	outcome := "failed"
	if read.Lied {
		outcome = "wrong answer"
	}
	return row{Bad: true, Cells: []string{read.API.String(), outcome, read.Code}}
}

func writeRow(h *history.History, c *history.Call) row {
	var details []string
	if c.By != history.Autoscaler {
		details = append(details, "not the autoscaler's")
	}
	shrinks := c.API == history.SetCapacity && c.Removes > 0
	if c.API == history.SetCapacity {
		details = append(details, fmt.Sprintf("capacity %d → %d", c.CapacityBefore, c.Capacity))
	} else {
		ids := make([]string, len(c.IDs))
		for i, id := range c.IDs {
			ids[i] = fmt.Sprint("#", id)
		}
		details = append(details, "VM "+prose.List(ids, 12))
	}
	if c.Creates > 0 {
		details = append(details, "begins to create "+prose.Count(c.Creates, "VM"))
	}
	if shrinks {
		details = append(details, "begins to remove "+prose.Count(c.Removes, "VM"))
	}
	if c.Code != "" {
		details = append(details, c.Code)
	}
	if c.Ends > h.End && (c.Outcome == history.Succeeded || c.Outcome == history.Failed) {
		details = append(details, "it would end after the run does")
	}
	cells := []string{c.API.String(), c.Outcome.String(), strings.Join(details, "; ")}
	return row{Bad: shrinks || c.Outcome != history.Succeeded, Cells: cells}
}
