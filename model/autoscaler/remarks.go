package autoscaler

import (
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// These are the remarks that take some work, which is spared if nobody listens.

func (l *loop) sayUnregistered() {
	if l.History.Listener == nil {
		return
	}
	absent := 0
	for i := range l.groups {
		absent += len(l.groups[i].census.absent)
	}
	if absent > 0 {
		l.History.Tell(history.Remark{Topic: history.Unregistered, Pool: history.NoPool, Count: absent})
	}
}

func (l *loop) sayPods(pods []kubeapi.Pods) {
	count := 0
	for _, p := range pods {
		count += int(p.Count)
	}
	l.History.Tell(history.Remark{Topic: history.PodsNeedNodes, Pool: history.NoPool, Count: count})
}

func (l *loop) sayIncrease(in increase, kind history.DecisionKind) {
	r := history.Remark{Topic: history.Growing, Pool: in.group.index, From: in.from, Size: in.from + in.nodes, Max: in.group.Max}
	if kind == history.ScaleUpToMin {
		r.Topic = history.GrowingToMin
	}
	l.History.Tell(r)
}

func (l *loop) sayUnneeded() {
	if l.History.Listener == nil {
		return
	}
	for _, list := range l.planner.lists {
		for c := range list.all() {
			l.History.Tell(history.Remark{Topic: history.Unneeded, Pool: c.group.index, VM: int(c.node.ID), For: l.now - c.node.unneededSince})
		}
	}
}
