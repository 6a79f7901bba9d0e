// Package template follows upstream's MixedTemplateNodeInfoProvider: what the autoscaler takes the
// next node of each group to be. That is a live node, or else the copy of one, or else the provider's guess.
package template

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// stabilizationDelay is how long a node must have been ready to serve as a template.
const stabilizationDelay = time.Minute

var (
	branchAnyNode    = history.NewBranch("template: it is drawn from nodes in several zones")
	branchGuessed    = history.NewBranch("template: the provider gives it")
	branchFromNode   = history.NewBranch("template: a node gives it")
	branchRemembered = history.NewBranch("template: a node that has gone gives it")
	branchExpired    = history.NewBranch("template: the copy of a node expires")
)

// Template is a node that does not exist yet.
type Template struct {
	kubeapi.NodeSpec
	Source history.TemplateSource
	Zone   kubeapi.Zone
	// Free is what it can allocate, less what its DaemonSets request.
	Free kubeapi.Resources
}

// Misfit returns why a pod of the workload cannot run on the template, its spread apart.
func (t *Template) Misfit(w *kubeapi.Workload) history.Misfit {
	return w.Misfit(&t.NodeSpec, t.Zone, t.Free)
}

// Past is what the record knows across restarts, and the autoscaler does not.
type Past struct {
	// Sampled says, by pool, that some process had a node for the template.
	Sampled []bool
	// Zones draws the zone of a guess.
	Zones sim.Rand
}

// Provider has the templates of all groups.
type Provider struct {
	*autoscaling.Context
	scenario *scenarios.Scenario
	past     *Past
	groups   []group // by pool
}

type group struct {
	// sample is the node that served last, if sampled is set. lostAt is when none was there to serve any more, or -1.
	sample  sample
	sampled bool
	lostAt  time.Duration
	// anyReady is a node that is too new to be a good sample, if hasReady is set. It is the last resort.
	anyReady sample
	hasReady bool
	// guess is made when it is first needed. It stays nil if the provider has none.
	guess   *Template
	guessed bool
	// current is the last answer of Template, and from what it was made.
	current Template
	from    sample
	made    bool
}

// sample is all that tells one node of a pool from another, once its pods are taken off.
type sample struct {
	zone                        kubeapi.Zone
	awaitsGPUs, lacksDaemonSets bool
}

// NewProvider returns a provider that has seen no node.
func NewProvider(ctx *autoscaling.Context, s *scenarios.Scenario, past *Past) *Provider {
	return &Provider{Context: ctx, scenario: s, past: past, groups: make([]group, len(ctx.Groups))}
}

// Update looks for the group's first good node, like isNodeGoodTemplateCandidate.
func (p *Provider) Update(pool int) {
	g := &p.groups[pool]
	g.hasReady = false
	for _, n := range p.Snapshot.Nodes(pool) {
		if !n.Owned || !p.Usable(n) {
			continue
		}
		if !g.hasReady {
			g.anyReady, g.hasReady = p.sampleOf(n), true
		}
		if p.isSettled(n) {
			g.sample, g.sampled, g.lostAt, p.past.Sampled[pool] = p.sampleOf(n), true, -1, true
			return
		}
	}
	if g.sampled && g.lostAt < 0 {
		g.lostAt = p.Clock.Now()
	}
	if g.sampled && (p.Settings.ForgetsTemplates || p.Clock.After(g.lostAt+p.Flags.TemplateLife)) {
		p.History.Reach(branchExpired)
		g.sampled = false
	}
}

// isSettled reports whether a usable node is a good template.
func (p *Provider) isSettled(n *snapshot.Node) bool {
	doomed := p.Settings.TaintedIsNoTemplate && n.Taints&kubeapi.ToBeDeleted != 0
	return !doomed && p.Clock.After(n.ReadyChanged+stabilizationDelay)
}

func (p *Provider) sampleOf(n *snapshot.Node) sample {
	return sample{n.Zone, n.AwaitsGPUs, n.LacksDaemonSets && !p.Flags.ForceDaemonSets}
}

// Has reports whether the group has a template.
func (p *Provider) Has(pool int) bool {
	g := &p.groups[pool]
	return g.sampled || g.hasReady || p.guessOf(pool) != nil
}

// Forgotten reports whether an earlier process had a node for the group's template, and this one has none.
func (p *Provider) Forgotten(pool int) bool {
	return p.past.Sampled[pool] && !p.groups[pool].sampled && p.groups[pool].lostAt == 0
}

// Template returns that of a group that has one. It is good until the next call for the group.
func (p *Provider) Template(pool int) *Template {
	g := &p.groups[pool]
	from, source := g.sample, history.FromNode
	switch {
	case g.sampled && g.lostAt >= 0:
		p.History.Reach(branchRemembered)
		source = history.FromMemory
	case g.sampled:
		p.History.Reach(branchFromNode)
	case p.guessOf(pool) != nil:
		p.History.Reach(branchGuessed)
		return g.guess
	default:
		from = g.anyReady
	}
	if !g.made || g.from != from {
		shape := &p.Shapes.Pools[pool]
		node := kubeapi.Node{Zone: from.zone, AwaitsGPUs: from.awaitsGPUs, LacksDaemonSets: from.lacksDaemonSets}
		g.current, g.from, g.made = Template{NodeSpec: shape.NodeSpec, Zone: from.zone, Free: shape.FreeOn(&node)}, from, true
		g.current.Allocatable, g.current.Taints = shape.AllocatableOn(&node), p.lasting(shape.Taints)
	}
	g.current.Source = source
	return &g.current
}

// lasting returns the taints that a template keeps.
func (p *Provider) lasting(taints []scenarios.Taint) []scenarios.Taint {
	return slices.DeleteFunc(slices.Clone(taints), p.PodRules.IsTransient)
}

// DrawZones is for an iteration whose pods care about zones. Upstream then has drawn the zone of each guess anew,
// and has sampled whichever good node its informer listed first.
func (p *Provider) DrawZones(pool int) {
	zones := p.Shapes.Pools[pool].Zones
	if zones.Len() < 2 || !p.Has(pool) {
		return
	}
	t := p.Template(pool)
	if t.Zone != kubeapi.JoinedZones {
		p.History.Varies |= history.TemplateZone
	}
	if t.Source == history.FromNode && p.groups[pool].sampled && !p.API.ListsInOrder() {
		p.drawSample(pool)
	}
	if t.Source == history.FromGuess && p.Settings.GuessesOneZone {
		p.Clock.Before(p.Clock.Now() + 1) // the next iteration may come out otherwise
		p.place(t, zones.Nth(int(p.past.Zones.Int64N(int64(zones.Len())))))
	}
}

func (p *Provider) drawSample(pool int) {
	var good []sample
	for _, n := range p.Snapshot.Nodes(pool) {
		if n.Owned && p.Usable(n) && p.isSettled(n) {
			good = append(good, p.sampleOf(n))
		}
	}
	if slices.ContainsFunc(good, func(s sample) bool { return s.zone != good[0].zone }) {
		p.History.Reach(branchAnyNode)
		p.Clock.Before(p.Clock.Now() + 1) // the next iteration may come out otherwise
		p.groups[pool].sample = good[p.past.Zones.Int64N(int64(len(good)))]
	}
}
