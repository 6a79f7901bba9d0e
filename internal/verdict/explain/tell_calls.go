package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// purpose says what the calls were for, in words that the calls' own follow.
func (e *Explainer) purpose(rows []history.Ref) string {
	var decisions []*history.Decision
	for _, c := range pick(e.h.Calls, rows) {
		if d := e.h.Decision(c.Cause); d != nil {
			decisions = append(decisions, d)
		}
	}
	if len(decisions) == 0 {
		return ""
	}
	return "to " + aim(slices.Compact(decisions)) + ", "
}

// aim says what decisions of one kind meant to do, in words that follow "to".
func aim(ds []*history.Decision) string {
	d := ds[0]
	some := func(noun string) string {
		if len(ds) > 1 {
			return noun + "s"
		}
		return prose.Count(d.Nodes, noun)
	}
	switch d.Kind {
	case history.ScaleUp:
		if len(ds) > 1 {
			return "add nodes for pending pods"
		}
		return fmt.Sprintf("add %s for %s", some("node"), prose.Count(d.Pods, "pending pod"))
	case history.ScaleUpToMin:
		return fmt.Sprintf("add %s and so reach the pool's minimum", some("node"))
	case history.ScaleDown:
		return "remove " + some("unneeded node")
	case history.RemoveUnregistered:
		return fmt.Sprintf("remove %s for which it had seen no node within max-node-provision-time", some("VM"))
	case history.RemoveFailed:
		return "clear away " + some("failed VM")
	default:
		return fmt.Sprintf("give up on %s that never came", some("node"))
	}
}

func (e *Explainer) decisions(ds []*history.Decision) string {
	text := fmt.Sprintf("believing in a size of %s, the autoscaler decided%s to %s",
		numbers(ds, func(d *history.Decision) int { return d.Target }), times(len(ds)), aim(ds))
	if ds[0].Err == history.Interrupted {
		return text + ". The process ended before it was done, so the node stayed"
	}
	if ds[0].Err != "" {
		return text + ". The provider answered: " + strings.TrimRight(ds[0].Err, ".")
	}
	if last := ds[len(ds)-1]; len(ds) > 1 && last.Kind == history.DecreaseTarget && last.Target == ds[0].Target {
		return text + ". That did not lower the size"
	}
	return text
}

func (e *Explainer) calls(calls []*history.Call) string {
	text := e.request(calls) + ". " + e.answer(calls)
	if calls[0].API == history.DeleteInstances {
		return text + needless(calls)
	}
	creates := sum(calls, func(c *history.Call) int { return c.Creates })
	removes := sum(calls, func(c *history.Call) int { return c.Removes })
	var work []string
	if removes > 0 {
		work = append(work, "remove "+prose.Count(removes, "VM"))
	}
	if creates > 0 {
		work = append(work, "create "+prose.Count(creates, "VM"))
	}
	switch {
	case len(work) == 0:
		return text
	case !slices.ContainsFunc(calls, (*history.Call).Troubled):
		return e.request(calls) + ". Azure began to " + prose.List(work, 2)
	}
	return e.request(calls) + ". That was a request to " + prose.List(work, 2) + ". " + e.answer(calls)
}

var callNouns = map[history.API]string{
	history.DeleteInstances: "delete", history.Deallocate: "deallocation", history.Start: "start",
}

// request says what was sent.
func (e *Explainer) request(calls []*history.Call) string {
	first, n := calls[0], len(calls)
	who := "the autoscaler"
	if byUpgrade(e.h, first) {
		who = "AKS's upgrade"
	} else if first.By != history.Autoscaler {
		who = "someone else"
	}
	if noun, namesVMs := callNouns[first.API]; namesVMs {
		ids := slices.Concat(each(calls, func(c *history.Call) []int32 { return c.IDs })...)
		if n == 1 {
			return who + " sent a " + noun + " of " + vmNames(ids)
		}
		return fmt.Sprintf("%s sent %d %ss of %s%s", who, n, noun, vmNames(ids), pace(calls))
	}
	sent := numbers(calls, func(c *history.Call) int { return c.Capacity })
	if first.By != history.Autoscaler {
		return fmt.Sprintf("%s set the capacity from %d to %s", who, first.CapacityBefore, sent)
	}
	if leftOutParked(e.h, first) > 0 {
		return e.parkedRequest(calls)
	}
	had := strconv.Itoa(first.StayingBefore())
	if going := first.CapacityBefore - first.StayingBefore(); going > 0 {
		had += fmt.Sprintf(" (and %d being deleted)", going)
	}
	size, known := e.h.Believed(first)
	switch wrong := known && size != first.StayingBefore(); {
	case n > 1 && wrong:
		return fmt.Sprintf("the autoscaler, which at first believed %d while Azure had %s, sent a capacity of %s%s",
			size, had, sent, repeats(n))
	case n > 1:
		return fmt.Sprintf("the autoscaler sent a capacity of %s%s", sent, repeats(n))
	case wrong:
		return fmt.Sprintf("the autoscaler, which believed %d while Azure had %s, sent a capacity of %s",
			size, had, sent)
	}
	return fmt.Sprintf("the autoscaler sent a capacity of %s, where Azure had %s", sent, had)
}

// pace says how often the calls came, if they were evenly spaced.
func pace(calls []*history.Call) string {
	gap := func(i int) time.Duration { return (calls[i].At - calls[i-1].At).Round(time.Second) }
	for i := 2; i < len(calls); i++ {
		if gap(i) != gap(1) {
			return ""
		}
	}
	if len(calls) < 3 || gap(1) == 0 {
		return ""
	}
	return ", one every " + prose.Clock(gap(1))
}

// answer says what Azure made of the calls.
func (e *Explainer) answer(calls []*history.Call) string {
	by := map[history.Outcome][]*history.Call{}
	for _, c := range calls {
		if c.Troubled() {
			by[c.Outcome] = append(by[c.Outcome], c)
		}
	}
	refused := by[history.Rejected]
	accepted := len(calls) - len(refused)
	share := func(n int) string {
		switch {
		case len(calls) == 1:
			return "it"
		case n == len(calls):
			return prose.Plural(n-1, "both", fmt.Sprintf("all %d", n))
		}
		return fmt.Sprint(n)
	}
	if accepted == 0 {
		return "Azure refused " + share(len(refused)) + e.blame(refused)
	}
	text := "Azure accepted " + share(accepted)
	if len(refused) > 0 {
		text = fmt.Sprintf("Azure refused %d%s and accepted %d", len(refused), e.blame(refused), accepted)
	}
	var troubles []string
	for _, outcome := range []history.Outcome{history.Failed, history.Hung, history.LostReply, history.Succeeded} {
		if these := by[outcome]; len(these) > 0 {
			who := prose.Plural(len(calls), "it", fmt.Sprintf("%d of them", len(these)))
			if len(these) > 1 && len(these) == accepted {
				who = "each"
			}
			troubles = append(troubles, who+" "+e.fate(these))
		}
	}
	if len(troubles) > 0 {
		text += ", but " + prose.List(troubles, len(troubles))
	}
	return text
}

// fate says how accepted calls with one outcome ended.
func (e *Explainer) fate(calls []*history.Call) string {
	switch calls[0].Outcome {
	case history.Failed:
		took := each(calls, func(c *history.Call) time.Duration { return period.Seconds(c.At, c.Ends).Length() })
		when := "after " + prose.Clock(slices.Max(took))
		if slices.Max(took) == 0 {
			when = "at once"
		} else if slices.Min(took) < slices.Max(took) {
			when = "within " + prose.Clock(slices.Max(took))
		}
		return "failed " + when + e.blame(calls)
	case history.Hung:
		return "never ended" + e.blame(calls)
	case history.LostReply:
		return "seemed to fail, as the reply was lost" + e.blame(calls)
	default:
		fault := calls[0].Fault
		return "met " + e.fault(fault) + aside(e.h.Faults[fault.Index].Summary)
	}
}

// blame names the faults and error codes of the calls.
func (e *Explainer) blame(calls []*history.Call) string {
	faults := each(calls, func(c *history.Call) string { return e.fault(c.Fault) })
	return aside(append(faults, each(calls, e.code)...)...)
}

// code adds its meaning to the one error code that has several.
func (e *Explainer) code(c *history.Call) string {
	switch {
	case c.Code != azureapi.CodeNotAllowed || c.Fault.Table != history.None:
		return c.Code
	case c.Limit == history.NoLimit:
		return c.Code + ": throttled"
	}
	// The quota bars the pool only when it is used up.
	if _, usedUp := e.barred(c.Pool).at(c.At); usedUp {
		return c.Code + ": over " + limits[c.Limit]
	}
	return c.Code + ": " + limits[c.Limit] + " had room for only some of the VMs"
}

var limits = [...]string{
	history.NoLimit: "throttling", history.CoreQuota: "the core quota", history.SpotQuota: "the Spot quota", history.Subnet: "the subnet",
}

// needless tells of deletes that had less to do than they named.
func needless(calls []*history.Call) string {
	n := len(slices.DeleteFunc(slices.Clone(calls), func(c *history.Call) bool {
		return c.Outcome == history.Rejected || c.Removes == len(c.IDs)
	}))
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(". %s named a VM that was already being deleted, or gone",
		prose.Plural(len(calls), "It", fmt.Sprint(n)))
}

// shortfall tells of deletes that left less than the minimum, in words that follow the calls' own.
func (e *Explainer) shortfall(rows []history.Ref) string {
	last := e.h.Call(rows[len(rows)-1])
	least := e.h.BoundsFor(last.Entry).Min
	if !last.API.ScalesDown() || last.Removes+last.RemovesWorking == 0 || last.Active() >= least {
		return ""
	}
	text := fmt.Sprintf(". That left %s, below the minimum of %d", prose.Count(last.Active(), "VM"), least)
	if size, ok := e.h.Believed(last); ok && size > last.StayingBefore() {
		text += fmt.Sprintf("; the autoscaler believed that it had %d to take from", size)
	}
	return text
}

// bookkeeping says what deletes did to the believed size, in words that follow the calls' own.
func (e *Explainer) bookkeeping(rows []history.Ref) string {
	calls := pick(e.h.Calls, rows)
	var changes []*history.SizeChange
	for _, r := range rows {
		if c, ok := e.sizeOf[r]; ok {
			changes = append(changes, &e.h.Sizes[c.Index])
		}
	}
	if len(changes) == 0 {
		removed := sum(calls, func(c *history.Call) int { return c.Removes })
		if calls[0].API == history.DeleteInstances && calls[0].By == history.Autoscaler &&
			removed > 0 && calls[0].Size.Table == history.Sizes {
			return ". Nothing was taken off the believed size"
		}
		return ""
	}
	first, last := changes[0], changes[len(changes)-1]
	drop := func(c *history.SizeChange) int { return c.From - c.To }
	text := fmt.Sprintf(". %s took %d off the believed size",
		prose.Plural(len(calls), "It", "They"), sum(changes, drop))
	if drops := each(changes, drop); len(changes) > 1 && len(changes) == len(calls) &&
		slices.Min(drops) == slices.Max(drops) {
		text = fmt.Sprintf(". Each took %s off the believed size", prose.Plural(drops[0], "one", fmt.Sprint(drops[0])))
	}
	if first.From-last.To == sum(changes, drop) {
		return fmt.Sprintf("%s, which went from %d to %d", text, first.From, last.To)
	}
	return fmt.Sprintf("%s, which stood at %d after the last", text, last.To)
}
