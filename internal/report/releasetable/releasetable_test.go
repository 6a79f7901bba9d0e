package releasetable

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

func TestOnlyWhatIsAlikeIsFolded(t *testing.T) {
	all := release.All()
	folded := 0
	for i, r := range all[1:] {
		if describe(r).sameAs(describe(all[i])) {
			before, after := all[i].Defaults(), r.Defaults()
			before.Release = after.Release
			assert.Equal(t, before, after)
			folded++
		}
	}
	assert.Positive(t, folded)
}

func TestChangesAreAgainstTheEarlierRelease(t *testing.T) {
	between := func(from, to string) change {
		a, err := release.Lookup(from)
		require.NoError(t, err)
		b, err := release.Lookup(to)
		require.NoError(t, err)
		return describe(b).changeFrom(describe(a))
	}
	c := between("1.32.7", "1.33.0")
	assert.Contains(t, c.gains, "SecondEagerLoop")
	assert.Subset(t, c.loses, []string{"ThresholdIsUnneeded", "--max-empty-bulk-delete"})
	assert.Equal(t, []string{"--expander=random to least-waste"}, c.changes)
	c = between("1.36.0", "1.36.1")
	assert.Empty(t, slices.Concat(c.gains, c.loses, c.changes))
}
