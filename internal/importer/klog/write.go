package klog

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/realcode/cloudconfig"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// epoch is when a written log begins.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

type writer struct {
	out     *bufio.Writer
	halt    func() // ends the replay, once out has failed
	s       *scenarios.Scenario
	byTopic map[history.Topic][]*pattern
	azcore  bool
	named   int // the pods that this iteration has named
}

// Write replays a scenario, and writes the lines about sizes that its release would log, as they come.
func Write(out io.Writer, s *scenarios.Scenario) error {
	if s.Autoscaler.Provider != scenarios.VMSS {
		return fmt.Errorf("a log is written only for the provider %s, not %s", scenarios.VMSS, s.Autoscaler.Provider)
	}
	r, err := release.Lookup(s.Autoscaler.Tag())
	if err != nil {
		return err
	}
	w := writer{out: bufio.NewWriter(out), s: s, byTopic: map[history.Topic][]*pattern{}, azcore: slices.Contains(release.In(azcore), r)}
	for i := range patterns() {
		if p := &patterns()[i]; p.has(r) && (p.use == both || p.use == echo || p.use == fact && p.topic != history.Bounded) {
			w.byTopic[p.topic] = append(w.byTopic[p.topic], p)
		}
	}
	world, err := replay.Build(s, replay.Options{Listener: w.remark})
	if err != nil {
		return err
	}
	w.halt = world.Engine.Halt
	w.startUp(r)
	world.Engine.RunUntil(world.End())
	world.Finish()
	return w.out.Flush()
}

func (w *writer) startUp(r *release.Release) {
	flag := func(name, value string) { w.line('I', 0, "flags.go", fmt.Sprintf("%s%s=%q", flagPrefix, name, value)) }
	flags := w.s.Autoscaler.Flags
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		if release.Modelled(name) {
			flag(name, flags[name])
		}
	}
	flag("nodes", fmt.Sprint(cloudconfig.NodeGroups(w.s.Pools)))
	version := r.Name
	if w.s.Autoscaler.OnAKS() {
		version += forkSuffix
	}
	w.line('I', 0, "main.go", versionPrefix+version)
}

// line numbers every line 1, as those of upstream's files vary with the build.
func (w *writer) line(severity byte, at time.Duration, file, message string) {
	if severity != bare {
		fmt.Fprintf(w.out, "%c%s       1 %s:1] ", severity, epoch.Add(at).Format("0102 15:04:05.000000"), file)
	}
	if _, err := fmt.Fprintln(w.out, message); err != nil {
		w.halt()
	}
}

func (w *writer) remark(r history.Remark) {
	lines := w.byTopic[r.Topic]
	switch r.Topic {
	case history.PodsNeedNodes:
		for ; r.Count > 0 && w.named < PodsNamed; r.Count, w.named = r.Count-1, w.named+1 {
			w.say(lines[0], r)
		}
		if r.Count > 0 {
			w.say(lines[1], r)
		}
	case history.RemovingNode:
		w.say(lines[min(r.Count, 1)], r)
	case history.Undrainable:
		if blockers[r.Blocker] != "" {
			w.say(lines[0], r)
		}
	case history.Exiting:
		w.say(lines[max(0, slices.IndexFunc(lines, func(p *pattern) bool { return p.exit == r.Exit }))], r)
	default:
		w.named = 0
		for _, p := range lines {
			if p.parks() == r.Parks {
				w.say(p, r)
			}
		}
	}
}

func (w *writer) say(p *pattern, r history.Remark) {
	format := strings.Replace(p.format, "¦", "", 1)
	w.line(p.severity, r.At, p.file,
		placeholder.ReplaceAllStringFunc(format, func(name string) string { return w.value(name, r) }))
}

func (w *writer) value(name string, r history.Remark) string {
	pool := ""
	if r.Pool != history.NoPool {
		pool = term.Line(w.s.Pools[r.Pool].Name)
	}
	uri := func(id int) string {
		return fmt.Sprintf("/subscriptions/sim/resourceGroups/sim/providers/Microsoft.Compute%s%s%s%d",
			setsPath, pool, vmsPath, id)
	}
	switch name {
	case "$pool":
		return pool
	case "$count":
		return strconv.Itoa(r.Count)
	case "$from":
		return strconv.Itoa(r.From)
	case "$size":
		return strconv.Itoa(r.Size)
	case "$max":
		return strconv.Itoa(r.Max)
	case "$fast":
		return strconv.FormatBool(r.FastDelete)
	case "$for":
		return r.For.String()
	case "$until":
		return epoch.Add(r.At + r.For).String()
	case "$pod":
		return fmt.Sprintf("default/%s-%d", word(cmp.Or(term.Line(w.s.Workloads[r.Workload].Name), "pod")), w.named)
	case "$blocker":
		if r.Blocker == history.NotReplicated {
			return w.value("$pod", r) + blockers[r.Blocker]
		}
		return blockers[r.Blocker] + w.value("$pod", r)
	case "$misfit":
		return "predicate checking error: " + misfitWords(r.Misfit)
	case "$power":
		return "PowerState/unknown"
	case "$node":
		return fmt.Sprintf("%s%0*s", pool, nodeDigits, strconv.FormatInt(int64(r.VM), 36))
	case "$uri":
		return uri(r.VM)
	case "$uris":
		if len(r.IDs) == 0 { // the loop's own remarks only count them
			return "azure://" + uri(0)
		}
		return join(r.IDs, func(_ int, id int32) string { return "azure://" + uri(int(id)) })
	case "$ids":
		if w.azcore && !r.Parks { // upstream prints their addresses
			return "[" + join(r.IDs, func(i int, _ int32) string {
				return fmt.Sprintf("0xc%05x%04x", r.Operation, 16*i)
			}) + "]"
		}
		return fmt.Sprint(&r.IDs)
	default:
		return w.failure(r)
	}
}

func misfitWords(m *history.Misfit) string {
	kind := m.Kind
	if kind == history.OtherPool || kind == history.OtherZone {
		kind = history.LacksLabel
	}
	for _, words := range misfits {
		if text := cmp.Or(words.whole, words.part); words.kind == kind && kind == history.Tainted {
			return term.Line(fmt.Sprintf("%s {%s: %s}", text, m.Key, m.Value))
		} else if words.kind == kind {
			return text
		}
	}
	return ""
}

// failure prints an error as the release's SDK does.
func (w *writer) failure(r history.Remark) string {
	code, message := term.Line(r.Code), term.Line(r.Message)
	switch {
	case w.azcore:
		rule := strings.Repeat("-", 80)
		return fmt.Sprintf("Request information not available\n%s\nRESPONSE %d: \nERROR CODE: %s\n%[1]s\n{\"message\": %[4]q}\n%[1]s",
			rule, r.Status, code, message)
	case r.Topic == history.PutFailed || r.Topic == history.DeleteFailed:
		return fmt.Sprintf(`Code=%q Message=%q`, code, message)
	default:
		return fmt.Sprintf(`&{false %d %v Code=%q Message=%q}`, r.Status, time.Time{}, code, message)
	}
}

func join(ids []int32, text func(i int, id int32) string) string {
	words := make([]string, len(ids))
	for i, id := range ids {
		words[i] = text(i, id)
	}
	return strings.Join(words, " ")
}
