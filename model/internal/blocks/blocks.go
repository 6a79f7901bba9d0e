// Package blocks divides the IDs of a pool's machines into runs of 32, so that
// the work after a change can be that of its block and not of the whole pool.
package blocks

import (
	"iter"
	"math/bits"
)

const (
	shift = 5
	// Size is how many IDs a block has.
	Size = 1 << shift
)

// Number returns which block id is in.
func Number(id int32) int { return int(id >> shift) }

// Place returns where in its block id is.
func Place(id int32) int { return int(id & (Size - 1)) }

// Set is some of the IDs of one block.
type Set uint32

// Of returns the set that has only id.
func Of(id int32) Set { return 1 << Place(id) }

// UpTo returns the set of the IDs of its block up to and including id.
func UpTo(id int32) Set { return Of(id)<<1 - 1 }

// Has reports whether id, which is of the set's block, is in it.
func (s Set) Has(id int32) bool { return s&(1<<Place(id)) != 0 }

// Add puts id in the set.
func (s *Set) Add(id int32) { *s |= 1 << Place(id) }

// Remove takes id out of the set.
func (s *Set) Remove(id int32) { *s &^= 1 << Place(id) }

// Len returns the number of IDs.
func (s Set) Len() int { return bits.OnesCount32(uint32(s)) }

// Last returns the place of the highest ID, or -1.
func (s Set) Last() int { return bits.Len32(uint32(s)) - 1 }

// Places yields the places of the IDs, lowest first.
func (s Set) Places() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(bits.TrailingZeros32(uint32(rest))&(Size-1)); {
			rest &= rest - 1
		}
	}
}
