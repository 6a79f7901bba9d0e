package arena

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMemoryComesBackZeroedAndApart(t *testing.T) {
	var a Arena
	run := func() {
		a.Reset()
		first, second, text := Make[int](&a, 2, 2), Make[int](&a, 2, 3), New[string](&a)
		if first[0] != 0 || first[1] != 0 || *text != "" {
			t.Error("memory is not zeroed")
		}
		first[0], first[1], *text = 1, 1, "used"
		if cap(first) != 2 || cap(second) != 3 || second[0] != 0 {
			t.Error("slices overlap")
		}
	}
	run()
	assert.Zero(t, testing.AllocsPerRun(3, run))
}

func TestWhatIsKeptIsBounded(t *testing.T) {
	var a Arena
	for range 2 {
		assert.Len(t, Make[byte](&a, 4*maxSlabBytes, 4*maxSlabBytes), 4*maxSlabBytes)
		a.Reset()
	}
	assert.Len(t, slabOf[byte](&a).items, maxSlabBytes)
	assert.Equal(t, []int{1}, Grow(nil, []int{1}, 4))
}
