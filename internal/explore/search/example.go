package search

import (
	"context"
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/shrink"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// costOfAssumption outweighs all else that a drawn scenario can have in it.
const costOfAssumption = 100

// cost ranks scenarios as examples. The best has little in it, and above all does not
// rest on a limit of Azure's or on a guess about it.
func cost(s *scenarios.Scenario) int {
	n := len(s.Pools) + 3*len(s.Faults)
	for i := range s.Events {
		switch s.Events[i].Do {
		case scenarios.DoScale:
			n++
		case scenarios.DoSetCapacity: // not every cluster has a second writer
			n += 4
		default:
			n += 2
		}
	}
	az, usual := s.Azure, scenarios.New().Azure
	az.CreateTime, az.DeleteTime, az.CallTime, az.Client = usual.CreateTime, usual.DeleteTime, usual.CallTime, usual.Client
	if az != usual {
		n += costOfAssumption
	}
	return n
}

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
	kinds := []Kind{f.Kind}
	s := shrink.Scenario(ctx, x.Space.Scenario(x.Seed, f.ExampleRun), shrink.Options{
		Replays: shrink.DefaultReplays,
		Keeps:   func(s *scenarios.Scenario) bool { return shows(s, kinds) },
		Space:   x.Space,
	})
	s.Name = f.name()
	f.Message = addExpect(s, f.Kind)
	f.Faults, f.Events, f.Scenario = len(s.Faults), len(s.Events), string(s.YAML())
}

// shows reports whether a replay of s has a violation of each kind.
func shows(s *scenarios.Scenario, kinds []Kind) bool {
	h, v, err := judge(s, nil)
	if err != nil {
		return false
	}
	has := Kinds(h, v, nil)
	return !slices.ContainsFunc(kinds, func(k Kind) bool { return !slices.Contains(has, k) })
}

// addExpect makes a regression test of a scenario that shows the kind: it expects what it
// breaks. It returns what the violation says.
func addExpect(s *scenarios.Scenario, kind Kind) string {
	h, v, _ := judge(s, nil) // it has been replayed before
	s.Expect = &scenarios.Expect{Violates: v.Broken()}
	i := slices.IndexFunc(v.Violations, func(v check.Violation) bool {
		return Kind{v.Invariant, check.Cause(h, v)} == kind
	})
	return check.Message(h, v.Violations[i])
}

// Smallest shrinks a scenario to one that breaks the same invariants for the same
// causes, and expects that. Given invariants, it keeps only those. It returns nil if
// none is broken.
func Smallest(ctx context.Context, s *scenarios.Scenario, only []scenarios.Invariant) (*scenarios.Scenario, error) {
	h, v, err := judge(s, nil)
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
		Keeps:   func(s *scenarios.Scenario) bool { return shows(s, kinds) },
	})
	s.About = "" // it told of the figures that were there
	addExpect(s, kinds[0])
	return s, nil
}
