package check

import "github.com/azscalesim/azscalesim/model/history"

// The kinds of cause. Search names its findings after them, so they must not change.
const (
	// Why a believed size was wrong.
	causeFailingDeletes    = "failing deletes"
	causeUnseenDeletes     = "hanging or unseen deletes"
	causeOutsideGrowth     = "outside growth"
	causeOutsideShrink     = "outside shrink or eviction"
	causeLostReply         = "lost reply"
	causeWrongRead         = "wrong read"
	causeFailedScaleUp     = "failed scale-up"
	causeStaleAfterDeletes = "stale size after deletes"
	causeStaleAfterScaleUp = "stale size after a scale-up"
	causeUncounted         = "VMs that Azure does not count"
	causeFrozenSize        = "frozen size"

	// Why a delete did harm although the size was right.
	causeBatchDelete     = "batch delete"
	causeUncheckedDelete = "unchecked delete"
	causeCleanUp         = "clean-up of VMs"
	causeIDMismatch      = "ID mismatch"
	causeUntainted       = "pods on a node being deleted"

	// Why pods waited, or the process ended.
	causeNodesNeverCome = "nodes that never come"
	causeBackoff        = "backoff"
	causeUnhealthy      = "unhealthy nodes"
	causeClusterLimit   = "cluster limit"
	causeFailedReads    = "failed reads"
	causeFailingLoops   = "failing loops"
	causeBlockedCall    = "blocked call"
	causeOutage         = "API server outage"
	causeRestart        = "restart"

	causeOther = "other"
)

// Cause names the kind of cause behind a violation, in a few words that hold no
// number, time or name. Where several had a part, it is the one with the largest,
// which is the likeliest to be left when the scenario has been shrunk.
func Cause(h *history.History, v Violation) string { return ruleOf(v).cause(h, v) }

// causeOfCrossing is for a delete that passed the minimum with no wrong size to blame.
func causeOfCrossing(c *history.Call) string {
	if len(c.IDs) > 1 {
		return causeBatchDelete
	}
	return causeUncheckedDelete
}
