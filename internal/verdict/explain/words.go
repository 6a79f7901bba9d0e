package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
)

// times is empty for once, and otherwise starts with a space.
func times(n int) string {
	switch n {
	case 1:
		return ""
	case 2:
		return " twice"
	}
	return fmt.Sprintf(" %d times", n)
}

// series writes the values through which something went.
func series(values []string) string { return shorten(slices.Compact(values)) }

// shorten joins the values, and leaves out the middle if there are many.
func shorten(values []string) string {
	if len(values) > 5 {
		values = []string{values[0], values[1], "…", values[len(values)-1]}
	}
	return strings.Join(values, ", ")
}

// vmNames names a few VMs by their instance ids, and counts more than that.
func vmNames(ids []int32) string {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(ids) == 0 || len(ids) > 3 {
		return prose.Count(len(ids), "VM")
	}
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = "#" + strconv.Itoa(int(id))
	}
	return prose.Plural(len(ids), "VM ", "VMs ") + prose.List(names, len(names))
}

// aside puts the distinct notes in brackets, after a space. It is empty if they all are.
func aside(notes ...string) string {
	var kept []string
	for _, note := range notes {
		if note != "" && len(kept) < 4 && !slices.Contains(kept, note) {
			kept = append(kept, note)
		}
	}
	if len(kept) == 0 {
		return ""
	}
	return " (" + strings.Join(kept, ", ") + ")"
}

// sentence gives a text its capital and its full stop.
func sentence(text string) string { return prose.Capital(text) + "." }

// repeats is times for the end of a long clause.
func repeats(n int) string { return aside(strings.TrimSpace(times(n))) }

// FaultName writes a fault's name for a sentence. A fault with no name of its own
// goes by its place in the file, as faults[0], which needs no introduction.
func FaultName(name string) string {
	if strings.HasPrefix(name, "faults[") {
		return name
	}
	return fmt.Sprintf("fault %q", name)
}
