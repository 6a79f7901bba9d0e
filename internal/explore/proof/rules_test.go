package proof

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/scenarios"
)

// Each file is what TestGuarded found and shrank under -without.
func TestEachRuleIsNeeded(t *testing.T) {
	for _, rule := range rules() {
		t.Run(rule.Name, func(t *testing.T) {
			file := "testdata/" + rule.Name + ".yaml"
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			s, err := scenarios.Parse(file, data)
			require.NoError(t, err)

			assert.Empty(t, play(s, "").promised(), "with every rule")
			broken := play(s, rule.Name).promised()[""]
			require.NotEmpty(t, broken, "without this one")
			assert.Contains(t, s.About, broken[0])
		})
	}
}

// Each excuse covers its built-in, and none covers what guarded prevents.
func TestExcuses(t *testing.T) {
	excusesOf := func(name string) []string {
		s, err := scenarios.Builtin(name)
		require.NoError(t, err)
		return slices.Collect(maps.Keys(play(s, "").promised()))
	}
	for _, e := range excuses {
		assert.Equal(t, []string{e.name}, excusesOf(e.name))
	}
	for _, name := range []string{"scale-up-undoes-growth", "zero-read", "deletes-cross-min", "lost-reply-untaints", "restart-untaints"} {
		assert.Equal(t, []string{""}, excusesOf(name), name)
	}
}
