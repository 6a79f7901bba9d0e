package search

import (
	"context"
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/shrink"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Kinds returns the distinct kinds among the violations of the given invariants, or of all.
func Kinds(h *history.History, v check.Verdict, only []scenarios.Invariant) []Kind {
	var kinds []Kind
	for _, violation := range v.Violations {
		if len(only) > 0 && !slices.Contains(only, violation.Invariant) {
			continue
		}
		if kind := (Kind{violation.Invariant, check.Cause(h, violation)}); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// shrink gives a finding its scenario, which keeps all that the search was given.
func (x *Search) shrink(ctx context.Context, f *Finding) {
	o := x.options()
	defer o.Recycler.Close()
	s := shrink.Scenario(ctx, f.example, shrink.Options{
		Replays: shrink.DefaultReplays,
		Keeps:   func(s *scenarios.Scenario) bool { return x.shows(s, o, f.Kind) },
		Space:   x.Space,
	})
	s.Name = f.name()
	h, v := addExpect(s, o, f.Kind)
	troubles := x.troubles(s, h)
	f.Message, f.Needs, f.Takes = check.Message(h, v), needs(troubles), inWords(troubles)
	f.Faults, f.Events, f.Scenario, f.example = len(s.Faults), len(s.Events), string(s.YAML()), nil
}

// shows reports whether a replay of s has a finding of each kind.
func (x *Search) shows(s *scenarios.Scenario, o replay.Options, kinds ...Kind) bool {
	h, v, err := judge(s, o)
	if err != nil {
		return false
	}
	defer o.Recycler.Discard(h)
	for _, kind := range kinds {
		if !slices.ContainsFunc(v.Violations, func(v check.Violation) bool {
			return v.Invariant == kind.Invariant && check.Cause(h, v) == kind.Cause && x.counts(s, h, v)
		}) {
			return false
		}
	}
	return true
}

// addExpect makes a regression test of a scenario that shows the kind: it expects what it
// breaks. It returns the violation of that kind.
func addExpect(s *scenarios.Scenario, o replay.Options, kind Kind) (*history.History, check.Violation) {
	h, v, _ := judge(s, o) // it has been replayed before
	s.Expect = &scenarios.Expect{Violates: v.Broken()}
	i := slices.IndexFunc(v.Violations, func(v check.Violation) bool {
		return Kind{v.Invariant, check.Cause(h, v)} == kind
	})
	return h, v.Violations[i]
}

// Smallest shrinks a scenario to one that breaks the same invariants for the same
// causes, and expects that. Given invariants, it keeps only those. It returns nil if
// none is broken.
func Smallest(ctx context.Context, s *scenarios.Scenario, only []scenarios.Invariant) (*scenarios.Scenario, error) {
	h, v, err := judge(s, replay.Options{})
	if err != nil {
		return nil, err
	}
	// One cause for each invariant, so that a pool with another can go.
	var kinds []Kind
	for _, kind := range Kinds(h, v, only) {
		if !slices.ContainsFunc(kinds, func(k Kind) bool { return k.Invariant == kind.Invariant }) {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) == 0 {
		return nil, nil
	}
	s = shrink.Scenario(ctx, s, shrink.Options{
		Replays: shrink.DefaultReplays,
		Keeps:   func(s *scenarios.Scenario) bool { return new(Search).shows(s, replay.Options{}, kinds...) },
	})
	s.About = "" // it told of the figures that were there
	addExpect(s, replay.Options{}, kinds[0])
	return s, nil
}
