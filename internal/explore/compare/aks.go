package compare

// This file has what differs for a managed cluster, whose owner chooses a version of Kubernetes
// and not an autoscaler.

import (
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// aksVersionsWith returns the AKS versions, after the scenario's own build if that is none of them.
func aksVersionsWith(own *release.Release) []*release.Release {
	if own.Kubernetes != "" {
		return release.AKSVersions()
	}
	return append([]*release.Release{own}, release.AKSVersions()...)
}

// clusterUpgrades keeps the rows that an upgrade of the cluster leads to.
func clusterUpgrades(rows []Row, own *release.Release) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool {
		return row.release.Kubernetes == "" || row.release.Minor() <= own.Minor()
	})
}

func (s *spelling) addClusterUpgrade(r *release.Release) {
	s.add(fmt.Sprintf("an upgrade of the cluster to Kubernetes %s (autoscaler %s)", r.Kubernetes, r.Tag()),
		term.Command("az", "aks", "upgrade", "-g", "GROUP", "-n", "CLUSTER", "--kubernetes-version", r.Kubernetes)+
			", one minor at a time")
}

func (s *spelling) addModes(given, changed *scenarios.Scenario) {
	for _, p := range changed.Pools {
		if i := given.PoolIndex(p.Name); i >= 0 && p.Deallocates() != given.Pools[i].Deallocates() {
			mode := scenarios.ScaleDownDelete
			if p.Deallocates() {
				mode = scenarios.ScaleDownDeallocate
			}
			s.add(fmt.Sprintf("%s mode for pool %q", mode, p.Name), term.Command("az", "aks", "nodepool", "update",
				"-g", "GROUP", "--cluster-name", "CLUSTER", "-n", p.Name, "--scale-down-mode", string(mode)))
		}
	}
}

// deleteMode takes a pool out of Deallocate mode, or every pool if the trouble lay in none.
func deleteMode(s *scenarios.Scenario, pool int) []remedy {
	var set Setting
	for i := range s.Pools {
		if s.Pools[i].Deallocates() && (pool == i || pool == history.NoPool) {
			set = append(set, change(pathOf(s, i)+".scaleDownMode", scenarios.ScaleDownDelete))
		}
	}
	if len(set) == 0 {
		return nil
	}
	return []remedy{one(set...).but("AKS then deletes the parked VMs, and their disks. " +
		"If Azure had no room to start VMs, it may have none to create them.")}
}

// lowerMin lets a pool at its min delete failed VMs. AKS does not offer the flag that would force that.
func lowerMin(s *scenarios.Scenario, cause explain.Cause, pool int) []remedy {
	if !s.Autoscaler.Managed || cause != explain.FailedVMs || pool == history.NoPool || s.Pools[pool].Min == 0 {
		return nil
	}
	lower := one(change(pathOf(s, pool)+".min", s.Pools[pool].Min-1))
	return []remedy{lower.but("Put it back once the failed VMs have gone.")}
}

// stopsParking reports whether the row takes a pool out of Deallocate mode.
func (t *Table) stopsParking(row *Row) bool {
	return slices.ContainsFunc(row.asked.Pools, func(p scenarios.Pool) bool {
		i := t.Scenario.PoolIndex(p.Name)
		return i >= 0 && t.Scenario.Pools[i].Deallocates() && !p.Deallocates()
	})
}

// ofParking reports whether the named fault is one of a call that only Deallocate mode makes.
func ofParking(s *scenarios.Scenario, name string) bool {
	for i, f := range s.Faults {
		if f.Name == name || fmt.Sprintf("faults[%d]", i) == name {
			return f.API == scenarios.Start || f.API == scenarios.Deallocate
		}
	}
	return false
}

// aksBasis says what the rows of AKS versions rest on.
func (t *Table) aksBasis() []result.Claim {
	var tags string
	for _, r := range t.Releases {
		if r.Kubernetes != "" {
			tags += fmt.Sprintf(", %s for %s", r.Tag(), r.Kubernetes)
		}
	}
	if tags == "" {
		return nil
	}
	text := fmt.Sprintf("that AKS ships what it had last announced by %s:%s", release.AKSTableDate, tags[1:])
	return []result.Claim{{Level: result.Assumed, Text: text}}
}

// sinceShipped tells of a later build for the cluster's own minor that does no harm.
func (t *Table) sinceShipped() string {
	for _, row := range t.Rows {
		r, own := row.release, t.Given.release
		if len(row.Set) == 0 && r.Kubernetes != "" && r.Minor() == own.Minor() && row.Outcome() == OK {
			const format = "For Kubernetes %s it has announced %s, which does no harm here, and rolls that out itself. "
			return fmt.Sprintf(format, r.Kubernetes, r.Tag())
		}
	}
	return ""
}
