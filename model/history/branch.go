package history

import "slices"

// Branch is a named path through the model. A search reports those that none of
// its runs took.
type Branch uint8

// branchNames is written only while packages are initialised.
var branchNames []string

// NewBranch names a branch. Call it only to initialise a package-level variable.
func NewBranch(name string) Branch {
	if len(branchNames) == 64*len(Branches{}) {
		panic("history: too many branches")
	}
	branchNames = append(branchNames, name)
	return Branch(len(branchNames) - 1)
}

// Reach records that the run took the branch.
func (h *History) Reach(b Branch) { h.Reached[b/64] |= 1 << (b % 64) }

// Branches is a set of branches.
type Branches [4]uint64

// Add adds the branches of other to the set.
func (s *Branches) Add(other Branches) {
	for i := range s {
		s[i] |= other[i]
	}
}

// Names returns the sorted names of the branches in the set.
func (s *Branches) Names() []string { return s.names(true) }

// Missing returns the sorted names of the branches that are not in the set.
func (s *Branches) Missing() []string { return s.names(false) }

func (s *Branches) names(inSet bool) []string {
	var names []string
	for b, name := range branchNames {
		if has := s[b/64]&(1<<(b%64)) != 0; has == inSet {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
