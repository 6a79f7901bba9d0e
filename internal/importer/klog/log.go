package klog

import (
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	// hidden stands for every name that was blanked out.
	hidden = "*"
	// maxNames bounds the pools of a log, and its workloads. Lines about any more pools are passed over.
	maxNames = 1000
	// NoWorkload stands where a remark names no pod.
	NoWorkload = -1
)

// Log is what one or more files of a cluster's log say. Its names and values are
// text of the log's: check them before showing them.
type Log struct {
	// Remarks are in order of time, and folded as a Journal folds them. They count
	// from the midnight before the first line that was read.
	Remarks   []Entry
	Pools     []Pool
	Workloads []Workload
	// Flags are those that start-up printed, and Version the release that it named.
	Flags   map[string]string
	Version string
	// Options are the few flags that can be told in the line that prints all options, unnamed.
	Options map[string]string
	// Triggered says that the lines of frequent loops were seen.
	Triggered bool
	// OfAKS says that it has a line of AKS's fork, or the columns of its control plane's logs.
	OfAKS bool
	// Untimed says that lines had no time, and were put one scan interval an iteration apart.
	Untimed bool
	// Full says that the log has more than MaxRemarks, and the rest was left out.
	Full bool

	// Progress, if not nil, hears now and then how many bytes of a file have been read.
	Progress func(bytes int64)

	calendar   calendar
	poolOf     map[string]int
	workloadOf map[string]int32
	seen       map[*pattern]bool
}

// Pool is a name that a log's remarks refer to by its index, and what the log says of it.
type Pool struct {
	Name string
	// OnlyNodes says that no line names such a pool, but the names of nodes start so.
	OnlyNodes bool
	// Hidden says that its name was blanked out.
	Hidden bool

	VMSize            string
	Taints            []scenarios.Taint
	Spot, Deallocates bool
	// Parked is the first count of its deallocated VMs.
	Parked  int
	counted bool
}

// Releases returns those that have the most of the wordings that were seen, and
// whether they have all.
func (l *Log) Releases() (best []*release.Release, all bool) {
	most := 0
	for _, r := range release.For(release.VMSS) {
		has := 0
		for p := range l.seen {
			if p.has(r) {
				has++
			}
		}
		if has > most {
			best, most = nil, has
		}
		if has == most {
			best = append(best, r)
		}
	}
	return best, most == len(l.seen)
}

// InOrder yields the pools as its remarks first name them, whatever the order of its files and lines.
func (l *Log) InOrder(yield func(int, Pool) bool) {
	told := make([]bool, len(l.Pools))
	tell := func(i int) bool {
		if i == history.NoPool || told[i] {
			return true
		}
		told[i] = true
		return yield(i, l.Pools[i])
	}
	for _, r := range l.Remarks {
		if r.Topic != detail && !tell(r.Pool) {
			return
		}
	}
	for i := range l.Pools {
		if !tell(i) {
			return
		}
	}
}

// Began returns the date and time of the first remark, or the zero time if the log names no year.
func (l *Log) Began() time.Time {
	if len(l.Remarks) == 0 || l.calendar.year == 0 {
		return time.Time{}
	}
	return l.Time(l.Remarks[0].At)
}

func (l *Log) pool(name string, byNode bool) int {
	key, isHidden := strings.ToLower(name), strings.ContainsAny(name, "<*")
	if isHidden {
		key, name = hidden, "pool"
	}
	i, found := l.poolOf[key]
	if !found {
		if len(l.Pools) == maxNames {
			return history.NoPool
		}
		i, l.poolOf[strings.Clone(key)] = len(l.Pools), len(l.Pools)
		l.Pools = append(l.Pools, Pool{Name: strings.Clone(name), OnlyNodes: true, Hidden: isHidden})
	}
	if p := &l.Pools[i]; !byNode && p.OnlyNodes {
		p.Name, p.OnlyNodes = strings.Clone(name), false
	}
	return i
}

// merge adds a file's remarks, less those that an earlier file has too. So files may
// overlap, follow each other, or share out the lines by their severity.
func (l *Log) merge(remarks []Entry) {
	if len(l.Remarks) == 0 {
		l.Remarks = remarks
		return
	}
	taken, first := make([]bool, len(l.Remarks)), 0
	remarks = slices.DeleteFunc(remarks, func(r Entry) bool {
		for first < len(l.Remarks) && l.Remarks[first].At < r.At-time.Second {
			first++
		}
		for i := first; i < len(l.Remarks) && l.Remarks[i].At <= r.At+time.Second; i++ {
			if !taken[i] && isRepeat(l.Remarks[i], r) {
				taken[i] = true
				return true
			}
		}
		return false
	})
	if room := MaxRemarks - len(l.Remarks); len(remarks) > room {
		remarks, l.Full = remarks[:room], true
	}
	// A failure follows the line that says what was tried, also where their times are equal.
	if slices.ContainsFunc(remarks, isProgress) && !slices.ContainsFunc(l.Remarks, isProgress) {
		l.Remarks, remarks = remarks, l.Remarks
	}
	l.Remarks = append(l.Remarks, remarks...)
	sortByTime(l.Remarks)
}

func isProgress(r Entry) bool {
	return r.Topic == history.Growing || r.Topic == history.SizeKept
}

func isRepeat(a, b Entry) bool {
	if IsSpan(b.Topic) && b.For > a.For+time.Second {
		return false
	}
	return a.Topic == b.Topic && a.Pool == b.Pool && a.Workload == b.Workload && a.Count == b.Count &&
		a.From == b.From && a.Size == b.Size && a.VM == b.VM && a.Operation == b.Operation
}
