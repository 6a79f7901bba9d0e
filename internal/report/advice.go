package report

import (
	"context"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
)

// A cure takes some hundreds of replays, so none is sought for a run that is larger than this.
const (
	mostPoolTime    = 150 * time.Hour
	mostAdviceCalls = 5000
)

// Advice is what to change about a run. The zero Advice says that nothing was tried.
type Advice struct {
	cure     *compare.Cure
	untested string
	sought   bool
}

// Advise looks for the first cure that a comparison would give.
func Advise(ctx context.Context, r *result.Result) (Advice, error) {
	h := r.History
	tooLarge := h.End > mostPoolTime/time.Duration(len(h.Pools)) || len(h.Calls)+len(h.BadReads) > mostAdviceCalls
	if tooLarge || len(r.Verdict.Harms)+len(r.Verdict.Violations) == 0 {
		return Advice{}, nil
	}
	s := *r.Scenario
	s.Expect, s.Variants = nil, nil
	cure, untested, err := compare.FirstCure(ctx, &s)
	return Advice{cure, untested, err == nil}, ctx.Err() // a run is worth its page even if another release fails
}

func (a Advice) answer() answer {
	const noCure = "No later release or setting that was tried is shown to cure it. "
	out := answer{Question: "What to change", Command: &command{verb: "compare"}}
	switch {
	case a.cure != nil:
		out.point = point{a.cure.Change + ".", strings.Join(a.cure.How, " · ")}
		out.Fold = "Its price, and what else to know"
		out.Detail = strings.Join(a.cure.Lines()[len(a.cure.How):], " ") +
			" For other cures, and for changes that only seem to help:"
	case !a.sought:
		out.Text = "No change has been tried on this run. To try other releases and settings, which can take long:"
	case a.untested != "":
		out.Text = noCure + "Not tested: " + a.untested + ". For what was tried:"
	default:
		out.Text = noCure + "For what was tried:"
	}
	return out
}
