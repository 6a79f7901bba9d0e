package result

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestAResultRepeatsWhatItsImportDidNotKnow(t *testing.T) {
	s := sizeDrift(t, "expect=null")
	log := &scenarios.Log{
		Compared: 9, Followed: 7, Departs: time.Minute, Difference: "the log deletes", Checksum: s.Checksum(),
	}
	s.Imported = &scenarios.Imported{
		Guesses: []string{"azure.createTime", "pools.a.min", "pools.b.min"}, Caveats: []string{"a taint is left out"}, Log: log,
	}
	judged := func() *Result {
		saved, err := scenarios.Parse("saved", s.YAML())
		require.NoError(t, err)
		r, err := Run(saved, replay.Options{})
		require.NoError(t, err)
		return r
	}
	r := judged()
	assert.Subset(t, r.Remarks(), []string{
		"Imported from a log; the replay follows 7 of its 9 events. It departs from the log at 1m, where the log deletes. " +
			"What comes after that is not seen in the log.",
		"Guessed at import: pools.*.min and azure.createTime.", "A taint is left out.",
	})
	assert.Contains(t, r.Headline(), "not seen in the log")
	assert.True(t, r.Verdict.Harms[0].NotInLog)

	log.Departs = 19 * time.Minute
	assert.False(t, judged().Verdict.Harms[0].NotInLog)
	assert.Contains(t, judged().Headline(), "departs from its log at 19m")

	log.Compared, log.Difference = 0, ""
	s.Pools[0].Max++
	assert.Subset(t, judged().Remarks(), []string{
		"Imported from a log; nothing in it could be compared with the replay.",
		"It has been changed since, so this is not what the log shows.",
	})
}
