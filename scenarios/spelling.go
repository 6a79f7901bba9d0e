package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

// This file turns the other ways in which people write a value into the usual one.

// The names of a lone pool and a lone workload that have none.
const (
	lonePool     = "pool"
	loneWorkload = "app"
)

// dropExtensions removes the keys that are there for an editor, or to hold anchors.
func dropExtensions(n *tree.Node) error {
	if n.Kind != tree.Map {
		return fmt.Errorf("a scenario is a mapping with at least duration and pools, not %s", n.Describe())
	}
	if n.Get("apiVersion") != nil && n.Get("kind") != nil {
		return errors.New("this is a Kubernetes manifest, not a scenario; simrun import makes a scenario of it")
	}
	n.Items = slices.DeleteFunc(n.Items, func(e *tree.Node) bool {
		return e.Key == "$schema" || strings.HasPrefix(e.Key, "x-")
	})
	return nil
}

// settleNames names a lone pool or workload, and spells each reference as its target does.
func (s *Scenario) settleNames() {
	if len(s.Pools) == 1 && s.Pools[0].Name == "" {
		s.Pools[0].Name = lonePool
	}
	if len(s.Workloads) == 1 && s.Workloads[0].Name == "" {
		s.Workloads[0].Name = loneWorkload
	}
	pool := speller(s.Pools, func(p *Pool) string { return p.Name })
	workload := speller(s.Workloads, func(w *Workload) string { return w.Name })
	for _, w := range s.Workloads {
		for i := range w.Pools {
			pool(&w.Pools[i])
		}
	}
	for i := range s.Events {
		pool(&s.Events[i].Pool)
		workload(&s.Events[i].Workload)
	}
	for i := range s.Faults {
		pool(&s.Faults[i].Pool)
	}
}

// speller returns a function that corrects the letter case of a name, if only one item fits.
func speller[T any](items []T, name func(*T) string) func(*string) {
	byLower := map[string][]string{}
	for i := range items {
		lower := strings.ToLower(name(&items[i]))
		byLower[lower] = append(byLower[lower], name(&items[i]))
	}
	return func(reference *string) {
		if fits := byLower[strings.ToLower(*reference)]; len(fits) == 1 {
			*reference = fits[0]
		}
	}
}

// respell gives the release its full name, and patches and settings upstream's
// spelling. What is unknown stays as it is, for validation to report.
func (a *Autoscaler) respell(n *tree.Node) {
	if r, err := release.Lookup(a.Release); err == nil {
		a.Release, a.Managed = r.Name, a.Managed || r.Managed
	}
	for i, typed := range a.Patches[:min(len(a.Patches), maxSettings)] {
		if name, err := release.CheckPatch(typed); err == nil {
			a.Patches[i] = name
		}
	}
	respellKeys(a.Flags, n.Get("flags"), release.CheckFlag)
	respellKeys(a.Config, n.Get("config"), release.CheckConfig)
	for name, value := range a.Flags {
		if value == "" && release.Modelled(name) {
			if _, err := release.CheckFlag(name, "true"); err == nil {
				a.Flags[name] = "true" // a bare --flag
			}
		}
	}
	blankIgnoredKeys(a.Config)
}

func respellKeys(settings map[string]string, n *tree.Node, check func(name, value string) (string, error)) {
	if len(settings) == 0 || len(settings) > maxSettings {
		return
	}
	for _, entry := range n.Items {
		value, ok := settings[entry.Key]
		name, _ := check(entry.Key, value)
		if _, taken := settings[name]; ok && name != "" && !taken {
			delete(settings, entry.Key)
			settings[name], entry.Key = value, name
		}
	}
}

// expandSettings takes flags or config keys as a command line lists them, and gives each value as text.
func expandSettings(n *tree.Node) error {
	if n.Kind == tree.List {
		for _, item := range n.Items {
			if item.Kind != tree.Scalar {
				return fmt.Errorf("must be a mapping, or a list of items such as --scan-interval=10s, not one that holds %s", item.Describe())
			}
			item.Key, item.Text, _ = strings.Cut(item.Text, "=")
		}
		n.Kind = tree.Map
	}
	for _, value := range n.Items {
		switch value.Kind {
		case tree.Null:
			value.Become(tree.Text(""))
		case tree.List:
			value.Become(tree.Text(joinItems(value, ",")))
		case tree.Map:
			value.Become(tree.Text(value.Describe()))
		}
	}
	return nil
}

func joinItems(n *tree.Node, separator string) string {
	var texts []string
	for _, item := range n.Items {
		if item.Kind == tree.Scalar {
			texts = append(texts, item.Text)
		} else {
			texts = append(texts, item.Describe())
		}
	}
	return strings.Join(texts, separator)
}

// expandRange takes [60s, 3m] and {min: 60s, max: 3m}.
func expandRange(n *tree.Node) error {
	if low, high := n.Get("min"), n.Get("max"); low != nil && high != nil && len(n.Items) == 2 {
		n.Kind, n.Items = tree.List, []*tree.Node{low, high}
	}
	if n.Kind == tree.List && len(n.Items) == 2 {
		n.Become(tree.Plain(joinItems(n, "..")))
	}
	return nil
}

// expandZones takes a number of zones, and "1,2".
func expandZones(n *tree.Node) error {
	if n.Kind != tree.Scalar {
		return nil
	}
	names := strings.SplitN(n.Text, ",", MaxZone+1)
	if len(names) == 1 {
		count, err := units.ParseInt(n.Text)
		if err != nil || count < 0 || count > MaxZone {
			return fmt.Errorf("%s is neither a number of zones up to %d nor a list such as [1, 2, 3]",
				tree.Quote(n.Text), MaxZone)
		}
		names = nil
		for zone := range int(count) {
			names = append(names, strconv.Itoa(zone+1))
		}
	}
	n.Kind = tree.List
	for _, name := range names {
		n.Items = append(n.Items, tree.Plain(name))
	}
	return nil
}

// expandBound takes off, on, null, a bare time and {enabled: false}.
func expandBound(n *tree.Node) error {
	bound := &tree.Node{Kind: tree.Map}
	on, err := units.ParseBool(n.Text)
	switch {
	case n.Kind == tree.Map || n.Kind == tree.List:
		for _, entry := range n.Items {
			if !strings.EqualFold(entry.Key, "enabled") {
				continue
			}
			if on, err = units.ParseBool(entry.Text); err != nil {
				return fmt.Errorf("enabled: %s %w", tree.Quote(entry.Text), err)
			}
			entry.Key, entry.Text = "off", strconv.FormatBool(!on)
		}
		return nil
	case n.Kind == tree.Null || err == nil:
		bound.Add("off", tree.Plain(strconv.FormatBool(!on)))
	default:
		if _, err := units.ParseDuration(n.Text); err != nil {
			return fmt.Errorf("%s is not off, on or a time such as 20m", tree.Quote(n.Text))
		}
		bound.Add("within", tree.Plain(n.Text))
	}
	n.Become(bound)
	return nil
}

// finishBound keeps "within: 0s" from selecting the default: it allows no time at all.
func finishBound(b *Bound, n *tree.Node) {
	if within := n.Get("within"); b.Within == 0 && within != nil && within.Kind == tree.Scalar {
		b.Within = time.Nanosecond
	}
}

func writeBound(b Bound) *tree.Node {
	switch b {
	case Bound{Off: true}:
		return tree.Plain("off")
	case Bound{}:
		return tree.Plain("on")
	}
	return nil
}

// expandThrottling takes true and false.
func expandThrottling(n *tree.Node) error {
	if n.Kind == tree.Scalar {
		enabled := *n
		n.Become(&tree.Node{Kind: tree.Map})
		n.Add("enabled", &enabled)
	}
	return nil
}

// finishThrottling turns throttling on for whoever describes its buckets.
func finishThrottling(t *Throttling, n *tree.Node) {
	if n.Get("enabled") == nil {
		t.Enabled = len(n.Items) > 0
	}
}

func writeThrottling(t Throttling) *tree.Node {
	if t == (Throttling{Enabled: t.Enabled}) {
		return tree.Plain(strconv.FormatBool(t.Enabled))
	}
	return nil
}

// flattenScores takes scores as results print them: {vmsLost: {azure: 3}}.
func flattenScores(n *tree.Node) error {
	flat := &tree.Node{Kind: n.Kind, Text: n.Text}
	for _, entry := range n.Items {
		if entry.Kind != tree.Map {
			flat.Add(entry.Key, entry)
			continue
		}
		for _, inner := range entry.Items {
			flat.Add(tree.Shorten(entry.Key)+"."+inner.Key, inner)
		}
	}
	n.Become(flat)
	return nil
}
