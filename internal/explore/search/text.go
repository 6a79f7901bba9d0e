package search

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

var headings = map[Needs]string{
	NoFault:  "With no fault",
	OneFault: "With one ordinary fault or event",
	MoreThan: "With several, an outage of the API server, or behaviour of Azure that is only assumed",
}

// WriteText prints the report for a person.
func (r *Report) WriteText(w io.Writer, p term.Palette) {
	r.writeSummary(w, p)
	for i, f := range r.Found {
		if i == 0 || f.Needs != r.Found[i-1].Needs {
			fmt.Fprintf(w, "\n%s\n", p.Bold(headings[f.Needs]))
		}
		fmt.Fprintf(w, "  %s: %s (%s)\n",
			term.Line(string(f.Invariant)), term.Line(string(f.Cause)), plural(f.Runs, "run"))
		indented(w, f.Message)
		if len(f.Takes) > 0 {
			indented(w, "it takes: "+strings.Join(f.Takes, "; "))
		}
		if f.File != "" {
			fmt.Fprintf(w, "    simrun run %s\n", term.Line(term.Quote(f.File)))
		} else {
			fmt.Fprintf(w, "%s\n", term.Lines(f.Scenario))
		}
	}

	fmt.Fprintln(w)
	t, over := r.Totals, "all runs"
	if r.Method == Guided {
		over = "the " + plural(t.Runs, "run") + " drawn blind"
		if len(r.Found) > 0 {
			fmt.Fprintln(w, "The search steers towards what is rare, so its counts are no frequencies.")
		}
	}
	fmt.Fprintf(w, "Over %s: %s pod-minutes pending, %s VM-hours, %s Azure calls, %s removed\n", over,
		grouped((t.PodMinutesPending+50)/100), grouped((t.VMHours+50)/100), grouped(t.AzureCalls), plural(t.VMsLost,
			"busy VM"))
}

func (r *Report) writeSummary(w io.Writer, p term.Palette) {
	how, unit, caveat := fmt.Sprint("seed ", r.Seed), "run", ". That is evidence, not proof."
	if r.Method == Exhaustive {
		how, unit = "exhaustive", "world"
		if r.Runs == r.Planned && r.Shard == nil {
			caveat = " in any world within these bounds."
		}
	}
	fmt.Fprintf(w, "Release %s, %s", term.Line(r.Release), how)
	if r.Shard != nil {
		fmt.Fprintf(w, ", shard %s", r.Shard.Shard)
	}
	fmt.Fprintf(w, ": %s", plural(r.Runs, unit))
	switch {
	case r.Runs < r.Planned && r.Method == Exhaustive:
		fmt.Fprint(w, p.Doubt(", not all (stopped early)"))
	case r.Runs < r.Planned:
		fmt.Fprint(w, p.Doubt(" of "+grouped(r.Planned)+" (stopped early)"))
	}
	if len(r.Found) == 0 {
		fmt.Fprintf(w, ", %s%s\n", p.Good("no finding"), caveat)
	} else {
		fmt.Fprintf(w, ", %s in %s of them\n", p.Bad(plural(len(r.Found), "finding")), grouped(r.Broke))
	}
	for _, bound := range r.Bounds {
		indented(w, bound)
	}
	if len(r.Invariants) < len(scenarios.Invariants()) {
		fmt.Fprintln(w, "Only these invariants were judged:", term.Line(check.Names(r.Invariants)))
	}
}

// WriteUnreached lists the branches of the model that no run took.
func (r *Report) WriteUnreached(w io.Writer) {
	fmt.Fprintf(w, "\nBranches of the model that no run reached: %d. Most need another setting.\n", len(r.Unreached))
	for _, name := range r.Unreached {
		fmt.Fprintln(w, " ", term.Line(name))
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
