package scenarios

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/scenarios/internal/codec"
	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

// validator gathers a scenario's flaws. It runs before each replay, so it uses no
// reflection, and builds paths and text only for what is wrong.
type validator struct {
	s                *Scenario
	flaws            []flaw
	pools, workloads names
	// list and index are the item that is being checked; list is "" outside the lists.
	list  string
	index int
}

// flaw is something wrong with a value.
type flaw struct {
	item, key []string
	cause     string
	// needs are the item's other keys that the finding rests on.
	needs []string
	// entry is the key in the value that has the flaw, if the cause names that key itself.
	entry string
}

func (f *flaw) path() []string { return slices.Concat(f.item, f.key) }

// fail records a flaw of a key of the current item. The key may be a dotted path, or "" for the item itself.
func (v *validator) fail(key, format string, args ...any) *flaw {
	if len(v.flaws) >= tree.MaxProblems {
		return new(flaw)
	}
	f := flaw{cause: fmt.Sprintf(format, args...)}
	if v.list != "" {
		f.item = []string{v.list, strconv.Itoa(v.index)}
	}
	if key != "" {
		f.key = strings.Split(key, ".")
	}
	v.flaws = append(v.flaws, f)
	return &v.flaws[len(v.flaws)-1]
}

// given names the keys that the finding rests on.
func (f *flaw) given(keys ...string) { f.needs = keys }

// under moves the finding to an entry of the mapping or list at its key.
func (f *flaw) under(steps ...string) { f.key = append(f.key, steps...) }

// within takes the line from an entry of the mapping, and leaves the entry's key out
// of the path: the cause says it, and knows which part of it could be a secret.
func (f *flaw) within(entry string) { f.entry = entry }

// locate finds the flaw in the document.
func (f *flaw) locate(root *tree.Node) tree.Problem {
	p := tree.Locate(root, f.path(), f.cause)
	if f.entry != "" {
		p.Line = tree.Locate(root, append(f.path(), f.entry), "").Line
	}
	return p
}

func (v *validator) count(key string, n, limit int) {
	switch {
	case n < 0:
		v.fail(key, "%d is negative", n)
	case n > limit:
		v.fail(key, "%d is past the limit of %d", n, limit)
	}
}

// few bounds the length of an item's own list.
func (v *validator) few(key string, length int) {
	if length > maxSettings {
		v.fail(key, "%d items are past the limit of %d", length, maxSettings)
	}
}

func (v *validator) time(key string, d, limit time.Duration) {
	switch {
	case d < 0:
		v.fail(key, "%s is negative", units.FormatDuration(d))
	case d > limit:
		v.fail(key, "%s is past the limit of %s", units.FormatDuration(d), units.FormatDuration(limit))
	}
}

func (v *validator) timeRange(key string, r Range) {
	switch {
	case r.Min < 0:
		v.time(key, r.Min, maxTime)
	case r.Min > r.Max:
		v.fail(key, "the range %s runs backwards", formatRange(r))
	default:
		v.time(key, r.Max, maxTime)
	}
}

func (v *validator) resources(cpu MilliCPU, memory Bytes) {
	if cpu < 0 || cpu > maxCPU {
		v.fail("cpu", "%s is negative or past the limit of %s",
			units.FormatMilliCPU(int64(cpu)), units.FormatMilliCPU(int64(maxCPU)))
	}
	if memory < 0 || memory > maxMemory {
		v.fail("memory", "%s is negative or past the limit of %s",
			units.FormatBytes(int64(memory)), units.FormatBytes(int64(maxMemory)))
	}
}

func (v *validator) ids(ids []int32) {
	for _, id := range ids {
		if id < 0 {
			v.fail("ids", "%d is negative; instance ids start at 0", id)
			return
		}
	}
}

// oneOf checks a value of an enumerated type, which in Go can be any string.
func oneOf[T ~string](v *validator, key string, value T, valid []T) bool {
	if slices.Contains(valid, value) {
		return true
	}
	if len(v.flaws) < tree.MaxProblems {
		v.fail(key, "%s is unknown%s", tree.Quote(string(value)), codec.Choices(string(value), valid))
	}
	return false
}

// names finds the items of a list by name.
type names struct {
	noun string
	all  []string
	// byName is nil for a list that is quicker to search.
	byName map[string]int
}

func namesOf[T any](items []T, name func(*T) string) []string {
	all := make([]string, len(items))
	for i := range items {
		all[i] = name(&items[i])
	}
	return all
}

// index returns the first item of a name, or -1. "" means the only item.
func (n *names) index(name string) int {
	if name == "" && len(n.all) == 1 {
		return 0
	}
	if n.byName == nil {
		return slices.Index(n.all, name)
	}
	if i, ok := n.byName[name]; ok {
		return i
	}
	return -1
}

// named checks the names of a list's items, and returns the means to look them up.
func (v *validator) named(list string, all []string, required bool) names {
	const searchable = 16
	n := names{noun: strings.TrimSuffix(list, "s"), all: all}
	if len(all) > searchable {
		n.byName = map[string]int{}
		for i, name := range slices.Backward(all) {
			n.byName[name] = i
		}
	}
	for i, name := range all {
		switch v.list, v.index = list, i; {
		case name == "":
			if required {
				v.fail("", "name is missing").given("name")
			}
		case len(name) > maxName:
			v.fail("name", "it is past the limit of %d bytes", maxName)
		case !utf8.ValidString(name):
			v.fail("name", "it is not valid UTF-8")
		case n.index(name) != i:
			v.fail("name", "duplicate name: an earlier %s is named %s too", n.noun, tree.Quote(name))
		}
	}
	v.list = ""
	return n
}

// refer checks a reference to a pool or a workload.
func (v *validator) refer(key, name string, to *names) {
	switch {
	case len(v.flaws) >= tree.MaxProblems:
	case len(to.all) == 0:
		if to.noun != "pool" { // that there are no pools is told once
			v.fail(key, "the scenario has no %ss", to.noun)
		}
	case name == "" && len(to.all) > 1:
		v.fail("", "%s is missing; there are several, so name one", key).given(key)
	case to.index(name) < 0:
		v.fail(key, "unknown %s %s%s", to.noun, tree.Quote(name), codec.Choices(name, to.all))
	}
}
