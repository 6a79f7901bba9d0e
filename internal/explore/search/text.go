package search

import (
	"fmt"
	"io"
	"strconv"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

// WriteText prints the report for a person.
func (r *Report) WriteText(w io.Writer, p term.Palette) {
	fmt.Fprintf(w, "Release %s, seed %d", term.Line(r.Release), r.Seed)
	if r.Shard != nil {
		fmt.Fprintf(w, ", shard %s", r.Shard.Shard)
	}
	fmt.Fprintf(w, ": %s", plural(r.Runs, "run"))
	if r.Runs < r.Planned {
		fmt.Fprint(w, p.Doubt(" of "+grouped(r.Planned)+" (stopped early)"))
	}
	if len(r.Found) == 0 {
		fmt.Fprintf(w, ", %s. That is evidence, not proof.\n", p.Good("no finding"))
	} else {
		fmt.Fprintf(w, ", %s in %s of them\n", p.Bad(plural(len(r.Found), "finding")), grouped(r.Broke))
	}
	if len(r.Invariants) < len(scenarios.Invariants()) {
		fmt.Fprintln(w, "Only these invariants were judged:", term.Line(check.Names(r.Invariants)))
	}

	for i, f := range r.Found {
		if i == 0 || f.Invariant != r.Found[i-1].Invariant {
			fmt.Fprintf(w, "\n%s\n", p.Bold(term.Line(string(f.Invariant))))
		}
		fmt.Fprintf(w, "  %s: %s, shrunk to %s and %s\n",
			term.Line(string(f.Cause)), plural(f.Runs, "run"), plural(f.Faults, "fault"), plural(f.Events, "event"))
		indented(w, f.Message)
		if f.File != "" {
			fmt.Fprintf(w, "    simrun run %s\n", term.Line(term.Quote(f.File)))
		} else {
			fmt.Fprintf(w, "%s\n", term.Lines(f.Scenario))
		}
	}

	t := r.Totals
	fmt.Fprintf(w, "\nOver all runs: %s pod-minutes pending, %s VM-hours, %s Azure calls, %s removed\n",
		grouped((t.PodMinutesPending+50)/100), grouped((t.VMHours+50)/100), grouped(t.AzureCalls), plural(t.VMsLost, "busy VM"))
	if len(r.Unreached) > 0 {
		const format = "Branches of the model that no run reached: %d, which --json names. Most need another setting.\n"
		fmt.Fprintf(w, format, len(r.Unreached))
	}
}

func indented(w io.Writer, text string) {
	for _, line := range term.Wrap(term.Line(text), term.Width-4) {
		fmt.Fprintln(w, "   ", line)
	}
}

func plural[N ~int | ~int64](n N, noun string) string {
	return grouped(n) + " " + prose.Plural(int(n), noun, noun+"s")
}

// grouped writes a count with commas between the thousands.
func grouped[N ~int | ~int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}
