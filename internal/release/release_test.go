package release

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryReleaseResolves(t *testing.T) {
	for _, r := range All() {
		s, err := Resolve(r.Name, nil, nil, nil)
		require.NoError(t, err)
		assert.Equal(t, r.Name, s.Release)
		assert.Equal(t, 10*time.Second, s.Flags.ScanInterval)
	}
}
