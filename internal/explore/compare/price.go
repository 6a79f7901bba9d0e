package compare

import (
	"fmt"
	"strings"

	"github.com/azscalesim/azscalesim/internal/explore/stress"
	"github.com/azscalesim/azscalesim/internal/explore/trial"
)

// Price is what a cure changes in waiting, VM-hours and calls to Azure.
type Price struct {
	// Before and After are from the scenario, run for the same time.
	Before Cost `json:"before"`
	After  Cost `json:"after"`
	// UsualBefore and UsualAfter are from an hour of rising and falling demand, with no fault.
	UsualBefore Cost `json:"usualBefore"`
	UsualAfter  Cost `json:"usualAfter"`

	// left is the target harm that remains.
	left int64
}

// Cost is those three scores of one run.
type Cost struct {
	PodMinutesPending float64 `json:"podMinutesPending"`
	VMHours           float64 `json:"vmHours"`
	AzureCalls        int     `json:"azureCalls"`
}

func costOf(t *trial.Trial) Cost {
	return Cost{t.Scores.PodMinutesPending, t.Scores.VMHours, t.Scores.AzureCalls}
}

func (a *adviser) price(row *Row) Price {
	before, after, err := a.sideBySide(row)
	if err != nil {
		before, after = a.Given.Trial, row.Trial // one is as long as a run can be
	}
	p := Price{Before: costOf(before), After: costOf(after)}
	if target, ok := a.target(); ok {
		p.left = after.Amount(target.Kind)
	}
	usual := stress.Usual(a.Scenario, troubledPool(a.Given.Trial))
	before, _, errBefore := trial.Once(usual.On(a.Scenario))
	after, _, errAfter := trial.Once(usual.On(row.asked))
	if errBefore == nil && errAfter == nil {
		p.UsualBefore, p.UsualAfter = costOf(before), costOf(after)
	}
	return p
}

// String gives the price in a sentence, and in another what it is on a usual day, if that is a tenth more.
func (p Price) String() string {
	text := "Price here: " + strings.Join(changes(p.Before, p.After, func(_, _ float64) bool { return true }), ", ") + "."
	dearer := changes(p.UsualBefore, p.UsualAfter, func(before, after float64) bool { return 10*after > 11*before })
	if len(dearer) > 0 {
		text += " In an hour of ordinary demand: " + strings.Join(dearer, ", ") + "."
	}
	return text
}

func changes(before, after Cost, wanted func(before, after float64) bool) (parts []string) {
	for _, c := range []struct {
		format        string
		before, after float64
	}{
		{"%.0f → %.0f pod-minutes of waiting", before.PodMinutesPending, after.PodMinutesPending},
		{"%.1f → %.1f VM-hours", before.VMHours, after.VMHours},
		{"%.0f → %.0f Azure calls", float64(before.AzureCalls), float64(after.AzureCalls)},
	} {
		if wanted(c.before, c.after) {
			parts = append(parts, fmt.Sprintf(c.format, c.before, c.after))
		}
	}
	return parts
}
