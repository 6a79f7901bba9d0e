package plug

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// On each of these scenarios the model once parted from a released provider. Its
// expect is what that provider gave.
func TestTheModelGivesWhatTheReleasedProviderGave(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.yaml")
	require.NotEmpty(t, files)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		s, err := scenarios.Parse(file, data)
		require.NoError(t, err)
		h, err := RunModel(s)
		require.NoError(t, err)
		assert.Empty(t, check.Surprises(s.Expect, check.Judge(s, h)), file)
	}
}

func TestTheModelsCallsDoNotOverlapEither(t *testing.T) {
	s, err := scenarios.Parse("", []byte(`
duration: 15m
azure: {callTime: 4s}
pools: [{name: a, max: 1, vms: 1}, {name: b, max: 1, vms: 1}]`))
	require.NoError(t, err)
	gap := func(h *history.History, err error) time.Duration {
		require.NoError(t, err)
		require.Len(t, h.Calls, 2)
		return h.Calls[1].At - h.Calls[0].At
	}
	assert.Zero(t, gap(replay.Run(s, replay.Options{})))
	assert.GreaterOrEqual(t, gap(RunModel(s)), 4*time.Second)
}
