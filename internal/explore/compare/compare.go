// Package compare runs one scenario across releases and settings, and says which
// of them avoid its harm.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Table is a scenario on each release with each setting.
type Table struct {
	Scenario *scenarios.Scenario
	// Releases are in the order of the release table.
	Releases []*release.Release
	// Settings has each combination of the varied values: one empty setting if none was varied.
	Settings []Setting
	// Rows has all releases with the first setting, then all with the second, and so on.
	Rows []Row
	// Given is the scenario as it is.
	Given  Row
	Advice Advice
	// Watched are the scores that the scenario's expect names and that vary, beyond those
	// of an outcome. Rows that differ in one are not folded.
	Watched []scenarios.Score
	// Args are the words that name the scenario to `simrun search`, for the caller to set.
	Args []string
}

// Row is the outcome of one release with one setting.
type Row struct {
	Release       string                `json:"release"`
	Set           Setting               `json:"set"`
	Violates      []scenarios.Invariant `json:"violates"`
	Scores        check.Scores          `json:"scores"`
	UnfiredFaults []string              `json:"unfiredFaults"`
	// Ignored names the flags and config keys that were given, and that the release lacks.
	Ignored []string `json:"ignored"`
	// EndsTooSoon says that nothing broke only because the run ended: pods that wait
	// then go on to break pods-get-nodes.
	EndsTooSoon bool `json:"endsTooSoon"`

	// Scenario is what was run. It shares memory with other rows.
	Scenario *scenarios.Scenario `json:"-"`
}

// Run compares the releases, or else all those that have the scenario's provider.
func Run(ctx context.Context, s *scenarios.Scenario, releases []*release.Release, axes []Axis) (*Table, error) {
	base := *s
	base.Expect, base.Variants = nil, nil
	t := &Table{Scenario: &base}
	var err error
	if t.Releases, err = inOrder(releases, release.Provider(s.Autoscaler.Provider)); err != nil {
		return nil, err
	}
	if t.Settings, err = combine(axes); err != nil {
		return nil, err
	}
	if t.Given, err = runRow(t.Scenario, s.Autoscaler.Release, nil); err != nil {
		return nil, err
	}
	if t.Rows, err = t.grid(ctx, t.Releases, t.Settings); err != nil {
		return nil, err
	}
	if s.Expect != nil {
		t.Watched = slices.DeleteFunc(slices.Sorted(maps.Keys(s.Expect.Scores)), func(name scenarios.Score) bool {
			varies := slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Scores.Get(name) != t.Rows[0].Scores.Get(name) })
			return !varies || name == scenarios.Restarts || strings.HasPrefix(string(name), "vmsLost.")
		})
	}
	if t.Advice, err = t.advise(ctx); err != nil {
		return nil, err
	}
	if len(t.Advice.Cures) > 0 {
		if t.Advice.Probe, err = probe(ctx, t.Advice.Cures[0].Row.Scenario); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func inOrder(releases []*release.Release, provider release.Provider) ([]*release.Release, error) {
	for _, r := range releases {
		if err := r.CheckProvider(provider); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(release.For(provider), func(r *release.Release) bool {
		return len(releases) > 0 && !slices.Contains(releases, r)
	}), nil
}

func (t *Table) grid(ctx context.Context, releases []*release.Release, settings []Setting) ([]Row, error) {
	changed, err := parallel.Map(ctx, len(settings), func(i int) (*scenarios.Scenario, error) {
		if len(settings[i]) == 0 {
			return t.Scenario, nil
		}
		s, err := t.Scenario.With(settings[i]...)
		if err != nil {
			return nil, fmt.Errorf("with %s: %w", secret.Hide(settings[i].String()), err)
		}
		return s, nil
	})
	if err != nil {
		return nil, err
	}
	return parallel.Map(ctx, len(settings)*len(releases), func(i int) (Row, error) {
		setting := i / len(releases)
		return runRow(changed[setting], releases[i%len(releases)].Name, settings[setting])
	})
}

// runRow runs a scenario, which already has the setting, on a release.
func runRow(changed *scenarios.Scenario, name string, set Setting) (Row, error) {
	r, err := release.Lookup(name)
	if err != nil {
		return Row{}, err
	}
	s := *changed
	s.Autoscaler.Release = r.Name
	res, err := result.Run(&s, replay.Options{})
	if err != nil {
		return Row{}, fmt.Errorf("on %s: %w", r.Name, err)
	}
	row := Row{
		Release: r.Name, Set: set, Violates: res.Verdict.Broken(), Scores: res.Verdict.Scores,
		UnfiredFaults: append([]string{}, res.Verdict.UnfiredFaults...), Ignored: ignored(r, &s.Autoscaler), Scenario: &s,
	}
	if row.Safe() {
		row.EndsTooSoon, err = starvesLater(s, res.History)
	}
	return row, err
}

// starvesLater runs a scenario on, for as long as the pods that wait at its end may wait.
func starvesLater(s scenarios.Scenario, h *history.History) (bool, error) {
	if !slices.ContainsFunc(h.Waits, func(w history.Wait) bool { return w.At >= h.End }) {
		return false, nil
	}
	end := s.Duration
	s.Duration += check.PodPatience(s.Invariants[scenarios.PodsGetNodes].Within, h.ProvisionTime, h.LongestBackoff) + time.Second
	if s.Validate() != nil {
		return false, nil // it is as long as a run can be
	}
	res, err := result.Run(&s, replay.Options{})
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(res.Verdict.Violations, func(v check.Violation) bool {
		return v.Invariant == scenarios.PodsGetNodes && v.Since <= end
	}), nil
}

// ignored returns the modelled flags and keys that the release leaves out: those
// without which it has less to warn of.
func ignored(r *release.Release, a *scenarios.Autoscaler) []string {
	flags, config := modelled(a.Flags), modelled(a.Config)
	names := []string{}
	warnings := len(r.Warnings(flags, config))
	for _, options := range []map[string]string{flags, config} {
		for _, name := range slices.Sorted(maps.Keys(options)) {
			value := options[name]
			delete(options, name)
			if warnings > 0 && len(r.Warnings(flags, config)) < warnings {
				names = append(names, name)
			}
			options[name] = value
		}
	}
	return names
}

func modelled(options map[string]string) map[string]string {
	options = maps.Clone(options)
	maps.DeleteFunc(options, func(name, _ string) bool { return !release.Modelled(name) })
	return options
}

// Exercised reports whether every fault fired.
func (r *Row) Exercised() bool { return len(r.UnfiredFaults) == 0 }

// Safe reports whether the row met every fault and broke nothing.
func (r *Row) Safe() bool { return r.Exercised() && len(r.Violates) == 0 }

// staysSafe reports whether it is safe, and not only because the run ends.
func (r *Row) staysSafe() bool { return r.Safe() && !r.EndsTooSoon }

// Outcome says in a few words what came of the row. Rows are folded by it.
func (r *Row) Outcome() string {
	var harm []string
	if lost := r.Scores.VMsLost.Autoscaler; lost > 0 {
		harm = append(harm, prose.Count(lost, "VM")+" lost")
	}
	if slices.Contains(r.Violates, scenarios.AutoscalerStaysUp) {
		harm = append(harm, prose.Count(r.Scores.Restarts, "restart"))
	}
	if len(harm) == 0 && len(r.Violates) > 0 {
		harm = append(harm, "affected")
	}
	if !r.Exercised() {
		harm = append(harm, "not exercised")
	}
	return cmp.Or(strings.Join(harm, ", "), "ok")
}

// Group is neighbouring releases that have the same outcome with one setting.
type Group struct {
	// Releases names them, as "1.28.0–1.28.6".
	Releases string
	Rows     []Row
}

// Groups folds the rows, and keeps their order.
func (t *Table) Groups() []Group {
	var groups []Group
	for rows := range slices.Chunk(t.Rows, len(t.Releases)) {
		for first, next := 0, 1; first < len(rows); next++ {
			if next == len(rows) || !t.alike(&rows[first], &rows[next]) {
				groups = append(groups, Group{release.Fold(t.Releases[first:next]), rows[first:next]})
				first = next
			}
		}
	}
	return groups
}

func (t *Table) alike(a, b *Row) bool {
	if slices.ContainsFunc(t.Watched, func(name scenarios.Score) bool { return a.Scores.Get(name) != b.Scores.Get(name) }) {
		return false
	}
	return a.Outcome() == b.Outcome() && a.Scores.VMsLost == b.Scores.VMsLost && slices.Equal(a.Violates, b.Violates) &&
		slices.Equal(a.UnfiredFaults, b.UnfiredFaults) && slices.Equal(a.Ignored, b.Ignored) && a.EndsTooSoon == b.EndsTooSoon
}
