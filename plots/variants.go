package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/check"
	"github.com/azscalesim/azscalesim/internal/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Replay runs a scenario.
type Replay func(*scenarios.Scenario) (*history.History, error)

func (replay Replay) run(s *scenarios.Scenario) (*run, error) {
	h, err := replay(s)
	if err != nil {
		return nil, err
	}
	return newRun(s, h, check.Judge(s, h)), nil
}

// beforeAndAfter returns a scenario's timeline, and below it the scenario and each
// of its variants as small panels on shared axes.
func beforeAndAfter(s *scenarios.Scenario, replay Replay) (*chart.Timeline, error) {
	base, err := replay.run(s)
	if err != nil {
		return nil, err
	}
	t := base.timeline()
	if len(s.Variants) == 0 {
		return t, nil
	}
	pool := base.Pools[base.worstFirst[0]].Name
	g := chart.Gallery{Title: "The same world with something changed", Shared: true}
	g.Tiles = append(g.Tiles, base.variantTile("as above", pool))
	for _, v := range s.Variants {
		changed, err := s.Variant(v.Name)
		if err != nil {
			return nil, err
		}
		r, err := replay.run(changed)
		if err != nil {
			return nil, fmt.Errorf("variant %s: %w", v.Name, err)
		}
		title := v.Name
		if release := changed.Autoscaler.Release; release != s.Autoscaler.Release {
			title += " (" + release + ")"
		}
		tile := r.variantTile(title, pool)
		tile.About = cmp.Or(v.About, describe(v.Set))
		g.Tiles = append(g.Tiles, tile)
	}
	t.Galleries = append(t.Galleries, g)
	return t, nil
}

// variantTile shows the pool that the scenario itself is about, unless the harm moved to another.
func (r *run) variantTile(title, poolName string) chart.Tile {
	pool := r.scenario.PoolIndex(poolName)
	hurt := func(pool int) bool {
		return slices.ContainsFunc(r.verdict.Violations, func(v check.Violation) bool { return v.Pool == pool })
	}
	if pool < 0 || !hurt(pool) && hurt(r.worstFirst[0]) {
		pool = r.worstFirst[0]
	}
	o := r.outcome()
	tile := chart.Tile{Panel: r.poolPanel(pool, true), End: r.end, Caption: o.words(3), Harm: o.harm()}
	tile.Marks = r.marks(func(v check.Violation) bool { return v.Pool == pool || v.Pool == history.NoPool })
	if tile.Title = title; len(r.Pools) > 1 {
		tile.Title += ", pool " + r.Pools[pool].Name
	}
	return tile
}

// describe says what a variant changes, other than the release.
func describe(changes []scenarios.Change) string {
	var words []string
	for _, c := range changes {
		switch value := strings.TrimSpace(c.Value); {
		case c.Path == "autoscaler.release":
		case value == "null":
			words = append(words, "without "+c.Path)
		default:
			words = append(words, c.Path+": "+value)
		}
	}
	return strings.Join(words, "; ")
}
