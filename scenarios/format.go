package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/scenarios/internal/codec"
	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

// format is all that reading, writing and the schema know beyond the struct tags.
// A new field of a type that is defined here needs nothing more.
var format = sync.OnceValue(func() *codec.Codec {
	c := new(codec.Codec)
	defineScalars(c)

	codec.Enum(c, Invariants()...)
	codec.Enum(c, Actions()...)
	codec.Enum(c, APIs()...)
	codec.DependentEnum(c, allEffects()...)
	codec.Enum(c, providers...)
	codec.Enum(c, clients...)
	codec.Enum(c, capacityDrops...)
	codec.Enum(c, preemptions...)
	codec.Enum(c, evictionPolicies...)
	codec.Enum(c, scaleInPolicies...)
	codec.Enum(c, scaleDownModes...)
	codec.DependentEnum(c, leftovers...)
	codec.Enum(c, triggers...)
	codec.Enum(c, wakeUps...)
	codec.Enum(c, kinds...)
	codec.Enum(c, scores...)
	codec.Enum(c, podAutoscalers...)

	codec.Define(c, codec.Type[Scenario]{
		Default:  *New(),
		Required: func(Scenario) []string { return []string{"duration", "pools"} },
		Kept:     []string{"version", "autoscaler"},
		Expand:   dropExtensions,
		Finish:   func(s *Scenario, n *tree.Node) { s.settleNames(); s.settleSizes(n) },
		Schema:   scenarioSchema,
	})
	codec.Define(c, codec.Type[Autoscaler]{
		Kept:   []string{"release"},
		Expand: func(n *tree.Node) error { return cmp.Or(refuseVMsPool(n), refuseUnmanagedAKS(n)) },
		Finish: func(a *Autoscaler, n *tree.Node) { a.respell(n) },
		Schema: autoscalerSchema,
	})
	codec.Define(c, codec.Type[Pool]{
		Default:  NewPool(""),
		Expand:   refuseVMsPool,
		Required: func(Pool) []string { return []string{"max"} },
		Kept:     []string{"vms", "cpu", "memory", "gpus"}, // see Scenario.encode
		Finish: func(p *Pool, n *tree.Node) {
			if vms := n.Get("vms"); vms == nil || vms.Kind == tree.Null {
				p.VMs = max(0, min(p.Min, maxPoolSize))
			}
		},
	})
	codec.Define(c, codec.Type[LoadStep]{Required: func(LoadStep) []string { return []string{"at", "requests"} }})
	codec.Define(c, codec.Type[Sidecar]{Required: func(Sidecar) []string { return []string{"name"} }})
	codec.Define(c, codec.Type[Event]{Required: Event.required})
	codec.Define(c, codec.Type[Fault]{Default: NewFault("", ""), Required: Fault.required})
	codec.Define(c, codec.Type[Expect]{Kept: []string{"violates"}})
	codec.Define(c, codec.Type[Variant]{Required: func(Variant) []string { return []string{"name"} }})

	codec.Define(c, codec.Type[Zones]{Expand: expandZones, Schema: zonesSchema})
	codec.Define(c, codec.Type[Throttling]{Kept: []string{"enabled"}, Expand: expandThrottling, Finish: finishThrottling, Write: writeThrottling, Schema: orBoolean})
	codec.Define(c, codec.Type[Bound]{Expand: expandBound, Finish: finishBound, Write: writeBound, Schema: boundSchema})
	codec.Define(c, codec.Type[map[string]string]{Expand: expandSettings})
	codec.Define(c, codec.Type[map[Score]float64]{Expand: flattenScores, Schema: scoresSchema})
	codec.Define(c, codec.Type[[]Change]{Read: readChanges, Write: writeChanges, Schema: func(codec.Schema) codec.Schema { return codec.Of("object", "null") }})
	return c
})

func defineScalars(c *codec.Codec) {
	codec.Define(c, codec.Scalar(func(s string) (string, error) { return s, nil }, func(s string) string { return s }, codec.Of("string", "number")))
	codec.Define(c, codec.Scalar(units.ParseBool, strconv.FormatBool, codec.Of("boolean")))
	codec.Define(c, codec.Scalar(units.ParseUint, func(n uint64) string { return strconv.FormatUint(n, 10) }, codec.Of("integer")))
	codec.Define(c, codec.Scalar(units.ParseFloat, units.FormatFloat, codec.Of("number")))
	codec.Define(c, integer[int](units.ParseInt, formatInt, codec.Of("integer")))
	codec.Define(c, integer[int32](units.ParseInt, formatInt, codec.Of("integer")))
	codec.Define(c, integer[MilliCPU](units.ParseMilliCPU, units.FormatMilliCPU, codec.Of("string", "number")))
	codec.Define(c, integer[Bytes](units.ParseBytes, units.FormatBytes, codec.Of("string", "number")))
	codec.Define(c, integer[Probability](units.ParseMillionths, units.FormatMillionths, probabilitySchema()))
	codec.Define(c, codec.Scalar(units.ParseDuration, units.FormatDuration, timeSchema(timePattern)))
	codec.Define(c, codec.Scalar(parseLogTime, formatLogTime, codec.Of("string")))
	codec.Define(c, codec.Scalar(parseSurge, Surge.String, codec.Of("string", "integer")))

	codec.Define(c, codec.Scalar(ParseTaint, Taint.String, codec.Of("string")))
	codec.Define(c, codec.Scalar(parsePodCount, PodCount.String, codec.Of("integer", "string")))

	ranges := codec.Scalar(parseRange, formatRange, timeSchema(timePattern+`(\.\.`+timePattern+`)?`))
	ranges.Expand = expandRange
	codec.Define(c, ranges)
}

// integer describes a type whose values are those of another integer type.
func integer[T, N ~int | ~int32 | ~int64](parse func(string) (N, error), format func(N) string, schema codec.Schema) codec.Type[T] {
	return codec.Scalar(
		func(text string) (T, error) { n, err := parse(text); return T(n), err },
		func(value T) string { return format(N(value)) },
		schema)
}

func formatInt(n int32) string { return strconv.Itoa(int(n)) }

func parseRange(text string) (Range, error) {
	low, high, isRange := strings.Cut(text, "..")
	if !isRange {
		d, err := units.ParseDuration(text)
		if err != nil && strings.Contains(strings.TrimLeft(text, "-"), "-") {
			err = errors.New("is not a time; write a range as 60s..3m")
		}
		return Exactly(d), err
	}
	var ends [2]time.Duration
	for i, end := range [2]string{low, high} {
		var err error
		if ends[i], err = units.ParseDuration(end); err != nil {
			return Range{}, fmt.Errorf("is not a range: %s %w", tree.Quote(end), err)
		}
	}
	return Range{ends[0], ends[1]}, nil
}

func formatRange(r Range) string {
	if r.Min == r.Max {
		return units.FormatDuration(r.Min)
	}
	return units.FormatDuration(r.Min) + ".." + units.FormatDuration(r.Max)
}
