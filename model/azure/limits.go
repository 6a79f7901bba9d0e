package azure

import (
	"fmt"
	"net/http"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

var (
	overQuota  = history.NewBranch("azure: the quota refuses a PUT")
	subnetFull = history.NewBranch("azure: the subnet refuses a PUT")
)

// limits are the subscription's two quotas of cores, and the subnet's addresses. Every
// listed VM uses one quota and the subnet, whatever its state.
type limits struct {
	regular, spot, subnet allowance
	shared                bool // Spot VMs use the regular quota

	largestVM int64 // in cores
	tight     bool  // some pool may have no room for one more VM
}

// An allowance is one limit, and how much of it is used.
type allowance struct {
	kind       history.Limit
	size, used int64 // a size of 0 is no limit
}

func (a *allowance) holds(more int64) bool { return a.size == 0 || a.used+more <= a.size }

func newLimits(a *scenarios.Azure) limits {
	return limits{
		shared:  a.SpotSharesQuota,
		regular: allowance{kind: history.CoreQuota, size: int64(a.QuotaCores)},
		spot:    allowance{kind: history.SpotQuota, size: int64(a.SpotQuotaCores)},
		subnet:  allowance{kind: history.Subnet, size: int64(a.SubnetAddresses)},
	}
}

func (l *limits) quotaOf(set *scaleSet) *allowance {
	if set.spec.Spot && !l.shared {
		return &l.spot
	}
	return &l.regular
}

// charge brings the limits up to date with the scale set, and records which pools
// they bar from growing. One that can start a parked VM is not.
func (c *Cloud) charge(set *scaleSet) {
	l, added := &c.limits, int64(set.count-set.charged)
	l.quotaOf(set).used += added * set.cores
	l.subnet.used += added
	set.charged = set.count

	wasTight := l.tight
	l.tight = !l.regular.holds(l.largestVM) || !l.spot.holds(l.largestVM) || !l.subnet.holds(1)
	if !wasTight && !l.tight {
		return
	}
	for pool := range c.sets {
		s := &c.sets[pool]
		if limit := c.limitOn(s, 1); limit == history.NoLimit || s.parkedVMs() > 0 {
			c.history.CloseSpan(&s.barred)
		} else if s.barred == (history.Ref{}) {
			s.barred = c.history.OpenSpan(history.Barred, pool, history.Ref{})
			c.history.Spans[s.barred.Index].Limit = limit
		}
	}
}

// limitOn returns the limit that has no room for all of that many new VMs
// (kubernetes/autoscaler#2607), if one does.
func (c *Cloud) limitOn(set *scaleSet, vms int64) history.Limit {
	switch quota := c.limits.quotaOf(set); {
	case vms <= 0:
	case !quota.holds(vms * set.cores):
		return quota.kind
	case !c.limits.subnet.holds(vms):
		return c.limits.subnet.kind
	}
	return history.NoLimit
}

func (c *Cloud) refusalFor(limit history.Limit, set *scaleSet, vms int64) *azureapi.Failure {
	if limit == history.Subnet {
		c.history.Reach(subnetFull)
		return known(codeSubnetFull)
	}
	c.history.Reach(overQuota)
	quota, message := c.limits.quotaOf(set), messageQuota
	if limit == history.SpotQuota {
		message = messageSpotQuota
	}
	return &azureapi.Failure{Status: http.StatusConflict, Code: azureapi.CodeNotAllowed, Message: fmt.Sprintf(
		"%s Limit: %d, in use: %d, asked for: %d.", message, quota.size, quota.used, vms*set.cores)}
}
