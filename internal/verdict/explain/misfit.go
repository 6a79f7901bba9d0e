package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// fitsNoPool says what each pool has against the workload. Pools with the same objection are named together.
func (e *Explainer) fitsNoPool(w *history.Workload) obstacle {
	var objections []string
	poolsWith := map[string][]string{}
	for _, m := range w.Misfits {
		text := misfitText(m.Misfit, "a node")
		if poolsWith[text] == nil {
			objections = append(objections, text)
		}
		poolsWith[text] = append(poolsWith[text], fmt.Sprintf("%q", e.h.Pools[m.Pool].Name))
	}
	if len(objections) > 1 {
		for i, text := range objections {
			objections[i] = fmt.Sprintf("in %s %s", prose.List(poolsWith[text], 3), text)
		}
	}
	const most = 4
	if len(objections) > most {
		objections = append(objections[:most], "the other pools refuse it too")
	}
	text := "such a pod fits no pool: " + strings.Join(objections, "; ")
	o := e.always(FitsNoPool, history.NoPool, text)[0]
	o.detail = text
	return o
}

// misfitText says why a pod, which is "it", cannot run on a node.
func misfitText(m history.Misfit, node string) string {
	pair := strings.TrimSuffix(m.Key+"="+m.Value, "=")
	switch m.Kind {
	case history.LacksLabel:
		return fmt.Sprintf("it selects the label %s, which %s lacks", pair, node)
	case history.Tainted:
		return "it does not tolerate the taint " + pair
	case history.OtherZone:
		return fmt.Sprintf("it is bound to another zone than that of %s", node)
	case history.Skewed:
		return fmt.Sprintf("its spread allows no more pods in the zone of %s", node)
	case history.TooLittleCPU:
		return fmt.Sprintf("it asks for %dm of CPU, and %s has %dm free", m.Asked, node, m.Free)
	case history.TooLittleMemory:
		return fmt.Sprintf("it asks for %dMi of memory, and %s has %dMi free", (m.Asked+1<<20-1)>>20, node, m.Free>>20)
	case history.TooFewGPUs:
		return fmt.Sprintf("it asks for %s, and %s has %d", prose.Count(int(m.Asked), "GPU"), node, m.Free)
	case history.TooFewPodSlots:
		return fmt.Sprintf("DaemonSets take every pod slot of %s", node)
	default:
		return "it may not run in that pool"
	}
}

// templateMisfits returns when a pool's template wrongly refused the workload, and when its spread rightly did.
func (e *Explainer) templateMisfits(workload int) (wrong, skewed []obstacle) {
	for _, row := range e.spansOf[history.WrongTemplate] {
		s := &e.h.Spans[row.Index]
		o := obstacle{Period: period.OfRow(e.h, row), cause: causeOfMisfit(s.Template), pool: s.Pool, row: row}
		if s.Template.Workload != workload || o.Length() == 0 {
			continue
		}
		o.detail = e.wrongTemplate(s.Pool, s.Template)
		if o.say = saying(o.detail); s.Template.NoZoneHelps {
			skewed = append(skewed, o)
		} else {
			wrong = append(wrong, o)
		}
	}
	return wrong, skewed
}

func causeOfMisfit(m *history.TemplateMisfit) Cause {
	switch {
	case m.NoZoneHelps:
		return ZoneSpread
	case m.Kind == history.OtherZone || m.Kind == history.Skewed:
		return TemplateZone
	case m.Forgotten:
		return LostTemplate
	default:
		return Template
	}
}

// wrongTemplate tells why a template refused pods that a real node would take.
func (e *Explainer) wrongTemplate(pool int, m *history.TemplateMisfit) string {
	switch causeOfMisfit(m) {
	case ZoneSpread:
		return "the pod's spread needs a node in a zone that no pool for it has"
	case TemplateZone:
		zone := fmt.Sprintf("zone %d", m.Free)
		if m.Free == history.JoinedZones {
			return fmt.Sprintf("the guessed template of the empty %s has all its zones in one label, which no pod matches", e.pool(pool))
		}
		why := "which the pod is not bound to"
		if m.Kind == history.Skewed {
			why = "where the pod's spread allows no more"
		}
		return fmt.Sprintf("the autoscaler takes every new node of %s to be in %s, %s", e.pool(pool), zone, why)
	default:
		return fmt.Sprintf("a real node of %s would take the pod, but %s%s",
			e.pool(pool), misfitText(m.Misfit, "the template"), whyGuessed(m))
	}
}

func whyGuessed(m *history.TemplateMisfit) string {
	switch {
	case m.Source != history.FromGuess:
		return "; the template is a copy of a node that was like that"
	case m.Forgotten:
		return "; a restart lost the copy of a real node, so the template is guessed from the VM size and the tags"
	case m.Kind == history.TooLittleCPU:
		return "; with no node to copy, it is guessed from the VM size and the tags, less 100m for kube-proxy"
	default:
		return "; with no node to copy, the template is guessed from the VM size and the tags"
	}
}

// noTemplate is for the spans in which a pool had none.
func (e *Explainer) noTemplate(consequence string) func(obstacle) []obstacle {
	return func(o obstacle) []obstacle {
		o.cause, o.say = NoTemplate, saying(e.lacksTemplate(o.pool)+consequence)
		return []obstacle{o}
	}
}

func (e *Explainer) lacksTemplate(pool int) string {
	text := e.pool(pool) + " had no node to serve as a template"
	if p := &e.h.Pools[pool]; p.VMSize != "" && p.SizeLife > 0 {
		text += ", and the release does not know the size " + p.VMSize
	}
	return text
}

// InVain returns why the nodes of a scale-up were of no use to the pods that it was for.
func (e *Explainer) InVain(decision history.Ref) Reason {
	d := e.h.Decision(decision)
	text := fmt.Sprintf("the template of %s took the pod, but %s%s",
		e.pool(d.Pool), misfitText(d.InVain.Misfit, "a real node"), whyGuessed(&history.TemplateMisfit{
			Source: d.InVain.Source, Forgotten: d.InVain.Forgotten,
		}))
	return Reason{h: e.h, longest: obstacle{cause: WrongTemplate, pool: d.Pool, row: decision, say: saying(text)}}
}

// Created returns how many VMs came of a decision.
func (e *Explainer) Created(decision history.Ref) (vms int) {
	for _, row := range e.callsOf[decision] {
		if c := e.h.Call(row); slices.Contains([]history.Outcome{history.Succeeded, history.LostReply}, c.Outcome) {
			vms += c.Creates
		}
	}
	return vms
}
