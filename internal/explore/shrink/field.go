package shrink

import (
	"reflect"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

// field is a value in a scenario that knows how to get simpler.
type field interface {
	// isDefault reports whether a file could leave it out, and reset makes it so.
	isDefault() bool
	reset()
	// lower tries simpler values. Each try edits a copy of the scenario, in which find finds this field.
	lower(k *shrinker, find func(*scenarios.Scenario) field)
}

// value is a field that is replaced as a whole.
type value[T any] struct {
	at  *T
	def T
	// simpler lists the values to try in its place, best first.
	simpler func(T) []T
}

func (v value[T]) isDefault() bool { return reflect.DeepEqual(*v.at, v.def) }

func (v value[T]) reset() { *v.at = v.def }

func (v value[T]) lower(k *shrinker, find func(*scenarios.Scenario) field) {
	lower(k, *v.at, v.simpler, func(s *scenarios.Scenario, to T) { *find(s).(value[T]).at = to })
}

// plain is a field that has nothing simpler but its default.
func plain[T any](at *T, def T) field { return value[T]{at, def, func(T) []T { return nil }} }

func count(at *int, def int) field { return value[int]{at, def, simplerCounts} }

func duration(at *time.Duration, def time.Duration) field {
	return value[time.Duration]{at, def, simplerTimes}
}

func timeRange(at *scenarios.Range, def scenarios.Range) field {
	return value[scenarios.Range]{at, def, simplerRanges}
}

func optionalRange(at **scenarios.Range, def *scenarios.Range) field {
	return value[*scenarios.Range]{at, def, func(r *scenarios.Range) (all []*scenarios.Range) {
		if r == nil {
			return nil
		}
		for _, simpler := range simplerRanges(*r) {
			all = append(all, &simpler)
		}
		return all
	}}
}

// list is a field that is empty by default.
type list[S ~[]E, E any] struct {
	at *S
	// divisible says that it may lose some items and keep the rest.
	divisible bool
}

func (l list[S, E]) isDefault() bool { return len(*l.at) == 0 }

func (l list[S, E]) reset() { *l.at = nil }

func (l list[S, E]) lower(k *shrinker, find func(*scenarios.Scenario) field) {
	if !l.divisible {
		return
	}
	k.dropItems(len(*l.at), func(s *scenarios.Scenario, from, to int) {
		at := find(s).(list[S, E]).at
		*at = slices.Delete(*at, from, to)
	})
}

func items[S ~[]E, E any](at *S) field { return list[S, E]{at: at, divisible: true} }

func wholeList[S ~[]E, E any](at *S) field { return list[S, E]{at: at} }

// keys is a map that is empty by default, and may lose any of its keys.
type keys struct{ at *map[string]string }

func (m keys) isDefault() bool { return len(*m.at) == 0 }

func (m keys) reset() { *m.at = nil }

func (m keys) lower(k *shrinker, find func(*scenarios.Scenario) field) {
	dropKeys(k, func(s *scenarios.Scenario) map[string]string { return *find(s).(keys).at })
}
