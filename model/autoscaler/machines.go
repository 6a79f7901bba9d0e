package autoscaler

import (
	"strings"

	"github.com/azscalesim/azscalesim/model/history"
)

// This file has what only a group of single machines can get wrong: the two
// spellings of a provider ID, and a missing template.

var (
	branchIDMismatch = history.NewBranch("machines: a node spells its provider ID differently")
	branchNoTemplate = history.NewBranch("machines: a group has no template")
)

// ownsNode follows NodeGroupForNode, which may compare IDs more loosely than the loop does.
func (l *loop) ownsNode(g *group, id int32) bool {
	if g.machines == nil {
		return g.Owns(id)
	}
	return g.machines.OwnsNode(l.api.ProviderID(g.index, id))
}

// misspelt reports whether the loop, which compares whole IDs, fails to match an
// instance with the node that it has.
func (l *loop) misspelt(g *group, id int32) bool {
	listed, registered := g.machines.ProviderID(id), l.api.ProviderID(g.index, id)
	if listed == registered || l.Settings.IDsIgnoreCase && strings.EqualFold(listed, registered) {
		return false
	}
	if n := g.find(id); !n.misspelt {
		n.misspelt = true
		l.History.Reach(branchIDMismatch)
		l.History.AddMishap(history.Mishap{Entry: history.Because(g.index, history.Ref{}), Kind: history.IDMismatch, IDs: []int32{id}})
	}
	return true
}

func (g *group) exists() bool { return g.machines == nil || g.machines.Exists() }

// hasTemplate follows MixedTemplateNodeInfoProvider.Process: a remembered node,
// the provider's own template, or any ready node.
func (l *loop) hasTemplate(g *group) bool {
	return g.machines == nil || g.machines.HasTemplate() || g.census.ready > 0 || g.hasSample && !l.Settings.ForgetsTemplates
}

// lacksTemplate reports whether some group has none and needs one, for the
// cluster's totals or for its upcoming nodes. That fails every scale-up.
func (l *loop) lacksTemplate() bool {
	for i := range l.groups {
		g := &l.groups[i]
		needed := g.upcoming > 0 || !l.Settings.TotalsFromNodes
		if needed && g.exists() && !l.hasTemplate(g) {
			l.History.Reach(branchNoTemplate)
			l.hold(i, history.NoTemplate, history.Ref{})
			l.health.trouble = l.heldBy(i)
			return true
		}
	}
	return false
}
