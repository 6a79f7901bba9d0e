package generate

import (
	"encoding/binary"
	"math/rand/v2"
)

// Source makes the choices from which a scenario is drawn. A search has a seeded
// one, and simtest has one that asks rapid.
type Source interface {
	// IntN returns a number in [0, n). Lower numbers make simpler scenarios.
	IntN(n int) int
	// Repeat calls draw from least to most times. A source that shrinks can leave
	// out any one of the calls.
	Repeat(least, most int, draw func())
}

// seeded is the Source of one run of a search.
type seeded struct{ *rand.Rand }

// Seeded returns the Source of one run. It uses ChaCha8, whose streams are unrelated even if their keys are neighbours.
func Seeded(seed uint64, run int) Source {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(run))
	return seeded{rand.New(rand.NewChaCha8(key))}
}

func (s seeded) Repeat(least, most int, draw func()) {
	for range between(s, least, most) {
		draw()
	}
}

func between(src Source, lo, hi int) int { return lo + src.IntN(hi-lo+1) }

// percent is true in that share of draws. False is the simpler answer.
func percent(src Source, share int) bool { return src.IntN(100) >= 100-share }

// oneOf picks a value. One that is given twice comes twice as often.
func oneOf[T any](src Source, values ...T) T { return values[src.IntN(len(values))] }

// weighted picks an item with a chance in proportion to its weight.
func weighted[T any](src Source, items []T, weight func(T) int) T {
	total := 0
	for _, item := range items {
		total += weight(item)
	}
	n, i := src.IntN(total), 0
	for ; n >= weight(items[i]); i++ {
		n -= weight(items[i])
	}
	return items[i]
}
