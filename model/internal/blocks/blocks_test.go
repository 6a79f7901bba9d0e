package blocks_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/model/internal/blocks"
)

func TestAnIDIsItsBlockAndItsPlace(t *testing.T) {
	for id, want := range map[int32][2]int{0: {0, 0}, 31: {0, 31}, 32: {1, 0}, 1000: {31, 8}, -1: {-1, 31}} {
		assert.Equal(t, want, [2]int{blocks.Number(id), blocks.Place(id)}, id)
	}
}

func TestSet(t *testing.T) {
	var s blocks.Set
	assert.Equal(t, -1, s.Last())
	for _, id := range []int32{95, 64, 70, 71, 70} {
		s.Add(id)
	}
	s.Remove(71)
	assert.Equal(t, []int{0, 6, 31}, slices.Collect(s.Places()))
	assert.Equal(t, 3, s.Len())
	assert.Equal(t, 31, s.Last())
	assert.True(t, s.Has(70))
	assert.False(t, s.Has(71))
}

func TestAChangeShowsInItsBlockAlone(t *testing.T) {
	for _, id := range []int32{40, 1 << 20} {
		var r blocks.Revisions
		r.Change(id)
		before := r
		r.Change(id)
		assert.Greater(t, r.Latest(), before.Latest())
		assert.Greater(t, r.Of(id+1), before.Of(id+1))
		assert.Equal(t, before.Of(id+blocks.Size), r.Of(id+blocks.Size))
		assert.Equal(t, before.Of(id-blocks.Size), r.Of(id-blocks.Size))
	}
}
