package azure

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

const s = time.Second

var noCause history.Ref

// A world is a Cloud with an observer that keeps a diary. Each VM has two pods.
type world struct {
	*Cloud
	t     require.TestingT
	diary []string
}

// scenario has a pool of each size, named a, b and so on.
func scenario(sizes ...int) *scenarios.Scenario {
	sc := scenarios.New()
	for i, vms := range sizes {
		pool := scenarios.NewPool(string(rune('a' + i)))
		pool.VMs = vms
		sc.Pools = append(sc.Pools, pool)
	}
	return sc
}

func newWorld(t require.TestingT, sc *scenarios.Scenario, faults ...scenarios.Fault) *world {
	for _, f := range faults {
		if f.Probability == 0 {
			f.Probability = scenarios.Always
		}
		sc.Faults = append(sc.Faults, f)
	}
	e := sim.New(sc.Seed)
	h := history.New(e)
	h.Pools, h.Faults = make([]history.Pool, len(sc.Pools)), make([]history.Fault, len(sc.Faults))
	w := &world{t: t}
	w.Cloud = New(e, h, sc, ScaleSets, w)
	e.RunUntil(0)
	return w
}

func (w *world) note(format string, args ...any) {
	w.diary = append(w.diary, fmt.Sprint(w.engine.Now(), " ")+fmt.Sprintf(format, args...))
}

func (w *world) Booted(_ int, id int32)                    { w.note("booted %d", id) }
func (w *world) Stopped(_ int, ids []int32, _ history.Ref) { w.note("stopped %v", ids) }
func (w *world) Busy(_ int, ids []int32) (nodes, pods int) { return len(ids), 2 * len(ids) }

func (w *world) HasNode(int, int32) bool { return true }
func (w *world) Accepted(history.Ref)    {}
func (w *world) Removed(_ int, ids []int32, removal history.Ref) {
	w.note("%s removed %v", w.history.Removals[removal.Index].By, ids)
}

func (w *world) until(at time.Duration) { w.engine.RunUntil(at) }

func (w *world) resize(capacity int) *azureapi.Watch {
	op, reply := w.SetCapacity(0, capacity, 0, noCause)
	require.Nil(w.t, reply.Err)
	return w.Watch(op.ID)
}

func (w *world) delete(ids ...int32) *azureapi.Watch {
	op, reply := w.DeleteInstances(0, ids, false, noCause)
	require.Nil(w.t, reply.Err)
	return w.Watch(op.ID)
}

// state is the first pool as "capacity: VMs". After its id, a VM has C, D or F if it
// is Creating, Deleting or Failed, and a dash if it has been stopped.
func (w *world) state() string {
	return fmt.Sprintf("%d: %s", w.Peek(0).Capacity, show(w.sets[0].list()))
}

func show(vms []azureapi.VM) string {
	var words []string
	for _, v := range vms {
		word := fmt.Sprint(v.ID) + map[azureapi.Provisioning]string{azureapi.Creating: "C", azureapi.Deleting: "D", azureapi.Failed: "F"}[v.Provisioning]
		if v.Power == azureapi.Stopped || v.Power == azureapi.Deallocated {
			word += "-"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// spans lists those of a kind as "pool from-until".
func (w *world) spans(kind history.SpanKind) []string {
	var spans []string
	for _, span := range w.history.Spans {
		if span.Kind == kind {
			until := span.Until.String()
			if span.Until == sim.Never {
				until = ""
			}
			spans = append(spans, fmt.Sprintf("%d %s-%s", span.Pool, span.At, until))
		}
	}
	return spans
}

func (w *world) lastCall() history.Call { return w.history.Calls[len(w.history.Calls)-1] }

func after(d time.Duration) *scenarios.Range { return &scenarios.Range{Min: d, Max: d} }

func status(code int) *int { return &code }

// count is how many lines of the diary have the word.
func (w *world) count(word string) int { return strings.Count(strings.Join(w.diary, "\n"), word) }
