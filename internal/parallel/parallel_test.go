package parallel

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMapKeepsTheOrder(t *testing.T) {
	squares, err := Map(t.Context(), 5, func(i int) (int, error) { return i * i, nil })
	require.NoError(t, err)
	assert.Equal(t, []int{0, 1, 4, 9, 16}, squares)
}

func TestMapReturnsTheFirstError(t *testing.T) {
	_, err := Map(t.Context(), 1000, func(i int) (int, error) {
		if i >= 7 {
			return 0, fmt.Errorf("run %d", i)
		}
		return i, nil
	})
	assert.EqualError(t, err, "run 7")
}

func TestMapStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Map(ctx, 1000, func(i int) (int, error) {
		cancel()
		return i, nil
	})
	assert.ErrorIs(t, err, context.Canceled)
}
