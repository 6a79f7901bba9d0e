package generate

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

// near draws a time around the moment: at it, between a read and its write, in one of the
// loops before or after, or while an operation or a cache's life runs.
func (m *mutator) near() time.Duration {
	at := m.aim.At
	switch call := min(m.s.Azure.CallTime.Max, time.Minute); m.IntN(6) {
	case 0:
		at -= (time.Duration(m.IntN(40)) * call / 10).Truncate(time.Millisecond)
	case 1:
		at = at.Truncate(time.Second) + time.Second
	case 2:
		at -= m.upTo(20 * time.Second)
	case 3:
		at += m.upTo(20 * time.Second)
	case 4:
		at -= m.upTo(2 * time.Minute)
	default:
		at += m.upTo(2 * time.Minute)
	}
	return inBusyPhase(at)
}

func (d *drawer) upTo(t time.Duration) time.Duration {
	return time.Duration(d.IntN(int(t/time.Second)+1)) * time.Second
}

func inBusyPhase(at time.Duration) time.Duration { return min(max(at, 0), busyPhase) }

// write picks one of the parent's, and mostly the one that is closest to the moment.
func (m *mutator) write() (write, bool) {
	if len(m.parent.writes) == 0 {
		return write{}, false
	}
	if percent(m, 25) {
		return oneOf(m, m.parent.writes...), true
	}
	return slices.MinFunc(m.parent.writes, func(a, b write) int {
		return cmp.Compare((a.at - m.aim.At).Abs(), (b.at - m.aim.At).Abs())
	}), true
}

// addWriteFault spoils one of the parent's writes.
func (m *mutator) addWriteFault() bool {
	w, ok := m.write()
	i := slices.IndexFunc(m.kinds.faults, func(k apiFaults) bool { return k.api == w.api })
	return ok && i >= 0 && m.insertFault(m.kinds.faults[i], w.at.Truncate(time.Second), w.pool)
}

// raceWrite has someone else resize the pool after the reads behind a decision, and before its write.
func (m *mutator) raceWrite() bool {
	w, ok := m.write()
	if !ok || !slices.Contains(m.kinds.actions, scenarios.DoSetCapacity) {
		return false
	}
	from := max(0, w.decided-m.upTo(10*time.Second))
	at := from + ((w.at - from) / 100 * time.Duration(m.IntN(100))).Truncate(time.Millisecond)
	by := m.few(w.staying) * oneOf(m, 1, -1, -1)
	return m.insertEvent(scenarios.Event{
		At: at, Do: scenarios.DoSetCapacity, Pool: nameInFile(m.s, w.pool), Capacity: max(0, w.staying+by),
	})
}

func (m *mutator) addFault() bool {
	return len(m.kinds.faults) > 0 && m.insertFault(oneOf(m, m.kinds.faults...), m.near(), m.aim.Pool)
}

// insertFault puts it first, since the first match wins.
func (m *mutator) insertFault(k apiFaults, from time.Duration, pool int) bool {
	m.s.Faults = m.s.Faults[:min(len(m.s.Faults), maxFaults-1)]
	m.focus = &m.s.Pools[pool]
	m.s.Faults = slices.Insert(m.s.Faults, 0, m.fault(k.api, m.effect(k), from))
	return true
}

func (m *mutator) effect(k apiFaults) scenarios.Effect { return weighted(m, k.effects, effectWeight) }

// redrawFault keeps a fault's api and about its start.
func (m *mutator) redrawFault() bool {
	if len(m.s.Faults) == 0 {
		return false
	}
	f := &m.s.Faults[m.IntN(len(m.s.Faults))]
	effect, from := f.Effect, f.From
	if percent(m, 40) {
		k := m.kinds.faults[slices.IndexFunc(m.kinds.faults, func(k apiFaults) bool { return k.api == f.API })]
		effect = m.effect(k)
	}
	if percent(m, 30) {
		from = m.near()
	}
	m.focus = &m.s.Pools[m.aim.Pool]
	*f = m.fault(f.API, effect, from)
	return true
}

func (m *mutator) addEvent() bool {
	others := m.otherActions()
	if len(others) == 0 {
		return false
	}
	// The event is sized for the pool as it stands at the moment.
	now := m.s.Pools[m.aim.Pool]
	now.VMs, now.FailedVMs = int(m.aim.State.Staying()), 0
	m.focus = &now
	return m.insertEvent(m.event(weighted(m, others, actionWeight), m.near()))
}

func (m *mutator) insertEvent(e scenarios.Event) bool {
	if len(m.s.Events) >= maxEvents {
		i := m.IntN(len(m.s.Events))
		m.s.Events = slices.Delete(m.s.Events, i, i+1)
	}
	m.s.Events = append(m.s.Events, e)
	return true
}

// raiseDemand asks for a scale-up at the moment.
func (m *mutator) raiseDemand() bool {
	return m.changeDemand(m.near(), func(w *scenarios.Workload, replicas int) int {
		room, perNode := m.room(w)
		if percent(m, 50) { // more than the nodes of that time can take
			replicas = max(replicas, room+perNode*(int(m.aim.State.ReadyNodes)-m.s.Pools[m.aim.Pool].VMs))
		}
		return replicas + perNode*m.few(replicas/perNode)
	})
}

// lowerDemand frees nodes, mostly so early that their scale-down is due at the moment.
func (m *mutator) lowerDemand() bool {
	at := m.near()
	if percent(m, 80) {
		at -= m.space.unneededTime
	}
	return m.changeDemand(max(at, 0), func(w *scenarios.Workload, replicas int) int {
		_, perNode := m.room(w)
		return max(0, oneOf(m, 0, replicas-perNode, replicas-perNode*m.few(replicas/perNode)))
	})
}

func (m *mutator) changeDemand(at time.Duration, change func(w *scenarios.Workload, replicas int) int) bool {
	i := m.IntN(len(m.s.Workloads))
	w := &m.s.Workloads[i]
	if !slices.Contains(m.kinds.actions, scenarios.DoScale) || !isScaled(w) {
		return false
	}
	replicas := replicasAt(m.s, i, at)
	to := change(w, replicas)
	return to != replicas && m.insertEvent(m.scaleEvent(w, at, to))
}

func replicasAt(s *scenarios.Scenario, workload int, at time.Duration) int {
	replicas, since := s.Workloads[workload].Replicas, time.Duration(0)
	for i := range s.Events {
		e := &s.Events[i]
		if e.Do == scenarios.DoScale && s.WorkloadIndex(e.Workload) == workload && since <= e.At && e.At <= at {
			replicas, since = e.Replicas, e.At
		}
	}
	return replicas
}

// moveEvent shifts an event to the moment, or by a little.
func (m *mutator) moveEvent() bool {
	if len(m.s.Events) == 0 {
		return false
	}
	if e := &m.s.Events[m.IntN(len(m.s.Events))]; percent(m, 30) {
		e.At = m.near()
	} else {
		by := oneOf(m, 15*time.Second, time.Minute, 5*time.Minute)
		e.At = inBusyPhase(e.At - by + m.upTo(2*by))
	}
	return true
}

// dropLater drops what begins after the moment, and so had no part in it.
func (m *mutator) dropLater() {
	m.s.Events = slices.DeleteFunc(m.s.Events, func(e scenarios.Event) bool { return e.At > m.aim.At })
	m.s.Faults = slices.DeleteFunc(m.s.Faults, func(f scenarios.Fault) bool { return f.From > m.aim.At })
}

func (m *mutator) dropOne() bool {
	faults, events := len(m.s.Faults), len(m.s.Events)
	if faults+events == 0 {
		return false
	}
	if i := m.IntN(faults + events); i < faults {
		m.s.Faults = slices.Delete(m.s.Faults, i, i+1)
	} else {
		m.s.Events = slices.Delete(m.s.Events, i-faults, i-faults+1)
	}
	return true
}

// moveBound puts the pool's min or max right beside its true or believed size at the moment.
func (m *mutator) moveBound() bool {
	if m.fixedPools() {
		return false
	}
	p, state := &m.s.Pools[m.aim.Pool], m.aim.State
	before, size := *p, int(oneOf(m, state.Staying(), state.CurSize))+m.IntN(2)
	if percent(m, 75) {
		p.Min = min(max(size, 0), p.VMs)
	} else {
		p.Max = max(size, p.VMs+p.FailedVMs, 1)
	}
	return p.Min != before.Min || p.Max != before.Max
}

func (m *mutator) addOrRemoveVMs() bool {
	return m.resizePool(func(p *scenarios.Pool) { p.VMs = min(max(p.VMs+oneOf(m, 1, 2, 4, -1, -2), p.Min), maxVMs) })
}

func (m *mutator) emptyPool() bool {
	return m.resizePool(func(p *scenarios.Pool) { p.Min, p.VMs, p.FailedVMs = 0, 0, 0 })
}

// makeSpot has the provider read the pool's size in its other way.
func (m *mutator) makeSpot() bool {
	if p := &m.s.Pools[m.aim.Pool]; p.Spot || p.Deallocates() {
		return false
	}
	return m.resizePool(func(p *scenarios.Pool) { p.Spot = true })
}

func (m *mutator) changeFailedVMs() bool {
	return m.resizePool(func(p *scenarios.Pool) { p.FailedVMs = oneOf(m, 0, 1, 2, 3, 5) })
}

func (m *mutator) resizePool(change func(*scenarios.Pool)) bool {
	if m.fixedPools() || m.s.Azure.QuotaCores+m.s.Azure.SpotQuotaCores+m.s.Azure.SubnetAddresses > 0 {
		return false // a limit was drawn to hold the VMs of the start
	}
	p := &m.s.Pools[m.aim.Pool]
	change(p)
	p.Max = max(p.Max, p.VMs+p.FailedVMs)
	return true
}

func (m *mutator) fixedPools() bool { return len(m.space.base.Pools) > 0 }

// changeTimes changes how long things take.
func (m *mutator) changeTimes() bool {
	if m.space.clusterGiven || percent(m, 50) {
		m.callTime()
		return m.space.base.Azure.CallTime.Max == 0
	}
	m.timing()
	return true
}

// changeWorld changes how Azure or Kubernetes behaves.
func (m *mutator) changeWorld() bool {
	if m.space.clusterGiven {
		return false
	}
	switch m.IntN(5) {
	case 0, 1, 2:
		m.undocumented()
	case 3:
		m.limits()
	default:
		m.s.Azure, m.s.Kubernetes = m.space.base.Azure, m.space.base.Kubernetes
		m.s.Azure.Client = oneOf(m, scenarios.SDK, scenarios.Instant)
	}
	return true
}

// dropOtherPools leaves only the pool of the moment.
func (m *mutator) dropOtherPools() {
	s := m.s
	if m.fixedPools() || len(s.Pools) == 1 {
		return
	}
	s.Pools = s.Pools[m.aim.Pool : m.aim.Pool+1]
	elsewhere := func(pool string) bool { return pool != "" && pool != s.Pools[0].Name }
	s.Faults = slices.DeleteFunc(s.Faults, func(f scenarios.Fault) bool { return elsewhere(f.Pool) })
	s.Events = slices.DeleteFunc(s.Events, func(e scenarios.Event) bool { return elsewhere(e.Pool) })
	s.Workloads = slices.Clone(s.Workloads)
	for i := range s.Workloads {
		s.Workloads[i].Pools = nil
	}
}

// lengthenFault lets one hit every call, for as long as any that is drawn.
func (m *mutator) lengthenFault() bool {
	if len(m.s.Faults) == 0 {
		return false
	}
	f := &m.s.Faults[m.IntN(len(m.s.Faults))]
	if f.Times, f.Probability = 0, scenarios.Always; f.Until > 0 {
		f.Until = max(f.Until, f.From+longestFault)
	}
	if f.API == scenarios.SetCapacity && percent(m, 50) {
		f.Until = 0
	}
	return true
}
