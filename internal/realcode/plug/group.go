package plug

import (
	"iter"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

// keptLists is how many of a group's latest answers to Nodes are kept up to date.
// The main loop holds on to no more than its cached one and the one before.
const keptLists = 4

// A group is a cloudprovider.Group over the provider. The questions that may not wait
// are answered from what the provider said when it was last idle.
type group struct {
	live     *liveProvider
	pool     int
	known    []known // by instance id
	lists    []list
	revision uint64
}

type known struct {
	owned    bool
	presence cloudprovider.Presence
}

// A list is an answer to Nodes, and our copy of it.
type list struct {
	view      iter.Seq[cloudprovider.Instance]
	instances []cloudprovider.Instance
}

func (g *group) TargetSize() (size int, err error) {
	err = g.live.call(g.pool, history.Ref{}, func() (err error) {
		size, err = g.live.provider.TargetSize(g.pool)
		return err
	})
	return size, err
}

func (g *group) IncreaseSize(delta int, cause history.Ref) error {
	return g.live.call(g.pool, cause, func() error { return g.live.provider.IncreaseSize(g.pool, delta) })
}

func (g *group) DecreaseTargetSize(delta int, cause history.Ref) error {
	return g.live.call(g.pool, cause, func() error { return g.live.provider.DecreaseTargetSize(g.pool, delta) })
}

func (g *group) DeleteNodes(d cloudprovider.Deletion) error {
	return g.live.call(g.pool, d.Cause, func() error { return g.live.provider.DeleteNodes(g.pool, d) })
}

func (g *group) Nodes() ([]cloudprovider.Instance, error) {
	var l list
	err := g.live.call(g.pool, history.Ref{}, func() (err error) {
		if l.view, err = g.live.provider.Nodes(g.pool); err == nil && l.view != nil {
			l.instances = slices.Collect(l.view)
		}
		return err
	})
	if len(l.instances) > 0 {
		g.lists = append(g.lists[max(0, len(g.lists)+1-keptLists):], l)
		l.refreshAnswers() // a watcher may have run since
	}
	return l.instances, err
}

func (g *group) Owns(id int32) bool { return g.about(id).owned }

func (g *group) HasInstance(id int32) cloudprovider.Presence { return g.about(id).presence }

func (g *group) Revision() uint64        { return g.revision }
func (g *group) RevisionOf(int32) uint64 { return g.revision }

func (g *group) about(id int32) known {
	if int(id) < len(g.known) {
		return g.known[id]
	}
	// A VM so new that the provider cannot have heard of it is like the next one to come.
	return g.known[len(g.known)-1]
}

// refreshAnswers brings the answers up to date.
func (g *group) refreshAnswers() {
	provider := g.live.provider
	for id := range int32(g.live.sizes.pools[g.pool].issued + 1) {
		k := known{provider.Owns(g.pool, id), provider.HasInstance(g.pool, id)}
		switch {
		case int(id) == len(g.known):
			g.known = append(g.known, k)
		case g.known[id] == k:
			continue
		}
		g.known[id] = k
		g.revision++
	}
	for _, l := range g.lists {
		if l.refreshAnswers() {
			g.revision++
		}
	}
}

// refreshAnswers copies the states that the provider has changed in a list that it
// handed out. Upstream's main loop sees those, as it holds the provider's own slice.
// It reports whether an error has been attached.
func (l list) refreshAnswers() (newError bool) {
	i := 0
	for instance := range l.view {
		if i < len(l.instances) && l.instances[i].ID == instance.ID {
			newError = newError || instance.Failed && !l.instances[i].Failed
			l.instances[i] = instance
		}
		i++
	}
	return newError
}
