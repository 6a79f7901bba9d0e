package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// Priority is a line of the priority expander's ConfigMap.
type Priority struct {
	Rank  int
	Pools *regexp.Regexp
}

var ranked = regexp.MustCompile(`(?m)^[\s{]*"?-?\d+"?:`)

func (r *reader) priorities(n *tree.Node) {
	const most, longest = 1000, 200
	if why := unresolved(n.Text); why != "" && !ranked.MatchString(n.Text) {
		r.warn("the expander's priorities are left out: %s", why)
		return
	}
	for _, level := range r.within(n, "the expander's priorities").Children() {
		rank, err := strconv.ParseInt(level.Key, 10, 32)
		if err != nil {
			continue
		}
		r.found++
		for _, item := range level.Items {
			pattern, err := regexp.Compile(item.Text[:min(len(item.Text), longest)])
			if err != nil || len(item.Text) > longest || len(r.Priorities) == most ||
				strings.Contains(item.Text, "00}") {
				r.warn("a pattern of priority %d is left out: it is no regular expression, or past a limit", rank)
				continue
			}
			r.Priorities = append(r.Priorities, Priority{int(rank), pattern})
		}
	}
}

var (
	statusMark = regexp.MustCompile(`Cluster-autoscaler status at|autoscalerStatus|cloudProviderTarget`)
	// A group's status as text, before 1.30: its name, its counts, and its lines up to that of its scale-ups.
	groupText = regexp.MustCompile(`Name:\s+(\S+)\s+Health:(.*cloudProviderTarget=.*)` +
		`(?:\n\s*Last.*)*(?:\n\s*ScaleUp:\s+(\w+))?`)
	countText = regexp.MustCompile(`(\w+)=(\d+)`)
	errorCode = regexp.MustCompile(`^[A-Za-z]{1,60}$`)
)

// status reads the text of the status ConfigMap.
func (r *reader) status(text string) {
	r.found++
	if !strings.Contains(text, "Cluster-autoscaler status at") && !strings.Contains(text, "cloudProviderTarget=") {
		r.statusDocument(r.within(tree.Text(text), "the status"))
		return
	}
	groups := groupText.FindAllStringSubmatch(text, MaxPools+1)
	for _, m := range groups {
		counts := map[string]int{}
		for _, c := range countText.FindAllStringSubmatch(m[2], -1) {
			counts[c[1]] = orZero(count(c[2]))
		}
		target, least, most := counts["cloudProviderTarget"], counts["minSize"], counts["maxSize"]
		r.addPool(Pool{Name: m[1], Count: &target, Min: &least, Max: &most, Scaling: SomeAutoscaler, Health: Health{
			NotReady: counts["unready"] + counts["longNotStarted"], Unregistered: counts["longUnregistered"],
			BackedOff: m[3] == "Backoff",
		}})
	}
	if len(groups) == 0 {
		r.warn("its status has no node group")
	}
}

func hasHealth(n *tree.Node) bool {
	return slices.ContainsFunc(n.Get("nodeGroups").Children(), func(g *tree.Node) bool {
		return g.Get("health") != nil
	})
}

// statusDocument reads the status as it is from 1.30 on.
func (r *reader) statusDocument(n *tree.Node) {
	groups := n.Get("nodeGroups").Children()
	for _, group := range groups {
		health, scaleUp := group.Get("health"), group.Get("scaleUp")
		nodes, backoff := health.Get("nodeCounts"), scaleUp.Get("backoffInfo")
		p := Pool{Name: group.Get("name").Value(), Scaling: SomeAutoscaler}
		p.Count = r.number(health, "cloudProviderTarget")
		p.Min, p.Max = r.number(health, "minSize"), r.number(health, "maxSize")
		p.Health = Health{
			NotReady:     orZero(r.number(nodes.Get("registered").Get("unready"), "total")),
			Unregistered: orZero(r.number(nodes, "longUnregistered")),
			BackedOff:    scaleUp.Get("status").Value() == "Backoff",
		}
		if code := backoff.Get("errorCode").Value(); p.BackedOff && errorCode.MatchString(code) {
			text := strings.ToLower(code + backoff.Get("errorMessage").Value())
			p.Code, p.OutOfQuota = code, strings.Contains(text, "quota")
		}
		r.addPool(p)
	}
	if len(groups) == 0 {
		r.warn("its status has no node group")
	}
}
