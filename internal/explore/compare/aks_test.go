package compare_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

var rewrite = flag.Bool("rewrite", false, "regenerate the table in docs/aks.md")

// exposures are the rows of that table: a built-in, what it shows, and what helps.
var exposures = [][3]string{
	{"aks-drift-meets-min", "deletes fail; the enforced minimum removes busy VMs",
		"remove stuck VMs; upgrade, if a later version is not exposed"},
	{"size-drift", "the same, by a scale-up", "the same"},
	{"size-minus-one", "the same, to a size of −1", "the same"},
	{"size-drift-unseen", "the same, by slow deletes that no list shows", "remove stuck VMs"},
	{"fault-free-below-min", "a scale-down passes the min", "a min with room to spare"},
	{"failed-vms-at-min", "failed VMs fill a pool at its min", "a lower min"},
	{"spot-size-frozen", "evicted Spot VMs are never replaced", "upgrade"},
	{"aks-scale-up-while-parking", "Deallocate: a scale-up removes VMs, with no fault", "Delete mode"},
	{"aks-starts-refused", "Deallocate: the same, if starts are refused", "Delete mode"},
	{"aks-start-fails-late", "Deallocate: a failed start keeps pods waiting", "Delete mode"},
	{"aks-surge-nodes-removed", "an upgrade's new nodes are deleted", "a longer `scale-down-unneeded-time`"},
}

// exposed returns the AKS versions on which a built-in breaks an invariant or, if it expects none, does harm.
func exposed(t *testing.T, name string) string {
	s, err := scenarios.Builtin(name)
	require.NoError(t, err)
	versions := slices.DeleteFunc(release.AKSVersions(), func(r *release.Release) bool {
		on, err := s.With(scenarios.Change{Path: "autoscaler.release", Value: r.Name})
		require.NoError(t, err)
		run, err := trial.Run(on)
		require.NoError(t, err)
		require.Empty(t, run.UnfiredFaults, "%s proves nothing on %s", name, r.Name)
		return len(run.Violations) == 0 && (len(s.Expect.Violates) > 0 || len(run.Harms) == 0)
	})
	if len(versions) == len(release.AKSVersions()) {
		return "all"
	}
	return strings.ReplaceAll(release.Fold(versions), "aks-", "")
}

func TestTheManualSaysWhichAKSVersionsAreExposed(t *testing.T) {
	const page = "../../../docs/aks.md"
	var tags []string
	for _, r := range release.AKSVersions() {
		tags = append(tags, r.Kubernetes+" runs "+r.Tag())
	}
	table := fmt.Sprintf("As announced by %s, Kubernetes %s.\n\n", release.AKSTableDate, strings.Join(tags, ", ")) +
		"| built-in | what happens | exposed | what you can do |\n| --- | --- | --- | --- |\n"
	for _, row := range exposures {
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", row[0], row[1], exposed(t, row[0]), row[2])
	}
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	have := strings.ReplaceAll(string(text), "\r", "")
	want := regexp.MustCompile(`As announced by .*\n\n(\|.*\n)*`).ReplaceAllLiteralString(have, table)
	if *rewrite {
		require.NoError(t, os.WriteFile(page, []byte(want), 0o644))
		return
	}
	assert.Contains(t, have, table, "run this test with -rewrite")
}

func compareOnAKS(t *testing.T, name string, changes ...scenarios.Change) *compare.Table {
	s, err := scenarios.Builtin(name)
	require.NoError(t, err)
	s, err = s.With(changes...)
	require.NoError(t, err)
	table, err := compare.Run(t.Context(), s, nil, nil)
	require.NoError(t, err)
	return table
}

func TestAManagedClusterIsAdvisedAnUpgradeOnlyToALaterMinor(t *testing.T) {
	table := compareOnAKS(t, "aks-drift-meets-min", scenarios.Change{Path: "autoscaler.release", Value: "aks-1.31"})
	assert.Equal(t, release.AKSVersions(), table.Releases)
	require.NotEmpty(t, table.Advice.Cures)
	cure := table.Advice.Cures[0]
	assert.Equal(t, "aks-1.33", cure.Release)
	assert.Contains(t, cure.How[0], "az aks upgrade")
	assert.Contains(t, cure.Notes, "Later releases that are affected again: aks-1.35–aks-1.36.")

	table = compareOnAKS(t, "aks-drift-meets-min")
	assert.Empty(t, table.Advice.Cures, "1.35 cannot go back to 1.34, nor set strictCacheUpdates")
	assert.Contains(t, strings.Join(table.Notes(), " "),
		"If AKS sets strictCacheUpdates to true, which it does not publish: no harm")

	table = compareOnAKS(t, "aks-drift-meets-min", scenarios.Change{Path: "autoscaler.release", Value: "1.33.1"})
	assert.Contains(t, table.Summary(), "it has announced 1.33.5, which does no harm here")
}

func TestAPoolThatParksIsAdvisedDeleteMode(t *testing.T) {
	for _, name := range []string{"aks-scale-up-while-parking", "aks-start-fails-late"} {
		cures := compareOnAKS(t, name).Advice.Cures
		require.Len(t, cures, 1, name)
		assert.Contains(t, cures[0].How[0], "--scale-down-mode Delete")
	}
}

func TestFailedVMsAtTheMinAreCuredOnAKSByALowerMin(t *testing.T) {
	table := compareOnAKS(t, "failed-vms-at-min", scenarios.Change{Path: "autoscaler.release", Value: "aks-1.33"})
	lowersMin := func(c compare.Cure) bool { return strings.HasPrefix(c.Change, "a min of") }
	assert.True(t, slices.ContainsFunc(table.Advice.Cures, lowersMin))
}
