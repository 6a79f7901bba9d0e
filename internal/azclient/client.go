// Package azclient is the layer between a provider and the model of Azure: the time
// that calls take and, for the sdk client, each release's polling, retries,
// time-outs and lock-outs.
package azclient

import (
	"time"

	"github.com/azscalesim/azscalesim/internal/cloud"
	"github.com/azscalesim/azscalesim/internal/history"
	"github.com/azscalesim/azscalesim/internal/nodegroup"
	"github.com/azscalesim/azscalesim/model/azure"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// callTimeout is what the provider allows each list and write (vmssContextTimeout).
const callTimeout = 3 * time.Minute

var (
	errTimeout        = &cloud.Failure{Code: "Timeout", Message: "context deadline exceeded"}
	errPollingTimeout = &cloud.Failure{Code: cloud.CodePollingTimeout, Message: "context deadline exceeded"}
)

type client struct {
	engine  *sim.Engine
	history *history.History
	cloud   *azure.Cloud

	callTime scenarios.Range
	rand     sim.Rand
}

// New returns the scenario's client, for one life of the autoscaler.
func New(env nodegroup.Env, c *azure.Cloud, s *scenarios.Scenario) cloud.Client {
	return &client{engine: env.Engine, history: env.History, cloud: c, callTime: s.Azure.CallTime, rand: env.Engine.Rand("callTime")}
}

func (c *client) ListScaleSets() (sets []cloud.ScaleSet, err error) {
	err = c.call(func() (r cloud.Reply) { sets, r = c.cloud.ListScaleSets(); return r })
	return sets, err
}

func (c *client) GetScaleSet(pool int) (set cloud.ScaleSet, err error) {
	err = c.call(func() (r cloud.Reply) { set, r = c.cloud.GetScaleSet(pool); return r })
	return set, err
}

func (c *client) ListVMs(pool int) (vms []cloud.VM, err error) {
	err = c.call(func() (r cloud.Reply) { vms, r = c.cloud.ListVMs(pool); return r })
	return vms, err
}

func (c *client) SetCapacity(pool, capacity int, ifMatch cloud.ETag, cause history.Ref) (op cloud.Operation, err error) {
	err = c.call(func() (r cloud.Reply) { op, r = c.cloud.SetCapacity(pool, capacity, ifMatch, cause); return r })
	return op, err
}

func (c *client) DeleteInstances(pool int, ids []int32, force bool, cause history.Ref) (op cloud.Operation, err error) {
	err = c.call(func() (r cloud.Reply) { op, r = c.cloud.DeleteInstances(pool, ids, force, cause); return r })
	return op, err
}

func (c *client) Wait(op cloud.Operation, deadline time.Duration) (cloud.ETag, error) {
	w := c.cloud.Watch(op.ID)
	if !w.Done.Wait(c.engine, deadline) {
		return 0, errPollingTimeout
	}
	if w.Err != nil {
		return 0, w.Err
	}
	return w.ETag, nil
}

func (c *client) call(send func() cloud.Reply) error {
	trip := c.rand.Between(c.callTime.Min, c.callTime.Max)
	c.engine.Sleep(trip / 2)
	reply := send()
	if trip+reply.Delay >= callTimeout {
		c.engine.Sleep(callTimeout - trip/2)
		return errTimeout
	}
	c.engine.Sleep(trip - trip/2 + reply.Delay)
	if reply.Err != nil {
		return reply.Err
	}
	return nil
}
