package search

import (
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A lineage is the runs of a guided search that learn from each other. For each signature it
// keeps the lightest run that showed it, and it mutates those of the signatures that are rare.
// Lineages share nothing, so that a shard can do some of them alone.
type lineage struct {
	number  int
	runs    int
	states  map[signature]*state
	byTopic [topics][]*state
	// sought are the invariants that the search looks for, and unbroken those that no run has broken yet.
	sought, unbroken []scenarios.Invariant
	// agenda lists the topics worth a mutant. One that is listed twice gets twice as many.
	agenda []topic
}

func newLineage(number int, sought []scenarios.Invariant) *lineage {
	l := &lineage{number: number, states: map[signature]*state{}, sought: sought, unbroken: slices.Clone(sought)}
	l.plan()
	return l
}

// youth is for how many runs a lineage only tries to break each invariant. Later it also
// looks for other causes, and for examples that need less.
const youth = 200

// plan gives most to the topics that lead to an invariant that has held so far.
func (l *lineage) plan() {
	l.agenda = []topic{ofBranch}
	if l.runs >= youth {
		l.agenda = append(slices.Repeat([]topic{ofFinding, ofCalm}, 4), ofBranch)
	}
	for _, name := range slices.Concat(l.sought, slices.Repeat(l.unbroken, 4)) {
		l.agenda = append(l.agenda, leadsTo[name]...)
	}
	if l.runs < youth && len(l.unbroken) > 0 { // a few runs go further on one invariant at a time
		l.agenda = append(l.agenda, slices.Repeat(leadsTo[l.unbroken[0]], 5)...)
	}
}

// An example is a run that showed a signature.
type example struct {
	signature
	run    *generate.Played
	moment generate.Moment
	weight int
}

// state is what a lineage knows of one signature.
type state struct {
	example
	// runs counts those that showed it, and mutants those that were made from it.
	runs, mutants int
}

// explored is lower for a state that is rarer, less tried, or closer to a violation.
func (s *state) explored() int { return (s.runs + s.mutants + 4) << (maxHeat - s.heat) }

// pick returns a state to go on from: of a few in one topic, the one that was least explored.
func (l *lineage) pick(src generate.Source) (best *state) {
	const rivals = 10
	first := src.IntN(len(l.agenda))
	for i := range l.agenda {
		states := l.byTopic[l.agenda[(first+i)%len(l.agenda)]]
		if len(states) == 0 {
			continue
		}
		for range rivals {
			if s := states[src.IntN(len(states))]; best == nil || s.explored() < best.explored() {
				best = s
			}
		}
		break
	}
	return best
}

// weight ranks runs as parents: the best has little in it, and is quick to replay.
func weight(p play) int {
	h := p.history
	work := len(h.Calls) + len(h.Decisions) + len(h.BadReads) + h.Reads.Polls/4
	return size(p.scenario, p.troubles) + 2*len(h.Pools) + work/2
}

// A lesson is what one run has to teach its lineage.
type lesson struct {
	parent *state
	known  []*state
	// better has the signatures that are new, or that no lighter run has shown.
	better []example
}

// study only reads the lineage, so that the runs of a generation can do it side by side.
func (l *lineage) study(into *lesson, p play, seen []sighting) {
	var run *generate.Played
	weight := weight(p)
	for _, s := range seen {
		known := l.states[s.signature]
		if known != nil {
			into.known = append(into.known, known)
		}
		if known == nil || weight <= known.weight {
			if run == nil {
				run = generate.NewPlayed(p.scenario, p.history)
			}
			into.better = append(into.better, example{
				s.signature, run, generate.MomentOf(p.history, s.at, s.pool), weight,
			})
		}
	}
}

// learn takes the lesson in, and empties it.
func (l *lineage) learn(from *lesson) {
	if l.runs++; l.runs == youth {
		l.plan()
	}
	if from.parent != nil {
		from.parent.mutants++
	}
	for _, known := range from.known {
		known.runs++
	}
	for _, e := range from.better {
		if known := l.states[e.signature]; known == nil {
			l.add(&state{example: e, runs: 1})
		} else if e.weight <= known.weight {
			known.example = e
		}
	}
	*from = lesson{known: from.known[:0], better: from.better[:0]}
}

func (l *lineage) add(s *state) {
	l.states[s.signature], l.byTopic[s.topic] = s, append(l.byTopic[s.topic], s)
	if s.topic == ofFinding {
		l.unbroken = slices.DeleteFunc(l.unbroken, func(name scenarios.Invariant) bool { return name == s.invariant() })
		l.plan()
	}
}
