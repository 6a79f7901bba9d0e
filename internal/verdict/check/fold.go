package check

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// fold groups the rows that are told in one step: neighbours of one kind, and all
// of a kind that comes up three times or more. So a cycle is told once.
func (c *chain) fold() [][]history.Ref {
	rows := slices.SortedFunc(maps.Keys(c.rows), func(a, b history.Ref) int {
		return cmp.Or(cmp.Compare(startOf(c.h, a), startOf(c.h, b)), cmp.Compare(c.h.Entry(a).Seq, c.h.Entry(b).Seq))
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
	return groups
}

// toldElsewhere reports whether the row is part of another's step, or says nothing new.
func (c *chain) toldElsewhere(r history.Ref) bool {
	switch r.Table {
	case history.Decisions:
		return slices.ContainsFunc(c.callsOf[r], func(call history.Ref) bool { return c.rows[call] })
	case history.Sizes:
		s := &c.h.Sizes[r.Index]
		_, vms := azureAt(c.h, s.Entry)
		trueRead := s.Reason == history.SizeRead && s.Cause.Table == history.None && s.To == vms
		return s.Cause.Table == history.Calls || trueRead
	case history.Spans:
		s := &c.h.Spans[r.Index]
		if s.Kind == history.Blind {
			return c.readsTell(s)
		}
		return s.Kind == history.Down && s.Until-s.At < time.Second
	case history.Inputs:
		kind := c.h.Inputs[r.Index].Kind
		return kind == history.Restart || kind == history.OutsideWrite && len(c.callsOf[r]) > 0 && c.rows[c.callsOf[r][0]]
	default:
		return false
	}
}

// readsTell reports whether the chain has the bad reads of a span from its first on.
func (c *chain) readsTell(s *history.Span) bool {
	reads := c.h.BadReads
	for i := sort.Search(len(reads), func(i int) bool { return reads[i].At >= s.At }); i < len(reads) && reads[i].At == s.At; i++ {
		if c.rows[ref(history.BadReads, i)] {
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

func (c *chain) kindOf(r history.Ref) kind {
	h := c.h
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
		k.name, k.variety = call.By.String()+call.API.String(), -1
		if d := decisionOf(h, call.Cause); d != nil {
			k.variety = int(d.Kind)
		}
		if shrinks(h, call) {
			k.shade = 1
		}
	case history.BadReads:
		read := &h.BadReads[i]
		k.pool, k.variety, k.name = history.NoPool, int(read.API), c.fault(r)+read.Code // many pools' reads fail alike
	case history.Sizes:
		k.variety, k.shade = int(h.Sizes[i].Reason), int(h.Sizes[i].Cause.Table)
	case history.Mishaps:
		k.variety = int(h.Mishaps[i].Kind)
	case history.Removals:
		k.variety = int(h.Removals[i].By)
	case history.Backoffs:
		k.variety = int(h.Backoffs[i].Reason)
	case history.Exits:
		k.variety = int(h.Exits[i].Reason)
	case history.Spans:
		k.variety, k.name = int(h.Spans[i].Kind), h.Spans[i].Client
	case history.Waits:
		k.variety = h.Waits[i].Workload
	}
	return k
}
