package kube

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// link is the way from one controller to the API server. It outlives the
// controller's restarts.
type link struct {
	name    string
	outages []outage    // those that hold now; the first decides how requests fail
	latest  history.Ref // the last Outage span
	up      sim.Signal
	client  *client // the controller's current connection
}

type outage struct {
	effect scenarios.Effect
	span   history.Ref
}

// effect returns how requests fail now, or "" if they do not.
func (l *link) effect() scenarios.Effect {
	if len(l.outages) == 0 {
		return ""
	}
	return l.outages[0].effect
}

func (l *link) podsMarked(n int32) {
	if l.client != nil {
		l.client.podsMarked(n)
	}
}

func (c *Cluster) link(name string) *link {
	if i := slices.IndexFunc(c.links, func(l *link) bool { return l.name == name }); i >= 0 {
		return c.links[i]
	}
	l := &link{name: name}
	l.up.Raise(c.engine)
	c.links = append(c.links, l)
	return l
}

// cut cuts the named client off from the API server until the given instant.
func (c *Cluster) cut(client string, effect scenarios.Effect, until time.Duration, cause history.Ref) {
	l := c.link(client)
	span := c.history.OpenSpan(history.Outage, history.NoPool, cause)
	c.history.Spans[span.Index].Client = client
	l.outages, l.latest = append(l.outages, outage{effect, span}), span
	if until < sim.Never {
		c.engine.At(until, tick.World, func() {
			l.outages = slices.DeleteFunc(l.outages, func(o outage) bool { return o.span == span })
			c.history.CloseSpan(&span)
			if len(l.outages) == 0 {
				l.up.Raise(c.engine)
			} else {
				l.latest = l.outages[len(l.outages)-1].span
			}
		})
	}
	if l.up.Raised() {
		l.up.Clear()
		if l.client != nil {
			l.client.cut()
		}
	}
}

// triggeredFault is a fault that each scale operation sets off.
type triggeredFault struct {
	index          int
	random         sim.Rand
	timesTriggered int // how often it has been set off
}

func (c *Cluster) planOutages() {
	for i := range c.scenario.Faults {
		f := &c.scenario.Faults[i]
		if f.API != scenarios.KubernetesAPI {
			continue
		}
		random := c.engine.Rand("outage", cmp.Or(f.Name, strconv.Itoa(i)))
		if f.Trigger != "" {
			c.triggered = append(c.triggered, triggeredFault{index: i, random: random})
			continue
		}
		if happens(f, &random) {
			c.planOutage(i, f.From, cmp.Or(f.Until, sim.Never), history.FaultRef(i))
		}
	}
}

// ScaleOperation tells the cluster that Azure accepted a write, which sets off
// the faults that wait for one.
func (c *Cluster) ScaleOperation(pool int, call history.Ref) {
	now := c.engine.Now()
	for i := range c.triggered {
		t := &c.triggered[i]
		f := &c.scenario.Faults[t.index]
		inWindow := f.From <= now && now < cmp.Or(f.Until, sim.Never)
		coversPool := f.Pool == "" || f.Pool == c.scenario.Pools[pool].Name
		spent := f.Times > 0 && t.timesTriggered >= f.Times
		if !inWindow || !coversPool || spent || !happens(f, &t.random) {
			continue
		}
		t.timesTriggered++
		from := now
		if f.After != nil {
			from += t.random.Between(f.After.Min, f.After.Max)
		}
		c.planOutage(t.index, from, from+t.random.Between(f.Lasts.Min, f.Lasts.Max), call)
	}
}

func happens(f *scenarios.Fault, random *sim.Rand) bool {
	return f.Probability == scenarios.Always || random.Int64N(int64(scenarios.Always)) < int64(f.Probability)
}

func (c *Cluster) planOutage(fault int, from, until time.Duration, cause history.Ref) {
	f := &c.scenario.Faults[fault]
	c.engine.At(from, tick.World, func() {
		c.history.Fire(fault)
		c.cut(cmp.Or(f.Client, scenarios.AutoscalerClient), f.Effect, until, cause)
	})
}
