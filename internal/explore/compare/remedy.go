package compare

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/scenarios"
)

// remedy is a change to try, in steps from the mildest. None of them turns scaling off.
type remedy struct {
	steps []Setting
	// caveats are what the simulation cannot show of it, a sentence each.
	caveats []string
	// cause is what it follows from, if ofCause.
	cause   explain.Cause
	ofCause bool
}

func change(path string, value any) scenarios.Change {
	return scenarios.Change{Path: path, Value: fmt.Sprint(value)}
}

func flag(name string, value any) scenarios.Change { return change("autoscaler.flags."+name, value) }

func key(name string, value any) scenarios.Change { return change("autoscaler.config."+name, value) }

func one(changes ...scenarios.Change) remedy { return remedy{steps: []Setting{changes}} }

func (r remedy) but(caveat string) remedy {
	r.caveats = []string{caveat}
	return r
}

// usualRemedies are tried whatever the cause: the known workarounds for a size that
// drifts, and each of the user's own settings back at its default.
func usualRemedies(row *Row) []remedy {
	settings, _ := replay.Check(row.asked) // it has been run
	// A size that lives no longer than a loop is read again in each.
	oneLoop := max(1, int(settings.Flags.ScanInterval/time.Second))
	all := []remedy{
		one(key("strictCacheUpdates", true)),
		one(key("vmssCacheTTL", oneLoop)).but("Each read counts against the subscription's limits, which other clients share."),
		one(key("enableVMSSEtag", true)),
		one(key("enableFastDeleteOnFailedProvisioning", true)),
		one(flag("scan-interval", "60s")),
		one(flag("force-delete-failed-nodes", true)),
		one(flag("max-inactivity", "1h"), flag("max-failing-time", "1h")),
		one(flag("leader-elect-lease-duration", "90s"), flag("leader-elect-renew-deadline", "60s")).
			but("A new pod then waits up to 90s for the lease."),
	}
	for _, name := range slices.Sorted(maps.Keys(modelled(row.asked.Autoscaler.Config))) {
		all = append(all, one(key(name, "null")))
	}
	for _, name := range slices.Sorted(maps.Keys(modelled(row.asked.Autoscaler.Flags))) {
		all = append(all, one(flag(name, "null")))
	}
	return all
}

func causesOf(t *trial.Trial) (causes []explain.Cause) {
	for _, f := range troubles(t) {
		causes = append(causes, f.Cause)
	}
	return causes
}

// mostTroubles bounds the work for a cluster in which many pools go wrong.
const mostTroubles = 6

// troubles returns the distinct causes and pools of the harms and violations, the worst first.
func troubles(t *trial.Trial) (all []trial.Finding) {
	add := func(cause explain.Cause, pool int) {
		if f := (trial.Finding{Cause: cause, Pool: pool}); !slices.Contains(all, f) && len(all) < mostTroubles {
			all = append(all, f)
		}
	}
	for _, harm := range t.Harms {
		add(harm.Cause, harm.Pool)
	}
	for _, f := range t.Findings {
		add(f.Cause, f.Pool)
	}
	return all
}

// remediesOfCauses follow from why the row's pods waited, or its VMs were wasted.
func remediesOfCauses(row *Row) (all []remedy) {
	for _, trouble := range troubles(row.Trial) {
		// With no pods waiting there is no scale-up to remove VMs, until the next pods wait. That is no cure.
		shrinks := trial.Finding{Invariant: scenarios.ScaleUpNeverShrinks, Cause: trouble.Cause, Pool: trouble.Pool}
		if row.Broke(shrinks.Invariant) && !slices.Contains(row.Findings, shrinks) {
			continue
		}
		remedies := append(deleteMode(row.asked, trouble.Pool), remediesOf(row, trouble.Cause, trouble.Pool)...)
		for i := range row.Harms {
			if harm := &row.Harms[i]; harm.Cause == trouble.Cause && harm.Pool == trouble.Pool {
				remedies = append(remedies, remediesForPods(row.asked, harm)...)
			}
		}
		for _, r := range remedies {
			r.cause, r.ofCause = trouble.Cause, true
			all = append(all, r)
		}
	}
	return all
}

func remediesOf(row *Row, cause explain.Cause, pool int) []remedy {
	s := row.asked
	settings, _ := replay.Check(s) // it has been run
	provisionTime := settings.Flags.MaxProvisionTime
	sooner := provisionTimes(func(d time.Duration) bool { return d < provisionTime }, 5, 10).
		but("The autoscaler then deletes any VM that takes longer to join, so check how long yours take.")
	later := provisionTimes(func(d time.Duration) bool { return d > provisionTime }, 15, 30, 45, 60, 120, 240).
		but("A VM that will never join then holds up its replacement for as long.")
	switch cause {
	case explain.PoolAtMax:
		return higherMax(row, troubledPools(row, cause))
	case explain.Quota:
		return higherLimit(row, "azure.quotaCores", func(p scenarios.Pool) int {
			return cores(p, p.Spot && s.Azure.SpotSharesQuota)
		})
	case explain.SpotQuota:
		return higherLimit(row, "azure.spotQuotaCores", func(p scenarios.Pool) int { return cores(p, true) })
	case explain.Subnet:
		return higherLimit(row, "azure.subnetAddresses", func(scenarios.Pool) int { return 1 })
	case explain.CleanUp:
		return []remedy{later}
	case explain.SlowProvisioning:
		return append([]remedy{later}, secondPool(s, pool)...)
	case explain.AllocationFailure, explain.NodesNeverCome, explain.FailedScaleUp,
		explain.FailedVMs, explain.UnhealthyNodes:
		return slices.Concat(secondPool(s, pool), []remedy{sooner}, lowerMin(s, cause, pool))
	case explain.Backoff:
		shorter := one(flag("initial-node-group-backoff-duration", "1m"), flag("max-node-group-backoff-duration", "5m"))
		return append([]remedy{shorter}, secondPool(s, pool)...)
	case explain.UnhealthyCluster:
		return []remedy{one(flag("max-total-unready-percentage", 100)).
			but("The autoscaler then also replaces nodes in an outage that new nodes would share, so find out why they are not Ready.")}
	case explain.SurgeRemoved:
		const name = "scale-down-unneeded-time"
		longer := remedy{steps: []Setting{{flag(name, "60m")}, {flag(name, "180m")}}}
		return []remedy{longer.but("Put it back once the upgrade has ended.")}
	}
	return nil
}

func provisionTimes(wanted func(time.Duration) bool, minutes ...time.Duration) (r remedy) {
	for _, m := range minutes {
		if wanted(m * time.Minute) {
			r.steps = append(r.steps, Setting{flag("max-node-provision-time", fmt.Sprintf("%dm", m))})
		}
	}
	return r
}

func troubledPools(row *Row, cause explain.Cause) (pools []int) {
	for _, harm := range row.Harms {
		if harm.Cause == cause && !slices.Contains(pools, harm.Pool) {
			pools = append(pools, harm.Pool)
		}
	}
	return pools
}

func pathOf(s *scenarios.Scenario, pool int) string { return "pools." + s.Pools[pool].Name }

// higherMax finds the max that the demand needs, by a run in which the pools have room for a node to each pod.
func higherMax(row *Row, pools []int) []remedy {
	roomy, pods := row.Scenario.Clone(), 0
	for _, harm := range row.Harms {
		if harm.Kind == check.PodsWaited {
			pods += harm.Count
		}
	}
	for _, pool := range pools {
		roomy.Pools[pool].Max += pods
	}
	// A limit of the subscription is the next remedy's business.
	roomy.Azure.QuotaCores, roomy.Azure.SpotQuotaCores, roomy.Azure.SubnetAddresses = 0, 0, 0
	var set Setting
	for pool, peak := range peaks(roomy) {
		if slices.Contains(pools, pool) && peak > row.asked.Pools[pool].Max {
			set = append(set, change(pathOf(roomy, pool)+".max", peak))
		}
	}
	return []remedy{one(set...)}
}

// higherLimit finds what the demand needs of a limit, by a run without it.
func higherLimit(row *Row, path string, perVM func(scenarios.Pool) int) []remedy {
	free, err := row.Scenario.With(change(path, "null"))
	if err != nil || !differs(free, row.Scenario) {
		return nil // the error was injected, so the size of the limit is not known
	}
	needed := 0
	for pool, peak := range peaks(free) {
		needed += max(peak, free.Pools[pool].VMs+free.Pools[pool].Parked()) * perVM(free.Pools[pool])
	}
	return []remedy{one(change(path, needed))}
}

func cores(p scenarios.Pool, spot bool) int {
	if p.Spot != spot {
		return 0
	}
	return int(p.Cores())
}

// peaks returns the most VMs that each pool has in a run.
func peaks(s *scenarios.Scenario) []int {
	h, err := replay.Run(s, replay.Options{})
	if err != nil {
		return nil
	}
	most := make([]int, len(h.Pools))
	for i := range h.Pools {
		for _, sample := range h.Pools[i].Samples {
			most[i] = max(most[i], int(sample.VMs-sample.Parked), int(sample.Capacity-sample.Parked))
		}
	}
	return most
}

// untested says what to do about a cause for which no setting of a scenario stands.
var untested = map[explain.Cause]string{
	explain.FitsNoPool:        "lower the pods' requests, give them the toleration or selector that they lack, or add a pool that takes them",
	explain.Template:          "tag the scale set with its nodes' labels, taints and resources, or keep one node in the pool",
	explain.ZoneSpread:        "add a pool in the zone that the pods need, or relax their spread",
	explain.NotSafeToEvict:    "remove the annotation if the pod may be moved, or give such pods a pool of their own",
	explain.BarePod:           "run the pod under a controller, or mark it as safe to evict",
	explain.DisruptionBudget:  "add a replica, or loosen the budget",
	explain.Quota:             "ask Azure for more cores",
	explain.SpotQuota:         "ask Azure for more Spot cores",
	explain.Subnet:            "give the pool a larger subnet",
	explain.AllocationFailure: "add a pool with another VM size or zone; to test that here, limit the fault to one pool",
	explain.FailingDeletes:    "find out why Azure cannot delete those VMs, and remove them by hand",
	explain.NodesNeverCome:    "find out why the new VMs do not join the cluster",
	explain.Throttling:        "find what else uses up the subscription's requests",
	explain.OutsideWriter:     "stop the other writer from setting the capacity",
	explain.SpotEviction:      "keep pods that must not be evicted on regular VMs",
	explain.SurgeRemoved:      "raise scale-down-unneeded-time or the pool's min while the upgrade runs",
	explain.Outage:            "mend the link to the API server",
}
