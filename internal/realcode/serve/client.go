package serve

import (
	"fmt"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// listsToLearn is how many lists of scale sets a client may take to follow their tags.
// Upstream discovers its node groups in the list of the reload before.
const listsToLearn = 2

// remoteClient is the world's controller: whoever calls the server. It is used in turns.
type remoteClient struct {
	server *Server
	// shown is the scenario as Azure shows it, with the latest bounds in the tags.
	shown *scenarios.Scenario
	// unlearned counts, by pool, the lists that are still to come before those bounds apply.
	unlearned []int
}

func (s *Server) newClient(w *replay.World) replay.Controller {
	s.client = &remoteClient{server: s, shown: w.Scenario.Clone(), unlearned: make([]int, len(w.Scenario.Pools))}
	return s.client
}

func (c *remoteClient) tell(line string) { c.server.log(c.server.world.Engine.Now(), line) }

func (c *remoteClient) Restart(bool, history.Ref) {
	c.tell("a restart is due, which serve cannot do: restart the client yourself")
}

// SetBounds edits the tags. Until the client can know of that, it may keep to the old bounds or the new.
func (c *remoteClient) SetBounds(pool int, b history.Bounds, _ history.Ref) {
	h, p := c.server.world.History, &c.shown.Pools[pool]
	p.Min, p.Max, c.unlearned[pool] = b.Min, b.Max, listsToLearn
	old := h.Pools[pool].LatestBounds()
	h.SetBounds(pool, history.Bounds{Min: min(old.Min, b.Min), Max: max(old.Max, b.Max)})
	c.tell(fmt.Sprintf("the tags of %s now say %d to %d; restart a client that has --nodes with --nodes=%[2]d:%[3]d:%[1]s",
		p.Name, b.Min, b.Max))
}

// landed is told of each reply of Azure.
func (c *remoteClient) landed(api history.API, _ int, reply azureapi.Reply) {
	if api != history.ListScaleSets || reply.Err != nil {
		return
	}
	for pool, p := range c.shown.Pools {
		if c.unlearned[pool]--; c.unlearned[pool] == 0 {
			c.server.world.History.SetBounds(pool, history.Bounds{Min: p.Min, Max: p.Max})
		}
	}
}

func (*remoteClient) Finish() {}
