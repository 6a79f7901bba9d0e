package sim

import (
	"cmp"
	"hash/fnv"
	"math/bits"
	"math/rand/v2"
	"time"
)

// Rand is a stream of random integers, the same on every machine.
type Rand struct {
	source rand.PCG
	owner  *Engine // if its luck may overrule the source
}

// Rand returns the stream for one purpose, such as ("createTime", pool name).
// Streams with different names are independent, so that an extra draw from one
// shifts no other. The same names start the same stream again.
func (e *Engine) Rand(names ...string) Rand {
	h := fnv.New64a()
	for _, name := range names {
		h.Write([]byte(name))
		h.Write([]byte{0})
	}
	var r Rand
	// One round of mixing keeps neighbouring seeds from giving related streams.
	r.source.Seed(e.seed, h.Sum64())
	r.source.Seed(r.source.Uint64(), r.source.Uint64())
	return r
}

// OwnRand is Rand for a choice that the autoscaler leaves to chance, and not the world. [Luck] changes only these.
func (e *Engine) OwnRand(names ...string) Rand {
	r := e.Rand(names...)
	r.owner = e
	return r
}

// Int64N returns a number in [0, n), for n > 0.
func (r *Rand) Int64N(n int64) int64 {
	if r.owner != nil {
		r = cmp.Or(r.owner.lucky(), r)
	}
	hi, _ := bits.Mul64(r.source.Uint64(), uint64(n))
	return int64(hi)
}

// Between returns a duration in [lo, hi]. It draws nothing if they are equal.
func (r *Rand) Between(lo, hi time.Duration) time.Duration {
	if hi <= lo {
		return lo
	}
	return lo + time.Duration(r.Int64N(int64(hi-lo)+1))
}
