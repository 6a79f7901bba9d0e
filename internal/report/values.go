package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// subject is what the pointer reads from one panel. It is never thinned, as the picture may be.
type subject struct {
	Name string `json:"name"`
	// Series of one name add up.
	Series []series `json:"series"`
}

type series struct {
	Name string `json:"name"`
	// Changes are a second and the value from then on; just a second, if there is no value.
	Changes [][]int64 `json:"changes"`
}

func (s *series) set(at time.Duration, value ...int64) {
	if n := len(s.Changes); n == 0 || !slices.Equal(s.Changes[n-1][1:], value) {
		s.Changes = append(s.Changes, append([]int64{seconds(at)}, value...))
	}
}

func poolSubject(pool int) string { return fmt.Sprint("pool ", pool) }

// subjects returns the values of a run, under the names that plots gives to the areas of a timeline.
func subjects(h *history.History) map[string]subject {
	believed := make([]series, len(h.Pools))
	for _, c := range h.Sizes {
		if c.Reason == history.SizeForgotten {
			believed[c.Pool].set(c.At)
		} else {
			believed[c.Pool].set(c.At, int64(c.To))
		}
	}
	all := map[string]subject{}
	for i, p := range h.Pools {
		believed[i].Name = "believed"
		capacity, ready := series{Name: "Azure's capacity"}, series{Name: "Ready nodes"}
		for _, s := range p.Samples {
			capacity.set(s.At, int64(s.Capacity))
			ready.set(s.At, int64(s.ReadyNodes))
		}
		all[poolSubject(i)] = subject{p.Name, []series{believed[i], capacity, ready}}
	}

	none := series{Name: "pending pods"}
	none.set(0, 0)
	waiting := subject{Series: []series{none}}
	for i, w := range h.Workloads {
		pending, load, replicas, needed := series{Name: none.Name}, series{Name: "requests"}, series{Name: "replicas"}, series{Name: "needed"}
		for _, d := range w.Demand {
			pending.set(d.At, int64(d.Pending))
			load.set(d.At, int64(d.Load))
			replicas.set(d.At, int64(d.Replicas))
			needed.set(d.At, int64(d.Needed))
		}
		waiting.Series = append(waiting.Series, pending)
		if w.Autoscaled {
			all[fmt.Sprint("workload ", i)] = subject{w.Name, []series{load, replicas, needed}}
		}
	}
	all["pending"] = waiting
	return all
}
