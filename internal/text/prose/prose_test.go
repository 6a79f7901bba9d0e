package prose

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTimesHaveNoNeedlessZeros(t *testing.T) {
	for _, want := range []string{"0s", "10s", "1.5s", "10m", "7m10s", "2h", "1h10m", "1h0m5s"} {
		d, _ := time.ParseDuration(want)
		assert.Equal(t, want, Duration(d))
	}
	assert.Equal(t, "7m", Clock(7*time.Minute+999*time.Millisecond))
}

func TestCountsAndLists(t *testing.T) {
	assert.Equal(t, "0 VMs", Count(0, "VM"))
	assert.Equal(t, "1 VM", Count(1, "VM"))
	items := []string{"a", "b", "c", "d"}
	assert.Empty(t, List(nil, 3))
	assert.Equal(t, "a", List(items[:1], 3))
	assert.Equal(t, "a, b and c", List(items[:3], 3))
	assert.Equal(t, "a, b and 2 more", List(items, 3))
	assert.Equal(t, []string{"a", "b", "c", "d"}, items)
}
