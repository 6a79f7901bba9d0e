// Package explain finds in a history why things went wrong, and tells it in words.
package explain

import (
	"net/http"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// Cause is a kind of cause, in a few words that hold no number, time or name. Search
// names its findings after it, and compare picks its remedies by it.
type Cause string

// Why a believed size was wrong.
const (
	FailingDeletes    Cause = "failing deletes"
	UnseenDeletes     Cause = "hanging or unseen deletes"
	OutsideGrowth     Cause = "outside growth"
	OutsideShrink     Cause = "outside shrink or eviction"
	LostReply         Cause = "lost reply"
	WrongRead         Cause = "wrong read"
	FailedScaleUp     Cause = "failed scale-up"
	StaleAfterDeletes Cause = "stale size after deletes"
	StaleAfterScaleUp Cause = "stale size after a scale-up"
	Uncounted         Cause = "VMs that Azure does not count"
	FrozenSize        Cause = "frozen size"
	// WrongSize is for a size of which the history shows no more than that.
	WrongSize Cause = "wrong believed size"
)

// Why VMs went although the size was right.
const (
	BatchDelete     Cause = "batch delete"
	UncheckedDelete Cause = "unchecked delete"
	CleanUp         Cause = "clean-up of VMs"
	IDMismatch      Cause = "ID mismatch"
	Untainted       Cause = "pods on a node being deleted"
	SpotEviction    Cause = "Spot eviction"
	OutsideWriter   Cause = "outside writer"
)

// Why pods waited.
const (
	PoolAtMax         Cause = "pool at its max"
	Quota             Cause = "quota"
	SpotQuota         Cause = "Spot quota"
	Subnet            Cause = "subnet"
	AllocationFailure Cause = "allocation failure"
	Throttling        Cause = "throttling"
	Backoff           Cause = "backoff"
	UnhealthyCluster  Cause = "unhealthy cluster"
	UnhealthyNodes    Cause = "unhealthy nodes"
	ClusterLimit      Cause = "cluster limit"
	FitsNoPool        Cause = "fits no pool"
	Template          Cause = "does not fit the template"
	TemplateZone      Cause = "template in another zone"
	LostTemplate      Cause = "template lost in a restart"
	WrongTemplate     Cause = "wrong template"
	ZoneSpread        Cause = "zone spread"
	Expendable        Cause = "expendable pods"
	NoTemplate        Cause = "no template"
	FailedVMs         Cause = "failed VMs"
	NodesNeverCome    Cause = "nodes that never come"
	SlowProvisioning  Cause = "slow provisioning"
	Provisioning      Cause = "nodes on their way"
	ScaleUpDelay      Cause = "new-pod-scale-up-delay"
	ScanInterval      Cause = "scan interval"
	NoScaleUp         Cause = "no scale-up"
)

// Why empty or underused VMs stayed.
const (
	ScaleDownOff         Cause = "scale-down turned off"
	UtilizationThreshold Cause = "utilization threshold"
	Cooldown             Cause = "scale-down-delay-after-add"
	DaemonSets           Cause = "DaemonSets"
	DisruptionBudget     Cause = "disruption budget"
	NotSafeToEvict       Cause = "not safe to evict"
	BarePod              Cause = "bare pod"
	LocalStorage         Cause = "local storage"
	SystemPod            Cause = "kube-system pod"
	MinReplicas          Cause = "min-replica-count"
	NoScaleDown          Cause = "no scale-down"
)

// Why the autoscaler, or a pod autoscaler, did not do its work.
const (
	FailedReads  Cause = "failed reads"
	MissingSet   Cause = "missing scale set"
	FailingLoops Cause = "failing loops"
	BlockedCall  Cause = "blocked call"
	Outage       Cause = "API server outage"
	SlowStart    Cause = "slow start"
	Restart      Cause = "restart"
	Crash        Cause = "crash"
	// SlowPodAutoscaler is for one that could reach the API server all along.
	SlowPodAutoscaler Cause = "slow pod autoscaler"
	// UncheckedScaleUp is a capacity above the max that no other writer led to.
	UncheckedScaleUp Cause = "unchecked scale-up"
)

// causeOfFailure reads the error of a PUT that Azure refused, or whose operation failed.
func causeOfFailure(c *history.Call) Cause {
	switch {
	case c.Outcome == history.LostReply:
		return LostReply
	case c.Limit == history.SpotQuota:
		return SpotQuota
	case c.Limit == history.CoreQuota, strings.Contains(c.Code, "Quota"):
		return Quota
	case c.Limit == history.Subnet, strings.Contains(c.Code, "Subnet"):
		return Subnet
	case c.Status == http.StatusTooManyRequests, c.Code == azureapi.CodeTooManyRequests:
		return Throttling
	case strings.Contains(c.Code, "Allocation"), c.Code == "SkuNotAvailable":
		return AllocationFailure
	}
	return FailedScaleUp
}
