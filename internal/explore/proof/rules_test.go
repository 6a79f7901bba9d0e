package proof

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func load(t *testing.T, file string) *scenarios.Scenario {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	s, err := scenarios.Parse(file, data)
	require.NoError(t, err)
	return s
}

// Each file is a way past a narrower form of the rules, which TestGuidedAttack found.
func TestMendedCasesHold(t *testing.T) {
	files, err := filepath.Glob("testdata/mended/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		assert.Empty(t, play(load(t, file), "").promised(), file)
	}
}

func TestAnOldListHasNoVMStartedTwice(t *testing.T) {
	var started []int32
	for _, c := range play(load(t, "testdata/mended/old-list-shows-failed-vm.yaml"), "").h.Calls {
		if c.API == history.Start && !c.Troubled() {
			started = append(started, c.IDs...)
		}
	}
	assert.ElementsMatch(t, []int32{0, 1}, started)
}

// Each file is what TestGuarded found and shrank under -without.
func TestEachRuleIsNeeded(t *testing.T) {
	for _, rule := range rules() {
		t.Run(rule.Name, func(t *testing.T) {
			s := load(t, "testdata/"+rule.Name+".yaml")
			assert.Empty(t, play(s, "").promised(), "with every rule")
			broken := play(s, rule.Name).promised()[""]
			require.NotEmpty(t, broken, "without this one")
			assert.Contains(t, s.About, broken[0])
		})
	}
}

// Each excuse covers its scenario, and none covers what guarded prevents.
func TestExcuses(t *testing.T) {
	excusesOf := func(name string) []string {
		s, err := scenarios.Builtin(name)
		if err != nil {
			s = load(t, "testdata/unmended/"+name+".yaml")
		}
		return slices.Collect(maps.Keys(play(s, "").promised()))
	}
	for _, e := range excuses {
		assert.Equal(t, []string{e.name}, excusesOf(e.name))
	}
	assert.Equal(t, []string{"delete-races-shrink"}, excusesOf("shrink-during-slow-list"))
	assert.Equal(t, []string{"old-list-hides-delete"}, excusesOf("old-list-hides-upgrade"))
	assert.Equal(t, []string{"restart-meets-old-list"}, excusesOf("upgrade-meets-old-list"))
	for _, name := range []string{
		"scale-up-undoes-growth", "zero-read", "deletes-cross-min", "lost-reply-untaints", "restart-untaints",
		"uncounted-survivor",
	} {
		assert.Equal(t, []string{""}, excusesOf(name), name)
	}
}
