package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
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
	g := chart.Gallery{Title: "The same world with something changed", Upper: "nodes", Shared: true}
	if base.aboutReplicas() {
		g.Upper = "replicas"
	}
	g.Tiles = append(g.Tiles, base.variantTile("as above", base))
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
		if release := changed.Autoscaler.Release; release != s.Autoscaler.Release && !strings.Contains(title, release) {
			title += " (" + release + ")"
		}
		tile := r.variantTile(title, base)
		tile.About = cmp.Or(v.About, describe(v.Set))
		g.Tiles = append(g.Tiles, tile)
	}
	t.Galleries = append(t.Galleries, g)
	return t, nil
}

// variantTile shows what the scenario's own run is about: its pod autoscaler, or its
// worst pool unless the harm moved to another.
func (r *run) variantTile(title string, base *run) chart.Tile {
	o := r.outcome()
	tile := chart.Tile{End: r.end, Caption: o.words(3), Harm: o.harm()}
	if autoscaled := r.autoscaled(); base.aboutReplicas() && len(autoscaled) > 0 {
		tile.Panel = r.replicaPanel(autoscaled[0], true)
		tile.Title = title
		return tile
	}
	pool := r.scenario.PoolIndex(base.Pools[base.worstFirst[0]].Name)
	hurt := func(pool int) bool {
		return slices.ContainsFunc(r.verdict.Violations, func(v check.Violation) bool { return v.Pool == pool })
	}
	if pool < 0 || !hurt(pool) && hurt(r.worstFirst[0]) {
		pool = r.worstFirst[0]
	}
	tile.Panel = r.poolPanel(pool, true)
	tile.Marks = r.marks(func(v check.Violation) bool { return v.Pool == pool || v.Pool == history.NoPool })
	if tile.Title = title; len(r.Pools) > 1 || base.aboutReplicas() {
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
		case value == "null", value == "[]":
			words = append(words, "without "+c.Path)
		default:
			words = append(words, c.Path+": "+value)
		}
	}
	return strings.Join(words, "; ")
}
