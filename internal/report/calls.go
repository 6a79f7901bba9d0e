package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
)

// callTable lists the writes to Azure, and the reads that went wrong.
func callTable(h *history.History) table {
	t := table{
		Title: "Calls to Azure", Example: "failed, or setCapacity",
		Columns: []column{
			{Title: "time", Word: true}, {Title: "pool"}, {Title: "call", Word: true}, {Title: "outcome", Word: true},
			{Title: "believed", Word: true, Labelled: true}, {Title: "detail"},
		},
	}
	var refs []history.Ref
	for i := range h.Calls {
		refs = append(refs, history.Ref{Table: history.Calls, Index: int32(i)})
	}
	for i := range h.BadReads {
		refs = append(refs, history.Ref{Table: history.BadReads, Index: int32(i)})
	}
	slices.SortFunc(refs, func(a, b history.Ref) int { return cmp.Compare(h.Entry(a).Seq, h.Entry(b).Seq) })

	reads := h.Reads.ListScaleSets + h.Reads.GetScaleSet + h.Reads.ListVMs + h.Reads.Polls
	t.Note = fmt.Sprintf("There were %s and %s. Of the reads, only those that went wrong are listed: %d.",
		prose.Count(len(h.Calls), "write"), prose.Count(reads, "read"), len(h.BadReads))
	if len(refs) > mostRows {
		t.Note += fmt.Sprintf(" These are the first %d rows; --trace has them all.", mostRows)
		refs = refs[:mostRows]
	}
	for _, ref := range refs {
		e, pool := h.Entry(ref), "all"
		if e.Pool != history.NoPool {
			pool = h.Pools[e.Pool].Name
		}
		var r row
		if ref.Table == history.Calls {
			r = writeRow(h, &h.Calls[ref.Index])
		} else {
			r = readRow(&h.BadReads[ref.Index])
		}
		r.Cells = append([]string{prose.Clock(e.At), pool}, r.Cells...)
		t.Rows = append(t.Rows, r)
	}
	return t
}

func readRow(read *history.BadRead) row {
	outcome := "failed"
	if read.Lied {
		outcome = "wrong answer"
	}
	return row{Bad: true, Cells: []string{read.API.String(), outcome, "", read.Code}}
}

func writeRow(h *history.History, c *history.Call) row {
	var believed string
	var details []string
	if c.By != history.Autoscaler {
		details = append(details, "not the autoscaler's")
	} else if c.Size.Table == history.Sizes && h.Sizes[c.Size.Index].Reason != history.SizeForgotten {
		believed = fmt.Sprint(h.Sizes[c.Size.Index].To)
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
	return row{Bad: shrinks || c.Outcome != history.Succeeded, Cells: []string{c.API.String(), c.Outcome.String(), believed, strings.Join(details, "; ")}}
}
