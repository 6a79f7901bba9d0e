package scenarios

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/scenarios/internal/codec"
)

func TestEveryCompletedPathCanBeSet(t *testing.T) {
	s, err := Builtin("size-drift")
	require.NoError(t, err)
	s.Variants, s.Pools[0].Name = nil, "a.b"
	var paths []string
	for open := s.Complete(""); len(open) > 0; open = open[1:] {
		if path, whole := strings.CutSuffix(open[0], "="); whole {
			paths = append(paths, path)
		} else {
			open = append(open, s.Complete(open[0])...)
		}
	}
	assert.Subset(t, paths, []string{"duration", "pools.a.b.min", "events.0.at", "autoscaler.config.vmssCacheTTL"})
	for _, path := range paths {
		assert.NoError(t, codec.Set[Scenario](format(), s.encode(), path, tree.Text("1")), path)
	}
}
