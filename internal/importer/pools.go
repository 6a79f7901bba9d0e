package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/scenarios"
)

// AKS names the scale set of a pool so, or just aks and the name for Windows.
var ofAKS = regexp.MustCompile(`^aks-([a-z0-9]+)-\d+-vmss$|^aks([a-z0-9]{1,6})$`)

// A pool is what all the files say of one.
type pool struct {
	config.Pool
	// aliases are its other names. The expander's patterns are matched against all.
	aliases []string
	inLog   bool
}

// poolIndex finds a pool under any of its names.
type poolIndex struct {
	pools  []*pool
	byName map[string]*pool
	// byShort has the scale sets of AKS under the names of their pools.
	byShort map[string]*pool
}

func shortName(name string) string {
	if m := ofAKS.FindStringSubmatch(strings.ToLower(name)); m != nil {
		return m[1] + m[2]
	}
	return ""
}

func (r *poolIndex) find(name string) *pool {
	return cmp.Or(r.byName[strings.ToLower(name)], r.byName[shortName(name)], r.byShort[strings.ToLower(name)])
}

func (r *poolIndex) get(name string) *pool {
	p := r.find(name)
	if p == nil {
		p = &pool{Pool: config.Pool{Name: name}}
		r.pools = append(r.pools, p)
	}
	r.alias(p, name)
	return p
}

func (r *poolIndex) alias(p *pool, name string) {
	if name != "" && r.byName[strings.ToLower(name)] == nil {
		r.byName[strings.ToLower(name)], p.aliases = p, append(p.aliases, name)
		if short := shortName(name); short != "" {
			r.byShort[short] = p
		}
	}
}

// pools fills in the scenario's, and returns the name there of each of the log's, or "".
func (im *Importer) pools(s *scenarios.Scenario, changes []scenarios.Change) ([]string, error) {
	r := poolIndex{byName: map[string]*pool{}, byShort: map[string]*pool{}}
	for _, p := range im.setup.Pools {
		name := p.Name
		if r.find(name) == nil && r.find(p.Alias) != nil {
			name = p.Alias
		}
		into := r.get(name)
		r.alias(into, p.Alias)
		im.merge(into, p)
	}
	ofLog := im.poolsOfLog(&r)
	scaled, err := im.modelled(&r)
	if err != nil {
		return nil, err
	}
	for i, p := range scaled {
		if !azureapi.IsScaleSetName(p.Name) || im.scrub(p.Name) != p.Name {
			for n := i + 1; p.Name != "pool-"+strconv.Itoa(n-1); n++ {
				if name := "pool-" + strconv.Itoa(n); r.find(name) == nil {
					p.Name, r.byName[name] = name, p
				}
			}
			im.notes["pools."+p.Name+".name"] = "Its own name is left out: it is no scale set's, or holds an ID."
		}
		p.takeBounds(changes)
		s.Pools = append(s.Pools, im.complete(s, p))
	}
	im.listedWorkloads(s, scaled)
	if len(im.log.Remarks) == 0 {
		im.ailments(s, scaled)
	}
	names := make([]string, len(ofLog))
	for i, p := range ofLog {
		if slices.Contains(scaled, p) {
			names[i] = p.Name
		}
	}
	return names, nil
}

// modelled returns the pools that the scenario has, and names the others.
func (im *Importer) modelled(r *poolIndex) ([]*pool, error) {
	if len(r.pools) > config.MaxPools {
		return nil, fmt.Errorf("the files' pools are %w of %d", config.ErrLimit, config.MaxPools)
	}
	if len(r.pools) == 0 {
		im.notes["pools"] = "Guess: no file names a pool."
		return []*pool{r.get("pool")}, nil
	}
	// An autoscaler with --nodes leaves every other pool alone.
	isListed := slices.ContainsFunc(r.pools, func(p *pool) bool { return p.Scaling == config.OwnAutoscaler }) &&
		!slices.ContainsFunc(im.setup.Passed, func(s config.Setting) bool {
			return s.Name == "node-group-auto-discovery"
		})
	var kept []*pool
	var others []string
	for _, p := range r.pools {
		if isListed && p.Scaling == config.NotSaid {
			p.Scaling = config.Fixed
		}
		switch {
		case p.Unmodelled != "":
			others = append(others, fmt.Sprintf("pool %s is left out: it is %s, which is not modelled",
				im.showable(p.Name), p.Unmodelled))
		case p.isFixed() && p.Count != nil && *p.Count == 0:
		default:
			kept = append(kept, p)
		}
	}
	if len(kept) == 0 {
		return nil, errors.New(strings.Join(append(others, "no pool is left to simulate"), "\n"))
	}
	for _, text := range others {
		im.caveat("%s", text)
	}
	if !slices.ContainsFunc(kept, func(p *pool) bool { return !p.isFixed() }) {
		im.caveat("no pool has autoscaling on, so each stays at its size")
	}
	// The model's scheduler fills the pools in order, so the fullest come first.
	slices.SortStableFunc(kept, func(a, b *pool) int { return cmp.Compare(b.fullness(), a.fullness()) })
	return kept, nil
}

func (p *pool) isFixed() bool { return p.Scaling == config.Fixed && !p.inLog }

func (p *pool) fullness() float64 {
	if p.Nodes == nil {
		return 0
	}
	return p.Nodes.Fullness
}

func (im *Importer) poolsOfLog(r *poolIndex) []*pool {
	found := make([]*pool, len(im.log.Pools))
	listed := len(r.pools)
	scaled := slices.DeleteFunc(slices.Clone(r.pools), (*pool).isFixed)
	var named []*pool
	for i, p := range im.log.InOrder {
		switch {
		case p.OnlyNodes:
			continue
		case p.Hidden && len(scaled) == 1:
			found[i] = scaled[0]
		case r.find(p.Name) == nil && listed > 0:
			im.warn("the log has a pool that the other files lack: %s", im.showable(p.Name))
			fallthrough
		default:
			found[i] = r.get(p.Name)
		}
		found[i].inLog, named = true, append(named, found[i])
	}
	for i, p := range im.log.InOrder {
		switch {
		case !p.OnlyNodes:
		case r.find(p.Name) != nil || len(r.pools) == 0:
			found[i] = r.get(p.Name)
		case len(named) == 1: // its nodes are named otherwise
			found[i] = named[0]
		case len(named) == 0 && !p.Hidden:
			found[i] = r.get(p.Name)
		}
	}
	return found
}

func (im *Importer) showable(name string) string {
	if !azureapi.IsScaleSetName(name) {
		return "***"
	}
	return im.scrub(name)
}

// merge lets the later file win.
func (im *Importer) merge(into *pool, p config.Pool) {
	for _, field := range []struct {
		name    string
		old     **int
		new     *int
		changes bool // by itself, so that files may well differ
	}{
		{"min", &into.Min, p.Min, false}, {"max", &into.Max, p.Max, false},
		{"count", &into.Count, p.Count, true}, {"maxPods", &into.MaxPods, p.MaxPods, false},
	} {
		if old := *field.old; old != nil && field.new != nil && *old != *field.new && !field.changes {
			im.caveat("the files disagree on the %s of pool %s: %s has %d and %s has %d, which is used",
				field.name, im.showable(into.Name), im.name(into.File), *old, im.name(p.File), *field.new)
		}
		*field.old = cmp.Or(field.new, *field.old)
	}
	// Nodes show only the zones that have one at the moment.
	if len(p.Zones) > 0 && (p.Nodes == nil || len(into.Zones) == 0) {
		into.Zones = p.Zones
	}
	into.VMSize, into.File, into.Nodes = cmp.Or(p.VMSize, into.VMSize), p.File, cmp.Or(p.Nodes, into.Nodes)
	into.Spot, into.Deallocates = into.Spot || p.Spot, into.Deallocates || p.Deallocates
	into.Parks = into.Parks || p.Parks
	into.Unmodelled, into.Health = cmp.Or(p.Unmodelled, into.Unmodelled), cmp.Or(p.Health, into.Health)
	if into.Scaling != config.OwnAutoscaler {
		into.Scaling = cmp.Or(p.Scaling, into.Scaling)
	}
	into.Labels, into.Tags = overlaid(into.Labels, p.Labels), overlaid(into.Tags, p.Tags)
	for _, t := range p.Taints {
		if !slices.Contains(into.Taints, t) {
			into.Taints = append(into.Taints, t)
		}
	}
}

func overlaid(under, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

// takeBounds lets a guess at one bound fit the other, which the user gives.
func (p *pool) takeBounds(changes []scenarios.Change) {
	for _, c := range changes {
		switch n, err := strconv.Atoi(c.Value); {
		case err != nil || n < 0:
		case strings.EqualFold(c.Path, "pools."+p.Name+".min"):
			p.Min = &n
		case strings.EqualFold(c.Path, "pools."+p.Name+".max"):
			p.Max = &n
		}
	}
}

// complete guesses what no file says. A log may know better later.
func (im *Importer) complete(s *scenarios.Scenario, p *pool) scenarios.Pool {
	out := scenarios.NewPool(p.Name)
	path := "pools." + p.Name + "."
	one, plenty := 1, 10
	if p.isFixed() {
		p.Min, p.Max = cmp.Or(p.Count, &one), cmp.Or(p.Count, &one)
		im.notes[path+"max"] = "The pool has no autoscaling, so it stays at its size."
	}
	take := func(key string, given *int, guess int) int {
		if given == nil {
			im.notes[path+key] = "Guess: no file gives it."
			return guess
		}
		im.stated[strings.ToLower(path+key)] = key != "vms" // the log knows it at its own time
		return *given
	}
	size := *cmp.Or(p.Count, &one)
	out.Min = take("min", p.Min, min(1, size, *cmp.Or(p.Max, &one)))
	out.Max = take("max", p.Max, max(plenty, 2*out.Min, 2*size))
	if out.Min > out.Max {
		im.warn("pool %s has a min of %d above its max of %d; the max is raised", p.Name, out.Min, out.Max)
		out.Max = out.Min
	}
	out.VMs = take("vms", p.Count, max(out.Min, min(1, out.Max)))
	im.counted[p.Name] = p.Count != nil
	im.describeNodes(s, p, &out)
	if out.Spot, out.Zones = p.Spot, p.Zones; p.Spot && p.Deallocates {
		out.EvictionPolicy = scenarios.EvictDeallocate
	}
	im.rank(p, &out)
	return out
}

func (im *Importer) rank(p *pool, out *scenarios.Pool) {
	names := p.aliases
	if im.setup.OnAKS && len(names) == 1 && shortName(names[0]) == "" {
		names = append(names, "aks-"+names[0]+"-00000000-vmss")
	}
	matched := false
	for _, priority := range im.setup.Priorities {
		if (!matched || priority.Rank > out.ExpanderPriority) &&
			slices.ContainsFunc(names, priority.Pools.MatchString) {
			out.ExpanderPriority, matched = priority.Rank, true
		}
	}
}
