package autoscaler

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
)

// sketch stands for upstream's ClusterSnapshot: the iteration's nodes with pods
// put on them in thought. Each block holds its own part.
//
// Upstream tries nodes in no fixed order; here a pod takes the last that has
// room. For pods of one size that changes no count, and as scale-down looks at
// the first nodes first, few pods are moved twice.
type sketch struct {
	packedAt uint64 // loop.changes when the pending pods were packed
	// clean says that the nodes hold those pods, and none that a drain would move.
	clean bool
	// unplaced is the pending pods that found no room.
	unplaced []kubeapi.Cohort
	// awaited is the groups whose placeholders took pods.
	awaited []int

	guests       []guest
	drawnOn      []*block
	cursors      []cursor // by workload
	placeholders []bins   // by group
	// kin holds, for each workload, the first whose pods are no different to place.
	kin []int32
}

// sheet is a block's part of the sketch, by the nodes' places in the block.
type sheet struct {
	open      blocks.Set // those that can take a pod
	room      [blocks.Size]kubeapi.Resources
	lastGuest [blocks.Size]int32 // 1 + an index into sketch.guests, or 0
}

func (n *node) room() kubeapi.Resources { return n.block.drawn.room[blocks.Place(n.ID)] }
func (n *node) lastGuest() int32        { return n.block.drawn.lastGuest[blocks.Place(n.ID)] }

// countUpcoming follows ClusterStateRegistry.GetUpcomingNodes.
func (l *loop) countUpcoming() {
	for i := range l.groups {
		g := &l.groups[i]
		g.salvo = 0
		upcoming := max(0, g.missing())
		if l.Settings.UpcomingNeedsRequest && (g.request.increase == 0 || g.backedOff(l.Engine.Now())) {
			upcoming = 0
		}
		if upcoming != g.upcoming {
			g.upcoming = upcoming
			l.changes++
		}
	}
}

// hidden reports whether a placeholder stands in for the node.
func (g *group) hidden(n *node) bool { return n.notStarted && g.upcoming > 0 }

// packPending follows upstream's pod list processors. It packs the unschedulable
// pods, and those of nodes being drained, on the nodes and the placeholders.
func (l *loop) packPending() {
	s := &l.sketch
	if s.packedAt == l.changes && !l.thorough {
		return
	}
	s.packedAt, s.clean = l.changes, false
	s.unplaced, s.awaited = s.unplaced[:0], s.awaited[:0]
	if len(l.pending.Cohorts) > 0 || len(l.deletions.draining) > 0 {
		l.drawSketch()
	}
}

func (l *loop) drawSketch() {
	s := &l.sketch
	if s.cursors == nil {
		s.cursors, s.placeholders = make([]cursor, len(l.Shapes.Workloads)), make([]bins, len(l.groups))
		l.scratch.needs = make([]int32, len(l.Shapes.Workloads))
	}
	s.clean, s.guests, s.unplaced, s.awaited = true, s.guests[:0], s.unplaced[:0], s.awaited[:0]
	s.wipe()
	for i := range s.cursors {
		s.cursors[i] = cursor{room: -1}
	}
	for i := range l.groups {
		g := &l.groups[i]
		s.placeholders[i] = s.placeholders[i][:0]
		if l.hasTemplate(g) {
			s.placeholders[i] = append(s.placeholders[i], bin{g.template(), int32(g.upcoming)})
		}
	}
	for _, cohort := range l.pending.Cohorts {
		if cohort.Unschedulable {
			s.unplaced = append(s.unplaced, cohort)
		}
	}
	for _, d := range l.deletions.draining {
		for _, pods := range l.drainedPods(d) {
			s.unplaced = append(s.unplaced, kubeapi.Cohort{Pods: pods, Created: longAgo, Cause: d.decision})
		}
	}
	// Large pods first, as in the estimate, so that they fit on the nodes that it asked for.
	slices.SortStableFunc(s.unplaced, func(a, b kubeapi.Cohort) int {
		first, second := l.Shapes.Workloads[b.Workload].Request, l.Shapes.Workloads[a.Workload].Request
		return cmp.Or(cmp.Compare(first.CPU, second.CPU), cmp.Compare(first.Memory, second.Memory))
	})
	for i := range s.unplaced {
		l.packCohort(&s.unplaced[i])
	}
	s.unplaced = slices.DeleteFunc(s.unplaced, func(c kubeapi.Cohort) bool { return c.Count == 0 })
	for _, b := range s.drawnOn {
		b.hosts = true
		b.rankAgain()
	}
}

// drawOn is called before the sketch changes a node of the block.
func (s *sketch) drawOn(b *block) {
	if !b.drawnOn {
		b.drawnOn, s.drawnOn = true, append(s.drawnOn, b)
	}
}

// wipe takes all that was drawn off the nodes.
func (s *sketch) wipe() {
	for _, b := range s.drawnOn {
		if b.hosts {
			b.rankAgain()
		}
		b.drawn, b.drawnOn, b.hosts = b.blank, false, false
	}
	s.drawnOn = s.drawnOn[:0]
}

// drainedPods follows podlistprocessor.currentlyDrainedPods.
func (l *loop) drainedPods(d deletion) []kubeapi.Pods {
	switch n := l.groups[d.pool].find(d.id); {
	case n == nil || !l.Settings.DrainsNeedRoom:
		return nil
	case l.Settings.TerminatingPodsNeedRoom:
		return slices.Concat(n.Pods, n.Terminating)
	default:
		return n.Pods
	}
}

func (l *loop) packCohort(cohort *kubeapi.Cohort) {
	s, w := &l.sketch, &l.Shapes.Workloads[cohort.Workload]
	cohort.Count -= l.place(cohort.Pods)
	for _, pool := range w.Pools {
		if placed := s.placeholders[pool].pack(w.Request, cohort.Count); placed > 0 {
			cohort.Count -= placed
			s.awaited = append(s.awaited, pool)
		}
	}
}
