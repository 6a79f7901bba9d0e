// Package simtest brings the simulator into your own go test: rapid generators of
// scenarios, a function that replays one, and assertions on the invariants.
//
//	rapid.Check(t, func(t *rapid.T) {
//		s := simtest.Scenarios(simtest.Releases("1.28.6")).Draw(t, "scenario")
//		simtest.Run(t, s).Holds(t, scenarios.SizeNotBelowMin)
//	})
//
// A failure prints the shrunk scenario as YAML, the chain of causes, and the simrun
// command that replays it. The generators draw what "simrun search" draws, which may
// change from one version to the next, so keep a regression as YAML and not as a seed.
package simtest

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/explore/search"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Scenarios returns a generator of valid scenarios. With no option it draws small
// clusters, demand, events and faults of every kind, for the default release and its
// default settings. Each scenario ends with a quiet phase, in which pods must get nodes.
// To aim faults and events at the moments that matter, it replays a few drafts on our model.
//
// It panics if an option names something that does not exist.
func Scenarios(options ...Option) *rapid.Generator[*scenarios.Scenario] {
	var g generator
	for _, option := range options {
		option(&g)
	}
	spaces, err := g.spaces()
	if err != nil {
		panic(fmt.Errorf("simtest.Scenarios: %w", err))
	}
	return rapid.Custom(func(t *rapid.T) *scenarios.Scenario {
		src := &source{t}
		space := spaces[src.IntN(len(spaces))]
		var pools []scenarios.Pool
		for _, pool := range g.pools {
			pools = append(pools, pool.Draw(t, "pool"))
		}
		if len(pools) > 0 {
			space = space.WithPools(pools)
		}
		return search.Aimed(space, src).Clone()
	})
}

// Pool returns a generator of small pools with that name, some of them Spot, some with
// failed VMs, and some with a vmSize, labels, taints or GPUs. Narrow it with its Filter method or with [rapid.Map].
func Pool(name string) *rapid.Generator[scenarios.Pool] {
	return rapid.Custom(func(t *rapid.T) scenarios.Pool {
		src := &source{t}
		p := generate.DrawPool(src, name)
		if src.IntN(5) == 4 {
			generate.DrawNodes(src, &p)
		}
		return p
	})
}

// An Option narrows what [Scenarios] draws.
type Option func(*generator)

// Releases draws the release from those named, such as "1.28.6" or "1.31".
func Releases(names ...string) Option {
	return func(g *generator) { g.releases = append(g.releases, names...) }
}

// Pools gives each scenario one pool from each generator. See [Pool] and [rapid.Just].
func Pools(pools ...*rapid.Generator[scenarios.Pool]) Option {
	return func(g *generator) { g.pools = append(g.pools, pools...) }
}

// Cluster keeps the pools, workloads and settings of s, and draws events and faults.
func Cluster(s *scenarios.Scenario) Option {
	return func(g *generator) { g.cluster = s }
}

// Faults draws only the faults of the named apis and effects, such as "deleteInstances"
// or "hang". With no name it draws no fault.
func Faults(kinds ...string) Option {
	return func(g *generator) {
		g.filters = append(g.filters, func(sp *generate.Space) error { return sp.OnlyFaults(kinds...) })
	}
}

// Without leaves out the faults of the named apis and effects, and the named kinds of
// event, such as "restart". "setCapacity" is both an api and an event; "api:setCapacity"
// and "do:setCapacity" name only one. Without "constraints", the nodes and pods that it draws
// have no labels, taints, budgets and the like.
func Without(kinds ...string) Option {
	return func(g *generator) {
		g.filters = append(g.filters, func(sp *generate.Space) error { return sp.Without(kinds...) })
	}
}

// Set fixes a setting, as simrun's --set does. The value is YAML:
//
//	simtest.Set("autoscaler.config.strictCacheUpdates", "true")
func Set(path, value string) Option {
	return func(g *generator) { g.changes = append(g.changes, scenarios.Change{Path: path, Value: value}) }
}

type generator struct {
	cluster  *scenarios.Scenario
	releases []string
	pools    []*rapid.Generator[scenarios.Pool]
	changes  []scenarios.Change
	filters  []func(*generate.Space) error
}

// spaces returns a space for each release.
func (g *generator) spaces() ([]*generate.Space, error) {
	if g.cluster != nil && len(g.pools) > 0 {
		return nil, fmt.Errorf("both Cluster and Pools give the pools")
	}
	spaces := make([]*generate.Space, max(1, len(g.releases)))
	for i := range spaces {
		changes := slices.Clone(g.changes)
		if len(g.releases) > 0 {
			changes = append(changes, scenarios.Change{
				Path: "autoscaler.release", Value: fmt.Sprintf("%q", g.releases[i]),
			})
		}
		sp, err := generate.NewSpace(g.cluster, changes...)
		if err != nil {
			return nil, err
		}
		for _, filter := range g.filters {
			if err := filter(sp); err != nil {
				return nil, err
			}
		}
		spaces[i] = sp
	}
	return spaces, nil
}

// source has rapid make the generator's choices.
type source struct{ t *rapid.T }

var anyNumber = rapid.Uint64()

// IntN takes a remainder because rapid's own ranges lean to their ends, which would
// upset the generator's odds. A smaller draw still gives a simpler choice.
func (s *source) IntN(n int) int { return int(anyNumber.Draw(s.t, "choice") % uint64(n)) }

func (s *source) Repeat(least, most int, draw func()) {
	outer := s.t
	defer func() { s.t = outer }()
	item := rapid.Custom(func(t *rapid.T) struct{} {
		s.t = t
		draw()
		return struct{}{}
	})
	rapid.SliceOfN(item, least, most).Draw(outer, "list")
}
