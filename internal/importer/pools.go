package importer

import (
	"cmp"
	"fmt"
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
	if name != "" && r.byName[strings.ToLower(name)] == nil {
		r.byName[strings.ToLower(name)], p.aliases = p, append(p.aliases, name)
		if short := shortName(name); short != "" {
			r.byShort[short] = p
		}
	}
	return p
}

// pools fills in the scenario's, and returns the name there of each of the log's, or "".
func (im *Importer) pools(s *scenarios.Scenario, changes []scenarios.Change) ([]string, error) {
	r := poolIndex{byName: map[string]*pool{}, byShort: map[string]*pool{}}
	for _, p := range im.setup.Pools {
		im.merge(r.get(p.Name), p)
	}
	ofLog := im.poolsOfLog(&r)
	scaled := slices.DeleteFunc(slices.Clone(r.pools), func(p *pool) bool { return p.Fixed && !p.inLog })
	switch left := len(r.pools) - len(scaled); {
	case len(r.pools) > config.MaxPools:
		return nil, fmt.Errorf("the files' pools are %w of %d", config.ErrLimit, config.MaxPools)
	case len(r.pools) == 0:
		scaled, im.notes["pools"] = []*pool{r.get("pool")}, "Guess: no file names a pool."
	case len(scaled) == 0:
		scaled = r.pools
		im.warn("no pool has autoscaling on, so each stays at its size")
	case left > 0:
		im.notes["pools"] = fmt.Sprintf("Pools that have autoscaling off are left out: %d.", left)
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
		s.Pools = append(s.Pools, im.complete(p))
	}
	names := make([]string, len(ofLog))
	for i, p := range ofLog {
		if p != nil {
			names[i] = p.Name
		}
	}
	return names, nil
}

func (im *Importer) poolsOfLog(r *poolIndex) []*pool {
	found := make([]*pool, len(im.log.Pools))
	listed := len(r.pools)
	var named []*pool
	for i, p := range im.log.Pools {
		switch {
		case p.OnlyNodes:
			continue
		case p.Hidden && listed == 1:
			found[i] = r.pools[0]
		case r.find(p.Name) == nil && listed > 0:
			im.warn("the log has a pool that the other files lack: %s", im.showable(p.Name))
			fallthrough
		default:
			found[i] = r.get(p.Name)
		}
		found[i].inLog, named = true, append(named, found[i])
	}
	for i, p := range im.log.Pools {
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
	}{{"min", &into.Min, p.Min, false}, {"max", &into.Max, p.Max, false}, {"count", &into.Count, p.Count, true}, {"maxPods", &into.MaxPods, p.MaxPods, false}} {
		if old := *field.old; old != nil && field.new != nil && *old != *field.new && !field.changes {
			im.warn("the files disagree on the %s of pool %s: %s has %d and %s has %d, which is used",
				field.name, im.showable(into.Name), im.name(into.File), *old, im.name(p.File), *field.new)
		}
		*field.old = cmp.Or(field.new, *field.old)
	}
	if len(p.Zones) > 0 {
		into.Zones = p.Zones
	}
	into.Size, into.File, into.Fixed = cmp.Or(p.Size, into.Size), p.File, p.Fixed
	into.Spot, into.Deallocates = into.Spot || p.Spot, into.Deallocates || p.Deallocates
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
func (im *Importer) complete(p *pool) scenarios.Pool {
	const mostPods = 2000
	out := scenarios.NewPool(p.Name)
	path := "pools." + p.Name + "."
	if p.Fixed && !p.inLog && p.Count != nil {
		p.Min, p.Max = p.Count, p.Count
	}
	take := func(key string, given *int, guess int) int {
		if given == nil {
			im.notes[path+key] = "Guess: no file gives it."
			return guess
		}
		im.stated[strings.ToLower(path+key)] = key != "vms" // the log knows it at its own time
		return *given
	}
	one, plenty := 1, 10
	size := *cmp.Or(p.Count, &one)
	out.Min = take("min", p.Min, min(1, size, *cmp.Or(p.Max, &one)))
	out.Max = take("max", p.Max, max(plenty, 2*out.Min, 2*size))
	if out.Min > out.Max {
		im.warn("pool %s has a min of %d above its max of %d; the max is raised", p.Name, out.Min, out.Max)
		out.Max = out.Min
	}
	out.VMs = take("vms", p.Count, max(out.Min, min(1, out.Max)))
	im.counted[p.Name] = p.Count != nil
	if p.MaxPods != nil && *p.MaxPods > 0 {
		out.MaxPods = min(*p.MaxPods, mostPods)
	}
	if size := p.Size; size == nil {
		im.notes[path+"cpu"] = "Guess: no file gives a VM size of a known form."
	} else {
		out.CPU, out.Memory = scenarios.MilliCPU(size.CPUs)*1000, scenarios.Bytes(size.MiB)<<20
		im.notes[path+"cpu"] = fmt.Sprintf("Guess: all of a %s, going by its name; a node can allocate somewhat less.", size.Name)
		if size.Guessed {
			im.notes[path+"memory"] = "Guess: 4 GiB a CPU, as the family is not known."
		}
	}
	if out.Spot, out.Zones = p.Spot, p.Zones; p.Spot && p.Deallocates {
		out.EvictionPolicy = scenarios.EvictDeallocate
	}
	im.rank(p, &out)
	return out
}

func (im *Importer) rank(p *pool, out *scenarios.Pool) {
	names := p.aliases
	if im.setup.Managed && len(names) == 1 && shortName(names[0]) == "" {
		names = append(names, "aks-"+names[0]+"-00000000-vmss")
	}
	matched := false
	for _, priority := range im.setup.Priorities {
		if (!matched || priority.Rank > out.ExpanderPriority) && slices.ContainsFunc(names, priority.Pools.MatchString) {
			out.ExpanderPriority, matched = priority.Rank, true
		}
	}
}
