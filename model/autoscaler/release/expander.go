package release

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/suggest"
)

// Expander is a way to choose among the pools that could be scaled up.
type Expander string

// The expanders.
const (
	Random     Expander = "random"
	LeastWaste Expander = "least-waste"
	LeastNodes Expander = "least-nodes"
	MostPods   Expander = "most-pods"
	Priority   Expander = "priority"
)

var expanders = []Expander{Random, LeastWaste, LeastNodes, MostPods, Priority}

// chainsIn are the releases that take more than one expander.
const chainsIn = "1.26.0-"

// in returns the releases that have the expander, in the form of an "in" tag.
func (e Expander) in() string {
	switch e {
	case LeastNodes:
		return "providerRework"
	case Priority:
		return "1.19.1-"
	}
	return ""
}

// parseExpanders refuses what upstream's Factory.Build does.
func parseExpanders(text string) ([]Expander, error) {
	const choices = "; choose from random, least-waste, least-nodes, most-pods and priority"
	var chain []Expander
	for name := range strings.SplitSeq(strings.ToLower(text), ",") {
		switch e := Expander(strings.TrimSpace(name)); {
		case e == "price":
			return nil, errors.New("the price expander needs prices, which the Azure provider does not give" + choices)
		case e == "grpc":
			return nil, errors.New("the grpc expander asks a server of your own, which is not modelled" + choices)
		case !slices.Contains(expanders, e):
			return nil, fmt.Errorf("unknown expander %.40q%s", e, cmp.Or(suggest.Hint(string(e), expanders), choices))
		case slices.Contains(chain, e):
			return nil, fmt.Errorf("%s is named twice", e)
		case slices.Contains(chain, Random):
			return nil, fmt.Errorf("%s cannot follow random, which leaves only one pool", e)
		default:
			chain = append(chain, e)
		}
	}
	return chain, nil
}

// lacks returns the part of the chain that the release does not have, and the releases that do.
func (r *Release) lacks(chain []Expander) (what string, in spans) {
	for _, e := range chain {
		if in := parseIn(e.in()); !in.has(r.version) {
			return string(e), in
		}
	}
	if in := parseIn(chainsIn); len(chain) > 1 && !in.has(r.version) {
		return "a chain of expanders", in
	}
	return "", nil
}
