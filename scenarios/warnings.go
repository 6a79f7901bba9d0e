package scenarios

import (
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

// Warnings lists what in a valid scenario has no effect, or looks like a slip.
func (s *Scenario) Warnings() []string {
	var all []string
	if r, err := s.Autoscaler.Build(); err == nil {
		config := s.Autoscaler.Config
		if s.Autoscaler.Provider == ClusterAPI && len(config) > 0 {
			config, all = nil, append(all,
				"autoscaler.config is ignored: the provider clusterAPI reads none of Azure's keys")
		}
		all = append(all, r.Warnings(s.Autoscaler.Flags, config)...)
	}
	all = append(all, s.ignoredKeys()...)
	const most = 10 // about list items; a shortened run may leave thousands of events out
	items := 0
	warn := func(list string, i int, name, format string, args ...any) {
		if items++; items > most {
			return
		}
		where := fmt.Sprintf("%s[%d]", list, i)
		if name != "" {
			where = list + "." + term.Line(tree.Shorten(name))
		}
		all = append(all, where+": "+fmt.Sprintf(format, args...))
	}
	end := units.FormatDuration(s.Duration)
	for i, w := range s.Workloads {
		if w.Memory > 0 && w.Memory < 1<<10 {
			warn("workloads", i, w.Name, "its memory is %d bytes; is a unit missing, as in %[1]dGi?", w.Memory)
		}
		if !slices.ContainsFunc(s.Pools, func(p Pool) bool { return w.CPU <= p.CPU && w.Memory <= p.Memory }) {
			warn("workloads", i, w.Name, "its pods ask for more than a node of any pool has, so they never run")
		}
	}
	for i := range s.Pools {
		for _, key := range s.Pools[i].TemplateTags().Unread {
			warn("pools", i, s.Pools[i].Name, "the autoscaler cannot read the tag %s, and ignores it", term.Line(key))
		}
	}
	regular := map[string]bool{"": len(s.Pools) == 1 && !s.Pools[0].Spot}
	for _, p := range s.Pools {
		regular[p.Name] = !p.Spot
	}
	for i, e := range s.Events {
		if e.At > s.Duration {
			warn("events", i, e.Name, "it never happens: %s is after the end of the run, %s",
				units.FormatDuration(e.At), end)
		} else if e.Do == DoEvict && regular[e.Pool] {
			warn("events", i, e.Name,
				"the pool lacks spot: true; the VMs go, but the autoscaler does not treat it as a Spot pool")
		}
	}
	for i, f := range s.Faults {
		if f.From > s.Duration {
			warn("faults", i, f.Name, "it never applies: %s is after the end of the run, %s",
				units.FormatDuration(f.From), end)
		}
		if reason := s.neverCalls(f.API); reason != "" {
			warn("faults", i, f.Name, "it never applies: %s", reason)
		}
		if f.ignoresError() {
			warn("faults", i, f.Name,
				"status, code, message and retryAfter are ignored: the effect %s gives no error of Azure's", f.Effect)
		}
	}
	if items > most {
		all = append(all, fmt.Sprintf("and %d more warnings", items-most))
	}
	return all
}
