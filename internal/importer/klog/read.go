package klog

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

const (
	// hidden stands for every name that was blanked out.
	hidden = "*"
	// maxPools bounds the pools of a log. Lines about any more are passed over.
	maxPools = 1000
	// A text is searched for its first line of a log within so many lines and bytes.
	patientLines, patientBytes = 20_000, 32 << 20
	// detail is the topic of a line that goes on with the error of the line before.
	detail = history.NoTopic
)

// ErrNoLog says that a text has no line that is known.
var ErrNoLog = errors.New("no line of a cluster-autoscaler's log")

// Log is what one or more files of a cluster's log say.
type Log struct {
	// Remarks are in order of time, and folded as a Journal folds them. They count
	// from the midnight before the first line that was read.
	Remarks []history.Remark
	Pools   []Pool
	// Flags are those that start-up printed, and Version the release that it named.
	// They are text of the log's: check them before showing them.
	Flags   map[string]string
	Version string
	// Triggered says that the lines of frequent loops were seen.
	Triggered bool
	// OfAKS says that it has a line of AKS's fork, or the columns of its control plane's logs.
	OfAKS bool
	// Untimed says that lines had no time, and were put one scan interval an iteration apart.
	Untimed bool
	// Full says that the log has more than MaxRemarks, and the rest was left out.
	Full bool

	calendar calendar
	poolOf   map[string]int
	seen     map[*pattern]bool
}

// Pool is a name that a log's remarks refer to by its index.
type Pool struct {
	Name string
	// OnlyNodes says that no line names such a pool, but the names of nodes start so.
	OnlyNodes bool
	// Hidden says that its name was blanked out.
	Hidden bool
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

// Is reports whether a text, of which this is the start, is a log.
func Is(head []byte) bool {
	for line := range strings.Lines(string(head)) {
		line = unwrap(strings.TrimSpace(line))
		if strings.HasPrefix(line, "#") {
			continue
		}
		if _, _, found := cutHeader(line); found {
			return true
		}
		if _, _, found := findMessage(line); found {
			return true
		}
	}
	return false
}

// file is the state of reading one file.
type file struct {
	*Log
	journal    Journal
	recognized bool
	// headed says that a line had a whole header. Those without one then only go on with it.
	headed, timed bool
	now           time.Duration
	// iteration and step are when the last iteration of an untimed log began, and how far it came.
	iteration time.Duration
	step      history.Topic
}

// Read adds a file of UTF-8 text, which it reads as a stream. What it has read
// before an error counts.
func (l *Log) Read(text io.Reader) error {
	if l.seen == nil {
		l.Flags, l.poolOf, l.seen = map[string]string{}, map[string]int{}, map[*pattern]bool{}
	}
	f := file{Log: l}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 64<<10), 2*maxLine)
	lines.Split(splitLines)
	for n, size := 0, 0; n < patientLines && size < patientBytes && !f.journal.Full && lines.Scan(); {
		if f.line(lines.Text()); !f.recognized && !f.headed {
			n, size = n+1, size+len(lines.Bytes())
		}
	}
	if !f.recognized && lines.Err() == nil {
		return ErrNoLog
	}
	l.Full = l.Full || f.journal.Full
	l.merge(withDetails(f.journal.Remarks()))
	return lines.Err()
}

func (f *file) line(line string) {
	line = unwrap(line)
	before, text, hasHeader := cutHeader(line)
	f.OfAKS = f.OfAKS || strings.HasPrefix(text, "Found: ") && strings.Contains(text, " instances in deallocated state") ||
		!f.recognized && len(line) < 1000 && !hasHeader && columnsOfAKS.MatchString(line)
	var m message
	var known bool
	switch {
	case hasHeader:
		m, known = parseMessage(text)
	case !f.headed:
		m, text, known = findMessage(line)
	}
	if !known && hasHeader && f.headed && !isStartUp(text) {
		return
	}
	d, timeOfDay, timed := headerTime(before)
	if f.headed = f.headed || timed; !timed && (known || !f.headed && isDetail(line)) {
		// A time within the message is not that of the line.
		if d, timeOfDay, timed = wrapperTime(line[:len(line)-len(text)]); !timed && known && !m.hasUntil && m.Code == "" {
			d, timeOfDay, timed = wrapperTime(text)
		}
	}
	if timed {
		f.now, f.timed = f.calendar.place(d, timeOfDay), true
	}
	switch {
	case known:
		f.add(m, text)
	case isStartUp(text):
		f.startUp(text)
	case !hasHeader && isDetail(line):
		status, code := parseFailure(line)
		f.journal.Add(history.Remark{At: f.now, Topic: detail, Status: status, Code: code})
	}
}

var columnsOfAKS = regexp.MustCompile(`(?i)time[ _]?generated.*category|category.*time[ _]?generated`)

func isStartUp(text string) bool {
	return strings.HasPrefix(text, flagPrefix) || strings.HasPrefix(text, versionPrefix)
}

func isDetail(line string) bool {
	return strings.Contains(line, "ERROR CODE: ") || strings.Contains(line, "RESPONSE ")
}

var versionWord = regexp.MustCompile(`^v?\d{1,3}\.\d{1,3}\.\d{1,3}`)

func (f *file) startUp(text string) {
	const mostFlags = 1000
	if version, ok := strings.CutPrefix(text, versionPrefix); ok {
		if version = versionWord.FindString(version); version != "" {
			f.Version, f.recognized = strings.Clone(version), true
		}
		return
	}
	name, value, _ := strings.Cut(strings.TrimPrefix(text, flagPrefix), "=")
	switch {
	case name == "nodes":
		value, _, _ = strings.Cut(strings.TrimPrefix(value, "["), "]")
	case name == "expander":
		value = expanders.FindString(value)
	case release.Modelled(name):
		value = word(value)
	default:
		return
	}
	if f.recognized = true; len(f.Flags) < mostFlags {
		f.Flags[strings.Clone(name)] = strings.Clone(value)
	}
}

var expanders = regexp.MustCompile(`^[a-z-]+(,(random|most-pods|least-waste|least-nodes|price|priority|grpc))*`)

func (f *file) add(m message, text string) {
	f.recognized, f.seen[m.pattern] = true, true
	f.Triggered = f.Triggered || m.pattern.file == trigger
	if m.pattern.use >= echo {
		return
	}
	if !f.timed {
		f.Untimed = true
		f.inventTime(m.pattern)
	} else if m.hasUntil {
		// Both are times of day in one zone, unless the line's is a collector's.
		if m.For = ((m.until-f.now)%day + day) % day; !f.headed {
			m.For %= time.Hour
		}
	}
	for ok := true; ok; {
		if m.At, m.Pool = f.now, history.NoPool; m.pool != "" {
			if m.Pool = f.pool(m.pool, m.byNode); m.Pool == history.NoPool {
				return
			}
		}
		f.journal.Add(m.Remark)
		// A plan may go on with more pools.
		if _, text, ok = strings.Cut(text, ")} {"); ok {
			ok = (m.Topic == history.Growing || m.Topic == history.GrowingToMin) && m.match(text)
		}
	}
}

// inventTime begins an iteration at each line that names its trigger. Without those,
// it does so whenever a line comes from an earlier step of the loop than the last.
// Operations end half-way to the next.
func (f *file) inventTime(p *pattern) {
	const interval = 10*time.Second + time.Millisecond
	switch topic := p.topic; {
	case strings.Contains(p.format, "triggered immediately"):
		f.iteration += time.Millisecond
		f.now = max(f.now, f.iteration)
	case p.file == trigger:
		f.iteration += interval
		f.now = f.iteration
	case topic == history.PutDone, topic == history.PutFailed, topic == history.DeleteDone, topic == history.DeleteFailed:
		f.now = f.iteration.Truncate(time.Second) + 5*time.Second
	case !f.Triggered && topic <= history.Unneeded && topic != history.BackingOff:
		repeats := topic == history.PodsNeedNodes || topic == history.Growing || topic == history.Unneeded || topic == history.DeletingAbsent
		if f.step == history.NoTopic || topic < f.step || topic == f.step && !repeats {
			f.iteration += interval
		}
		f.now, f.step = max(f.now, f.iteration), topic
	}
}

func (l *Log) pool(name string, byNode bool) int {
	key, isHidden := strings.ToLower(name), strings.ContainsAny(name, "<*")
	if isHidden {
		key, name = hidden, "pool"
	}
	i, found := l.poolOf[key]
	if !found {
		if len(l.Pools) == maxPools {
			return history.NoPool
		}
		i, l.poolOf[strings.Clone(key)] = len(l.Pools), len(l.Pools)
		l.Pools = append(l.Pools, Pool{strings.Clone(name), true, isHidden})
	}
	if !byNode && l.Pools[i].OnlyNodes {
		l.Pools[i] = Pool{strings.Clone(name), false, isHidden}
	}
	return i
}

// withDetails moves the later lines of each error into its first.
func withDetails(remarks []history.Remark) []history.Remark {
	kept := remarks[:0]
	var open *history.Remark
	for _, r := range remarks {
		switch r.Topic {
		case detail:
			if open != nil && open.Status == 0 {
				open.Status = r.Status
			}
			if open != nil && open.Code == "" {
				open.Code = r.Code
			}
			continue
		case history.ReloadFailed, history.VMListFailed, history.PutRefused, history.PutFailed, history.DeleteRefused, history.DeleteFailed:
			open = &remarks[len(kept)]
		}
		kept = append(kept, r)
	}
	return kept
}

// merge adds a file's remarks, less those of a time that earlier files cover.
func (l *Log) merge(remarks []history.Remark) {
	if len(l.Remarks) == 0 {
		l.Remarks = remarks
		return
	}
	byTime := func(r history.Remark, at time.Duration) int { return int(max(-1, min(r.At-at, 1))) }
	remarks = slices.DeleteFunc(remarks, func(r history.Remark) bool {
		i, same := slices.BinarySearchFunc(l.Remarks, r.At, byTime)
		return same || i > 0 && i < len(l.Remarks) && l.Remarks[i].At-l.Remarks[i-1].At < pause
	})
	if room := MaxRemarks - len(l.Remarks); len(remarks) > room {
		remarks, l.Full = remarks[:room], true
	}
	l.Remarks = append(l.Remarks, remarks...)
	slices.SortStableFunc(l.Remarks, func(a, b history.Remark) int { return byTime(a, b.At) })
}

// Clock shows a remark's time as the log does, to the second.
func Clock(at time.Duration) string {
	at = (at%day + day) % day
	return fmt.Sprintf("%02d:%02d:%02d", at/time.Hour, at/time.Minute%60, at/time.Second%60)
}
