package fit

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
)

// gaps says where a replay can follow the log and still lack what really happened.
func (t *trial) gaps() (all []string) {
	for i := range t.pools {
		p, name := &t.pools[i], t.s.Pools[i].Name
		_, drifted := t.sizes[i]
		if !t.atStart && !drifted && len(p.increases) > 0 && len(between(p.renewals, -forever, p.increases[0].at+1)) == 0 {
			all = append(all, fmt.Sprintf("pool %s grows at %s from a size of %d that the log does not show being read from Azure; "+
				"if that had drifted before the log begins, the replay lacks the harm, so import a log that begins earlier",
				name, t.clock(p.increases[0].at), p.increases[0].from))
		}
		if len(p.deletes) == 0 && p.failedDeletes > 1 {
			all = append(all, fmt.Sprintf("%d failed deletes in pool %s are left out: the log lacks the lines on which they begin; import it unfiltered",
				p.failedDeletes, name))
		}
	}
	if restarts := slices.DeleteFunc(slices.Clone(t.starts), func(at time.Duration) bool { return len(t.loops) == 0 || at <= t.loops[0].at }); len(restarts) > 0 {
		all = append(all, fmt.Sprintf("the log has %s, the first at %s; each is replayed as a planned one, so a crash does not show as autoscaler-stays-up",
			prose.Count(len(restarts), "restart"), t.clock(restarts[0])))
	}
	return all
}
