package klog

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

const (
	// A text is searched for its first line of a log within so many lines and bytes.
	patientLines, patientBytes = 20_000, 32 << 20
	// opening is how many lines are searched for a year, and for the names of columns.
	opening = 200
	// detail is the topic of a line that goes on with the error of the line before.
	detail = history.NoTopic
)

// ErrNoLog says that a text has no line that is known.
var ErrNoLog = errors.New("no line of a cluster-autoscaler's log")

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
		if m, _, found := findMessage(line); found && m.Topic != history.Exiting {
			return true
		}
	}
	return false
}

// file is the state of reading one file.
type file struct {
	*Log
	journal    Journal
	lines      int
	recognized bool
	// headed says that a line had a whole header. Those without one then only go on with it.
	headed, timed bool
	// failing says that the last line with a header told of a call that failed.
	failing bool
	// early has the later lines of an error whose first is yet to come, as the newest line is first.
	early history.Remark
	// columns has the names of AKS's columns that were seen.
	columns map[string]bool
	now     stamp
	at      time.Duration
	// iteration and step are when the last iteration of an untimed log began, and how far it came.
	iteration time.Duration
	step      history.Topic
}

// Read adds a file of UTF-8 text, which it reads as a stream. What it has read
// before an error counts.
func (l *Log) Read(text io.Reader) error {
	if l.seen == nil {
		l.Flags, l.Options, l.seen = map[string]string{}, map[string]string{}, map[*pattern]bool{}
		l.poolOf, l.workloadOf = map[string]int{}, map[string]int32{}
	}
	f := file{Log: l, columns: map[string]bool{}, early: blank(detail)}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 64<<10), 2*maxLine)
	lines.Split(splitLines)
	var record []byte
	var read, told int64
	for n, size := 0, 0; n < patientLines && size < patientBytes && !f.journal.Full && lines.Scan(); {
		switch line := lines.Bytes(); {
		case len(line) == 0:
		case isField(line) && len(record) < maxLine:
			record = append(record, line...)
		default:
			f.line(string(record))
			f.line(string(line))
			record = record[:0]
		}
		if read += int64(len(lines.Bytes())) + 1; l.Progress != nil && read-told >= 1<<20 {
			told = read
			l.Progress(read)
		}
		if !f.recognized && !f.headed {
			n, size = n+1, size+len(lines.Bytes())
		}
	}
	if f.line(string(record)); !f.recognized && lines.Err() == nil {
		return ErrNoLog
	}
	l.OfAKS = l.OfAKS || f.columns["category:"] || f.columns["category"] && f.columns["timegenerated"]
	f.flush()
	return lines.Err()
}

func (f *file) flush() {
	f.Full = f.Full || f.journal.Full
	f.merge(withDetails(f.journal.Entries()))
	f.journal = Journal{}
}

var (
	columnOfAKS = regexp.MustCompile(`(?i)(category:) ?cluster-autoscaler|(category)\b|(time)[ _]?(generated)`)
	// otherProgram matches the other categories of a control plane's logs, which have flags and fatal lines too.
	otherProgram = regexp.MustCompile(`(?:^|[ ,;\t\[])(?:kube-(?:apiserver|scheduler|audit)|(?:kube|cloud)-controller-manager|csi-[a-z-]+)[,;\t]`)
)

func (f *file) line(line string) {
	if line == "" {
		return
	}
	line = unwrap(line)
	if f.lines++; f.lines <= opening {
		for _, m := range columnOfAKS.FindAllStringSubmatch(line[:min(len(line), 4000)], -1) {
			f.columns[strings.ToLower(strings.Join(m[1:], ""))] = true
		}
	}
	if before, text, found := cutHeader(line); found {
		f.headedLine(before, text)
	} else {
		f.bareLine(line)
	}
	if f.lines <= opening && f.calendar.year == 0 {
		f.calendar.learn(wrapperTime(line))
	}
}

func (f *file) headedLine(before, text string) {
	m, known := parseMessage(text)
	s, severity := headerTime(before)
	if f.headed = f.headed || s.valid(); !s.valid() && known {
		s = timeAround(before, &m, text)
	}
	f.setTime(s)
	isOwn := func() bool { return !otherProgram.MatchString(before) }
	if f.failing = known && isFailure(m.Topic); f.failing {
		completeFailure(&m.Remark, &f.early)
	}
	switch f.early = blank(detail); {
	case known && (m.Topic != history.Exiting || isOwn()):
		f.add(m, text)
	case isStartUp(text) && isOwn():
		f.startUp(text)
	case strings.Contains(text, "scale down mode:"):
		f.OfAKS = true
	case severity == 'F' && isOwn():
		r := blank(history.Exiting)
		r.At, r.Pool, r.Exit = f.at, history.NoPool, history.Crashed
		f.journal.Add(r)
	}
}

func (f *file) bareLine(line string) {
	// Klog's files of each severity repeat the lines of the graver ones, and may have been joined.
	if strings.HasPrefix(line, "Log file created at: ") {
		f.flush()
		return
	}
	if !f.headed || strings.Contains(line, "panic: ") || strings.Contains(line, "fatal error: ") {
		m, text, known := findMessage(line)
		if known {
			if !f.headed {
				f.setTime(timeAround(line[:len(line)-len(text)], &m, text))
			}
			f.failing = isFailure(m.Topic)
			f.add(m, text)
			return
		}
		if isStartUp(text) && !otherProgram.MatchString(line) {
			f.startUp(text)
			return
		}
	}
	if isDetail(line) {
		f.detail(line)
	}
}

// timeAround reads a collector's time. One within the message is not that of the line.
func timeAround(before string, m *message, text string) stamp {
	s := wrapperTime(before)
	if !s.valid() && !m.until.valid() && m.Code == "" {
		return wrapperTime(text)
	}
	if all := isoStamp.FindAllString(text, -1); !s.valid() && len(all) > 1 {
		return isoTime(all[len(all)-1])
	}
	if !s.valid() { // the autoscaler writes its own times with the year first
		return wrapperTime(isoStamp.ReplaceAllString(text, ""))
	}
	return s
}

func (f *file) setTime(s stamp) {
	if s.valid() {
		f.now, f.at, f.timed = s, f.calendar.place(s), true
	}
}

// detail keeps a later line of an error. If it has a time of its own, it may stand anywhere.
func (f *file) detail(line string) {
	r := blank(detail)
	r.At = f.at
	if s := wrapperTime(line); s.valid() && !f.headed {
		r.At = f.calendar.place(s)
	} else if f.journal.direction < 0 && !s.valid() {
		parseFailure(line, &f.early)
		return
	} else if since := s.clock - f.now.clock; s.date == f.now.date && since.Abs() < time.Minute {
		r.At += since
	} else if !f.failing {
		return
	}
	parseFailure(line, &r)
	f.journal.Add(r)
}

func (f *file) add(m message, text string) {
	if m.Topic != history.Exiting || m.Exit == history.ProviderFailed { // any program may panic
		f.recognized, f.seen[m.pattern] = true, true
	}
	f.Triggered, f.OfAKS = f.Triggered || m.pattern.file == trigger, f.OfAKS || m.pattern.file == fork
	if m.pattern.use == echo || m.pattern.use == sign {
		return
	}
	if !f.timed {
		f.Untimed = true
		f.inventTime(m.pattern)
	} else if m.until.valid() {
		f.calendar.learn(m.until)
		m.For = f.until(m.until)
	}
	for ok := true; ok; {
		if m.At, m.Pool = f.at, history.NoPool; m.pool != "" {
			if m.Pool = f.pool(m.pool, m.byNode); m.Pool == history.NoPool {
				return
			}
		}
		if f.note(&m) {
			f.journal.Add(m.Remark)
		}
		// A plan may go on with more pools.
		if _, text, ok = strings.Cut(text, ")} {"); ok {
			ok = (m.Topic == history.Growing || m.Topic == history.GrowingToMin) && m.match(text)
		}
	}
}

// until returns how long it is until a time that a message names, which is in the zone of klog's header.
func (f *file) until(s stamp) time.Duration {
	left, span := s.clock-f.now.clock, day
	if f.now.zoned {
		left += f.now.offset - s.offset
	} else if !f.headed {
		span = 30 * time.Minute // the collector's zone is not known
	}
	return (left%span + span) % span
}

// note takes in what a message says of a pool or a workload, and reports whether it is a remark as well.
func (f *file) note(m *message) bool {
	has := func(value string) bool { return slices.Contains(m.pattern.values, value) }
	if m.pod != "" {
		m.Workload = f.workload(m.pod)
	}
	switch {
	case has("$blocker"):
		blocker, pod := parseBlocker(m.rest)
		if pod == "" {
			return false
		}
		if m.Workload = f.workload(pod); m.Workload != NoWorkload {
			f.Workloads[m.Workload].Blocker = blocker
		}
	case m.Topic == history.DrainFailed && m.Workload != NoWorkload:
		f.Workloads[m.Workload].Blocker = history.EvictionRefused
	case m.Parks:
		f.Pools[m.Pool].Deallocates = true
	case m.pattern.use != fact:
	case has("$options"):
		f.options(m.rest)
	case has("$misfit"):
		f.noteMisfit(m.Workload, m.Pool, m.rest)
	case has("$labels"):
		f.Pools[m.Pool].addLabels(m.rest)
	case has("$taints"):
		f.Pools[m.Pool].addTaints(m.rest)
	case m.Topic == history.Parked && !f.Pools[m.Pool].counted:
		p := &f.Pools[m.Pool]
		p.Deallocates, p.Parked, p.counted = true, max(0, m.Count), true
	}
	return m.pattern.use != fact
}

// inventTime begins an iteration at each line that names its trigger. Without those,
// it does so whenever a line comes from an earlier step of the loop than the last.
// Operations end half-way to the next.
func (f *file) inventTime(p *pattern) {
	const interval = 10*time.Second + time.Millisecond
	switch topic := p.topic; {
	case strings.Contains(p.format, "triggered immediately"):
		f.iteration += time.Millisecond
		f.at = max(f.at, f.iteration)
	case p.file == trigger:
		f.iteration += interval
		f.at = f.iteration
	case topic == history.PutDone, topic == history.PutFailed, topic == history.DeleteDone,
		topic == history.DeleteFailed:
		f.at = f.iteration.Truncate(time.Second) + 5*time.Second
	case !f.Triggered && p.use != fact && topic <= history.Unneeded && topic != history.BackingOff:
		repeats := topic == history.PodsNeedNodes || topic == history.Growing || topic == history.Unneeded ||
			topic == history.DeletingAbsent || topic == history.AtMax || topic == history.PodsAwaitNodes
		if f.step == history.NoTopic || topic < f.step || topic == f.step && !repeats {
			f.iteration += interval
		}
		f.at, f.step = max(f.at, f.iteration), topic
	}
}
