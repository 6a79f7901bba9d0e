package importer

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/internal/importer/demand"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// quiet completes a scenario for which there is no log.
func (im *Importer) quiet(s *scenarios.Scenario) error {
	if len(im.setup.Demand) > 0 {
		return im.followDemand(s)
	}
	if !im.stated["workloads"] {
		s.Workloads = append(s.Workloads, standIns(s)...)
		im.notes["workloads"] = "Guess: no file lists the pods, so these keep each node busy. " +
			"Pools with the same taints share theirs."
	}
	im.notes["duration"] = "No log says what happened, so nothing does here. " +
		"Add events and faults, or let simrun search draw them."
	im.say("With no log of its iterations, the scenario is the cluster at rest. simrun audit finds what could hit it.")
	return nil
}

// standIns returns pods that fill the nodes. More of them may go to any pool of a kind, as the expander chooses.
func standIns(s *scenarios.Scenario) []scenarios.Workload {
	var kinds [][]scenarios.Pool
	for _, p := range s.Pools {
		i := slices.IndexFunc(kinds, func(k []scenarios.Pool) bool {
			return slices.Equal(k[0].Taints, p.Taints) && k[0].GPUs == p.GPUs && k[0].Min < k[0].Max && p.Min < p.Max
		})
		if i < 0 {
			i, kinds = len(kinds), append(kinds, nil)
		}
		kinds[i] = append(kinds[i], p)
	}
	// The first is the one that a user will scale.
	slices.SortStableFunc(kinds, func(a, b []scenarios.Pool) int {
		return cmp.Compare(min(1, b[0].Max-b[0].Min), min(1, a[0].Max-a[0].Min))
	})
	var workloads []scenarios.Workload
	for _, pools := range kinds {
		smallest := slices.MinFunc(pools, func(a, b scenarios.Pool) int { return cmp.Compare(a.CPU, b.CPU) })
		w := scenarios.Workload{Name: pools[0].Name, CPU: max(1, smallest.CPU*3/4), GPUs: smallest.GPUs}
		for _, p := range pools {
			each := min(int(p.CPU/w.CPU), p.MaxPods)
			if w.GPUs > 0 {
				each = 1
			}
			w.Replicas, w.Pools = w.Replicas+p.VMs*each, append(w.Pools, p.Name)
		}
		for _, t := range smallest.Taints {
			w.Tolerations = append(w.Tolerations, t.Key)
		}
		for s.WorkloadIndex(w.Name) >= 0 {
			w.Name += "-pods"
		}
		workloads = append(workloads, w)
	}
	return workloads
}

// followDemand turns each curve into the scale events of a workload.
func (im *Importer) followDemand(s *scenarios.Scenario) error {
	const longest, mostEvents, mostCurves = 90 * 24 * time.Hour, 20_000, 2000
	curves := im.setup.Demand
	start, end, samples := curves[0].Points[0].At, time.Time{}, 0
	for _, c := range curves {
		first, last := c.Points[0].At, c.Points[len(c.Points)-1].At
		last = last.Add(last.Sub(c.Points[len(c.Points)-2].At)) // the last sample lasts as long as the one before
		start = slices.MinFunc([]time.Time{start, first}, time.Time.Compare)
		end = slices.MaxFunc([]time.Time{end, last}, time.Time.Compare)
		samples += len(c.Points)
	}
	s.Duration = max(end.Sub(start).Round(time.Second), time.Minute)
	if s.Duration > longest || len(curves) > mostCurves {
		return fmt.Errorf("the demand is %w of 90 days or %d series", config.ErrLimit, mostCurves)
	}
	if !im.stated["workloads"] { // what the fixed pools hold is not in the curves
		s.Workloads = append(s.Workloads, slices.DeleteFunc(standIns(s), func(w scenarios.Workload) bool {
			p := s.Pools[s.PoolIndex(w.Pools[0])]
			return p.Min < p.Max || len(s.Pools) == 1
		})...)
	}
	workloads, err := im.workloadsOf(s, curves)
	if err != nil {
		return err
	}
	eventsAt := func(step time.Duration) (events []scenarios.Event) {
		for i, c := range curves {
			events = append(events, scaleEvents(&s.Workloads[workloads[i]], c, start, step)...)
		}
		return events
	}
	events := eventsAt(time.Second)
	if len(events) > mostEvents {
		step := (s.Duration / time.Duration(mostEvents/len(curves)-1)).Truncate(time.Second) + time.Second
		events = eventsAt(step)
		im.caveat("the demand changes more than %d times, so the scenario has the peak of each %s", mostEvents,
			prose.Duration(step))
	}
	slices.SortStableFunc(events, func(a, b scenarios.Event) int { return cmp.Compare(a.At, b.At) })
	s.Events = append(s.Events, events...)
	im.makeRoom(s)
	im.notes["duration"] = "As long as the demand curve. Time 0 is " + start.Format(time.DateTime) + " there."
	im.say("The demand has %s over %s, which give %s.", prose.Count(samples, "sample"), prose.Duration(s.Duration),
		prose.Count(len(events), "scale event"))
	return nil
}

const halfACore = 500

var workloadName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,99}$`)

// workloadsOf returns the index of each curve's workload, which it adds if no file has it.
func (im *Importer) workloadsOf(s *scenarios.Scenario, curves []demand.Curve) (indexes []int, err error) {
	given := len(s.Workloads)
	for _, c := range curves {
		name := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(c.Name, ".", "-"), "_", "-"))
		if !workloadName.MatchString(name) || !im.canShow(c.Name) {
			name = "demand"
		}
		i := slices.IndexFunc(s.Workloads[:given], func(w scenarios.Workload) bool {
			return im.stated["workloads"] && w.Kind != scenarios.DaemonSet &&
				(w.Name == name || w.Name == name+"-"+c.Namespace) &&
				(c.Namespace == "" || c.Namespace == cmp.Or(w.Namespace, "default"))
		})
		if slices.Contains(indexes, i) {
			return nil, fmt.Errorf("the demand has two series for %s; sum them in the query", name)
		}
		if i < 0 {
			w := im.newWorkload(s, name, c, curves)
			i, s.Workloads = len(s.Workloads), append(s.Workloads, w)
		}
		indexes = append(indexes, i)
	}
	return indexes, nil
}

// newWorkload makes one for a curve that names none of the files'.
func (im *Importer) newWorkload(s *scenarios.Scenario, name string, c demand.Curve,
	all []demand.Curve) scenarios.Workload {
	w := scenarios.Workload{Name: name, CPU: halfACore, Memory: 512 << 20}
	for n := 2; s.WorkloadIndex(w.Name) >= 0; n++ {
		w.Name = fmt.Sprintf("%s-%d", name, n)
	}
	im.notes["workloads."+w.Name+".cpu"] = "Guess: no file gives the size of its pods."
	if im.stated["workloads"] {
		im.caveat("the demand curve %s is of no workload in the files, so its pods come on top of theirs", w.Name)
		return w
	}
	if cpu := im.podSize(s, all); cpu > 0 && c.Unit == demand.Pods {
		w.CPU, w.Memory = cpu, 0
		im.notes["workloads."+w.Name+".cpu"] = "Guess: no file gives the size of its pods. " +
			"At this one the start fits the pools, and the peak their max."
	}
	return w
}

// podSize returns the largest with which the demand needs no more nodes than the files give, at the
// start and at its peak, so that the guess itself makes no pod wait. It is 0 if half a core will do.
func (im *Importer) podSize(s *scenarios.Scenario, curves []demand.Curve) scenarios.MilliCPU {
	var first, peak float64
	for _, c := range curves {
		first += c.Points[0].Value
		peak += slices.MaxFunc(c.Points, func(a, b demand.Point) int { return cmp.Compare(a.Value, b.Value) }).Value
	}
	var vms, most int
	var smallest scenarios.MilliCPU
	for _, p := range s.Pools {
		if p.Min == p.Max || len(p.Taints) > 0 {
			continue
		}
		if smallest = min(cmp.Or(smallest, p.CPU), p.CPU); im.counted[p.Name] {
			vms += p.VMs
		}
		if im.stated[strings.ToLower("pools."+p.Name+".max")] {
			most += p.Max
		}
	}
	onNode := 1.0
	if vms > 0 {
		onNode = max(onNode, math.Ceil(first/float64(vms)))
	}
	if most > 0 {
		onNode = max(onNode, math.Ceil(peak/float64(most)))
	}
	cpu := max(1, scenarios.MilliCPU(float64(smallest)*0.9/onNode))
	if smallest == 0 || vms == 0 && cpu >= halfACore {
		return 0
	}
	return cpu
}

// scaleEvents sets a workload's replicas at the start, and returns an event for each change. It takes the
// peak of each step.
func scaleEvents(w *scenarios.Workload, c demand.Curve, start time.Time, step time.Duration) []scenarios.Event {
	each := map[demand.Unit]float64{demand.Cores: float64(w.CPU) / 1000, demand.Bytes: float64(w.Memory)}[c.Unit]
	peaks := []scenarios.Event{{}}
	for _, p := range c.Points {
		at, replicas := p.At.Sub(start).Truncate(step), int(min(math.Ceil(p.Value/cmp.Or(each, 1)-1e-9), math.MaxInt32))
		if last := &peaks[len(peaks)-1]; last.At == at {
			last.Replicas = max(last.Replicas, replicas)
		} else {
			peaks = append(peaks, scenarios.Event{At: at, Do: scenarios.DoScale, Workload: w.Name, Replicas: replicas})
		}
	}
	w.Replicas = peaks[0].Replicas
	return slices.CompactFunc(peaks, func(a, b scenarios.Event) bool { return a.Replicas == b.Replicas })[1:]
}

// makeRoom fits to the demand what no file says of the first pool that can take it.
func (im *Importer) makeRoom(s *scenarios.Scenario) {
	i := slices.IndexFunc(s.Pools, func(p scenarios.Pool) bool { return p.Min < p.Max && len(p.Taints) == 0 })
	if i < 0 || im.stated["workloads"] {
		return
	}
	p := &s.Pools[i]
	first, peak := 0.0, 0.0
	for _, w := range s.Workloads {
		if len(w.Pools) > 0 || w.Kind == scenarios.DaemonSet {
			continue
		}
		most, each := w.Replicas, float64(max(1, min(int(p.CPU/w.CPU), p.MaxPods)))
		for _, e := range s.Events {
			if e.Workload == w.Name {
				most = max(most, e.Replicas)
			}
		}
		first, peak = first+float64(w.Replicas)/each, peak+float64(most)/each
	}
	if path := "pools." + p.Name + "."; !im.stated[strings.ToLower(path+"max")] {
		p.Max = max(p.Max, 2*int(math.Ceil(peak)))
	}
	if !im.counted[p.Name] && !im.stated[strings.ToLower("pools."+p.Name+".vms")] {
		p.VMs = min(max(int(math.Ceil(first)), p.Min), p.Max)
	}
}
