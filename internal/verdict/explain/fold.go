package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// fold groups the rows that are told in one step: neighbours of one kind, and all
// of a kind that comes up three times or more. So a cycle is told once.
func (c *Chain) fold() [][]history.Ref {
	rows := slices.SortedFunc(maps.Keys(c.rows), func(a, b history.Ref) int {
		return cmp.Or(cmp.Compare(c.h.Since(a), c.h.Since(b)), cmp.Compare(c.h.Entry(a).Seq, c.h.Entry(b).Seq))
	})
	rows = slices.DeleteFunc(rows, c.toldElsewhere)
	count := map[kind]int{}
	for _, r := range rows {
		count[c.kindOf(r)]++
	}
	var groups [][]history.Ref
	latest := map[kind]int{}
	for _, r := range rows {
		k := c.kindOf(r)
		if i, ok := latest[k]; ok && (count[k] >= 3 || i == len(groups)-1) {
			groups[i] = append(groups[i], r)
		} else {
			latest[k], groups = len(groups), append(groups, []history.Ref{r})
		}
	}
	for i, group := range groups {
		groups[i] = c.complete(group)
	}
	return groups
}

// complete adds the rows of the group's kind that lie between its own, so that what
// a step counts is all that happened in its time.
func (c *Chain) complete(group []history.Ref) []history.Ref {
	if len(group) == 1 {
		return group
	}
	byIndex := func(a, b history.Ref) int { return cmp.Compare(a.Index, b.Index) }
	all := c.rowsLike(group[0])
	first, _ := slices.BinarySearchFunc(all, slices.MinFunc(group, byIndex), byIndex)
	last, _ := slices.BinarySearchFunc(all, slices.MaxFunc(group, byIndex), byIndex)
	// Rows that follow each other within a second are one burst, and are told whole.
	burst := func(i int) bool {
		return all[i+1].Index == all[i].Index+1 &&
			tick.Floor(c.h.Entry(all[i]).At) == tick.Floor(c.h.Entry(all[i+1]).At)
	}
	for first > 0 && burst(first-1) {
		first--
	}
	for last+1 < len(all) && burst(last) {
		last++
	}
	return slices.DeleteFunc(slices.Clone(all[first:last+1]), c.toldElsewhere)
}

// rowsLike returns all the history's rows of this one's kind.
func (e *Explainer) rowsLike(row history.Ref) []history.Ref {
	if e.rowsOf[row.Table] == nil {
		byKind := map[kind][]history.Ref{}
		for i := range e.h.Len(row.Table) {
			k := e.kindOf(row.Table.Row(i))
			byKind[k] = append(byKind[k], row.Table.Row(i))
		}
		e.rowsOf[row.Table] = byKind
	}
	return e.rowsOf[row.Table][e.kindOf(row)]
}

// elsewhere says, after a group that counts something, how much more of it the run had than the chain tells.
func (c *Chain) elsewhere(groups [][]history.Ref, i int) string {
	first := groups[i][0]
	size, noun, format := func(history.Ref) int { return 1 }, "", ". The whole run had %s, the last at %s"
	switch repeats := len(groups[i]) > 1; {
	case first.Table == history.Removals && c.h.Removals[first.Index].Busy > 0:
		size, noun = func(r history.Ref) int { return c.h.Removals[r.Index].Busy }, "busy VM"
		format = ". The whole run lost %s in that way, the last at %s"
	case first.Table == history.Exits:
		noun = "such exit"
	case repeats && (first.Table == history.Calls || first.Table == history.BadReads):
		noun = "such call"
	case repeats && first.Table == history.Backoffs:
		noun = "such backoff"
	default:
		return ""
	}
	told, total, all := 0, 0, c.rowsLike(first)
	for k, group := range groups {
		if c.kindOf(group[0]) != c.kindOf(first) {
			continue
		}
		if k > i {
			return "" // the last of them says it
		}
		told += len(group)
	}
	if told == len(all) {
		return ""
	}
	for _, r := range all {
		total += size(r)
	}
	return fmt.Sprintf(format, prose.Count(total, noun), prose.Clock(c.h.Entry(all[len(all)-1]).At))
}

// toldElsewhere reports whether the row is part of another's step, or says nothing new.
func (c *Chain) toldElsewhere(r history.Ref) bool {
	switch r.Table {
	case history.Decisions:
		return slices.ContainsFunc(c.callsOf[r], func(call history.Ref) bool { return c.rows[call] })
	case history.Sizes:
		s := &c.h.Sizes[r.Index]
		_, vms := c.h.AzureAt(s.Entry)
		trueRead := s.Reason == history.SizeRead && s.Cause.Table == history.None && s.To == vms
		return s.Cause.Table == history.Calls || trueRead
	case history.Spans:
		s := &c.h.Spans[r.Index]
		if s.Kind == history.Blind {
			return c.readsTell(s)
		}
		if s.Kind == history.LoopsFailing {
			return slices.ContainsFunc(c.spansOf[history.LoopCutShort], func(o history.Ref) bool { return c.rows[o] })
		}
		return s.Kind == history.Down && s.Until-s.At < time.Second
	case history.Inputs:
		kind := c.h.Inputs[r.Index].Kind
		return kind == history.Restart ||
			kind == history.OutsideWrite && len(c.callsOf[r]) > 0 && c.rows[c.callsOf[r][0]]
	default:
		return false
	}
}

// readsTell reports whether the chain has the bad reads of a span from its first on.
func (c *Chain) readsTell(s *history.Span) bool {
	reads := c.h.BadReads
	for i := sort.Search(len(reads), func(i int) bool { return reads[i].At >= s.At }); i < len(reads) &&
		reads[i].At == s.At; i++ {
		if c.rows[history.BadReads.Row(i)] {
			return true
		}
	}
	return false
}

// kind is what rows must have in common to be told as one.
type kind struct {
	table          history.Table
	pool           int
	variety, shade int
	name           string
}

func (e *Explainer) kindOf(r history.Ref) kind {
	h := e.h
	k := kind{table: r.Table, pool: h.Entry(r).Pool}
	switch i := r.Index; r.Table {
	case history.Inputs:
		in := &h.Inputs[i]
		k.variety = int(in.Kind)
		if in.Kind == history.Scale || in.Kind == history.Load {
			k.name, k.shade = h.Workloads[in.Workload].Name, cmp.Compare(in.To, in.From)
		}
	case history.Decisions:
		k.variety, k.name = int(h.Decisions[i].Kind), h.Decisions[i].Err
	case history.Calls:
		call := &h.Calls[i]
		k.name, k.variety, k.shade = call.API.String(), -1, 2*int(call.By)
		if d := h.Decision(call.Cause); d != nil {
			k.variety = int(d.Kind)
		}
		if h.Shrinks(call) {
			k.shade++
		}
	case history.BadReads:
		read := &h.BadReads[i]
		k.pool, k.variety, k.name = history.NoPool, int(read.API), e.fault(r)+read.Code // many pools' reads fail alike
	case history.Sizes:
		k.variety, k.shade = int(h.Sizes[i].Reason), int(h.Sizes[i].Cause.Table)
	case history.Mishaps:
		k.variety = int(h.Mishaps[i].Kind)
	case history.Removals:
		k.variety, k.shade = int(h.Removals[i].By), min(1, h.Removals[i].Busy)
		if h.Removals[i].Parked {
			k.name = "parked"
		}
	case history.Backoffs:
		k.variety = int(h.Backoffs[i].Reason)
	case history.Exits:
		k.variety = int(h.Exits[i].Reason)
	case history.Spans:
		k.variety, k.shade, k.name = int(h.Spans[i].Kind), int(h.Spans[i].Limit), h.Spans[i].Client
	case history.Waits:
		k.variety = h.Waits[i].Workload
	}
	return k
}
