package replay

import (
	"strconv"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// summary says in a few words what a fault does: "deleteInstances fails after 5s".
func summary(f *scenarios.Fault) string {
	if f.Probability == scenarios.Always {
		return effectOf(f)
	}
	percent := float64(f.Probability) / float64(scenarios.Always/100)
	return effectOf(f) + ", " + prose.Number(percent) + "% of the time"
}

func effectOf(f *scenarios.Fault) string {
	if f.API == scenarios.KubernetesAPI {
		text := "the API server's connections " + cutVerb(f.Effect)
		if f.Trigger != "" {
			text += " at each scale operation"
		}
		return text
	}
	text := string(f.API) + " " + verb(f.Effect)
	switch {
	case f.Effect == scenarios.Wrong:
		return string(f.API) + " gives a capacity of " + strconv.Itoa(f.Capacity)
	case f.After == nil:
		return text
	case f.Effect == scenarios.Slow:
		return string(f.API) + " takes " + span(*f.After)
	case f.Effect == scenarios.Stale:
		return string(f.API) + " is " + span(*f.After) + " old"
	default:
		return text + " after " + span(*f.After)
	}
}

func verb(effect scenarios.Effect) string {
	switch effect {
	case scenarios.Reject:
		return "is refused"
	case scenarios.LostReply:
		return "loses its reply"
	case scenarios.NeverRegister:
		return "gives VMs that never register"
	case scenarios.Preempt:
		return "is pre-empted"
	case scenarios.Missing:
		return "lacks the scale set"
	case scenarios.Fail, scenarios.Hang:
		return string(effect) + "s"
	default:
		return "is " + string(effect)
	}
}

func cutVerb(effect scenarios.Effect) string {
	switch effect {
	case scenarios.Refuse:
		return "are refused"
	case scenarios.Drop:
		return "go silent"
	default:
		return "are reset"
	}
}

func span(r scenarios.Range) string {
	if r.Min == r.Max {
		return prose.Duration(r.Min)
	}
	return prose.Duration(r.Min) + ".." + prose.Duration(r.Max)
}
