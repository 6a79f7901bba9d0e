package scaledown

import (
	"errors"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

// The pace of a drain (actuation.Evictor).
const (
	evictionRetry    = 10 * time.Second
	evictionPoll     = 5 * time.Second
	evictionHeadroom = 30 * time.Second
)

var (
	branchDrained       = history.NewBranch("scale-down: a node is drained")
	branchEvictionFails = history.NewBranch("scale-down: an eviction fails")
	branchPodsLinger    = history.NewBranch("scale-down: a drain waits for pods to go")

	errNotEmpty = errors.New("the node is no longer empty")
	errPodsStay = errors.New("its pods did not go in time")
)

// drainNode follows Evictor.DrainNode. If it returns nil, the node has no pods.
func (a *Actuator) drainNode(d snapshot.Deletion) error {
	pool := &a.API.View().Pools[d.Pool]
	if i, found := pool.Find(d.ID); !found || pool.Nodes[i].Used.Pods == 0 {
		return nil
	}
	if !d.Drain {
		return errNotEmpty
	}
	a.History.Reach(branchDrained)
	e, grace := a.Engine, time.Duration(a.Flags.MaxGracefulTermination)*time.Second
	for giveUp := e.Now() + a.Flags.MaxPodEvictionTime; ; {
		err := a.API.Evict(d.Pool, d.ID, grace, d.Decision)
		if err == nil {
			break
		}
		a.History.Reach(branchEvictionFails)
		e.Sleep(evictionRetry)
		if e.Now() >= giveUp {
			return err
		}
	}
	for giveUp := e.Now() + grace + evictionHeadroom; e.Now() < giveUp; e.Sleep(evictionPoll) {
		if pods, err := a.API.PodsOn(d.Pool, d.ID); err == nil && pods == 0 {
			return nil
		}
		a.History.Reach(branchPodsLinger)
	}
	return errPodsStay
}
