package azure

import (
	"fmt"
	"net/http"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	overQuota  = history.NewBranch("azure: the quota refuses a PUT")
	subnetFull = history.NewBranch("azure: the subnet refuses a PUT")
)

// limits is the use of the core quota and the subnet. Every listed VM uses both,
// whatever its state.
type limits struct {
	cores, addresses int64
	largestVM        int64 // in cores
	tight            bool  // some pool may have no room for one more VM
}

// charge brings the limits up to date with the scale set, and records which pools
// they bar from growing.
func (c *Cloud) charge(set *scaleSet) {
	l, added := &c.limits, int64(set.count-set.charged)
	l.cores, l.addresses, set.charged = l.cores+added*set.cores(), l.addresses+added, set.count

	wasTight := l.tight
	l.tight = !c.quotaHolds(l.largestVM) || !c.subnetHolds(1)
	if !wasTight && !l.tight {
		return
	}
	for pool := range c.sets {
		s := &c.sets[pool]
		if c.limitOn(s, 1) == history.NoLimit {
			c.history.CloseSpan(&s.barred)
		} else if s.barred == (history.Ref{}) {
			s.barred = c.history.OpenSpan(history.Barred, pool, history.Ref{})
			c.history.Spans[s.barred.Index].Limit = c.limitOn(s, 1)
		}
	}
}

func (c *Cloud) quotaHolds(cores int64) bool {
	return c.settings.QuotaCores == 0 || c.limits.cores+cores <= int64(c.settings.QuotaCores)
}

func (c *Cloud) subnetHolds(vms int64) bool {
	return c.settings.SubnetAddresses == 0 || c.limits.addresses+vms <= int64(c.settings.SubnetAddresses)
}

// limitOn returns the limit that has no room for all of that many new VMs
// (kubernetes/autoscaler#2607), if one does.
func (c *Cloud) limitOn(set *scaleSet, vms int64) history.Limit {
	switch {
	case vms <= 0:
	case !c.quotaHolds(vms * set.cores()):
		return history.CoreQuota
	case !c.subnetHolds(vms):
		return history.Subnet
	}
	return history.NoLimit
}

func (c *Cloud) refusalFor(limit history.Limit, cores int64) *azureapi.Failure {
	if limit == history.Subnet {
		c.history.Reach(subnetFull)
		return known(codeSubnetFull)
	}
	c.history.Reach(overQuota)
	return &azureapi.Failure{Status: http.StatusConflict, Code: azureapi.CodeNotAllowed, Message: fmt.Sprintf(
		"%s Limit: %d, in use: %d, asked for: %d.", messageQuota, c.settings.QuotaCores, c.limits.cores, cores)}
}
