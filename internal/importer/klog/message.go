package klog

import (
	"hash/crc32"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// Unknown stands for a number that a line does not give.
const Unknown = -1 << 30

// largest bounds each number that is read. A line with a larger one is passed over.
const largest = 100_000

const (
	setsPath = "/virtualMachineScaleSets/"
	vmsPath  = "/virtualMachines/"
	// A node's name is that of its scale set, and then its instance id in base 36.
	nodeDigits = 6
)

// A message is a line that has been understood, but for its time.
type message struct {
	history.Remark
	pattern *pattern
	pool    string
	// byNode says that pool is only what a node's name starts with.
	byNode bool
	pod    string
	until  stamp
	// rest is the text of a value that only the reader's record of facts can take in.
	rest string
}

// parseMessage matches the start of the text, which must be free of quotes.
func parseMessage(text string) (m message, ok bool) {
	all := patterns()
	for i := range all {
		if p := &all[i]; strings.HasPrefix(text, p.literals[0]) {
			m = message{pattern: p, Remark: blank(p.topic)}
			m.Exit, m.Parks = p.exit, p.parks()
			if m.match(text[len(p.literals[0]):]) {
				return m, true
			}
		}
	}
	return message{}, false
}

// blank returns a remark of which no number is known yet.
func blank(topic history.Topic) history.Remark {
	return history.Remark{
		Topic: topic, Workload: NoWorkload,
		From: Unknown, Size: Unknown, Max: Unknown, Count: Unknown, VM: Unknown, Operation: Unknown,
	}
}

func (m *message) match(text string) bool {
	p := m.pattern
	for i, name := range p.values {
		value, next := text, p.literals[i+1]
		switch {
		case next == "":
		case i == 0 && p.literals[0] == "": // one word, so that no search runs through every line
			end := strings.IndexByte(text, ' ')
			if end < 0 || !strings.HasPrefix(text[end:], next) {
				return false
			}
			value, text = text[:end], text[end+len(next):]
		default:
			var found bool
			if value, text, found = strings.Cut(text, next); !found {
				return false
			}
		}
		if !m.take(name, value) {
			return false
		}
	}
	return true
}

// take reads one value. The last of a line may be followed by other columns.
func (m *message) take(name, text string) (ok bool) {
	switch name {
	case "$count":
		m.Count, ok = number(text)
	case "$from":
		m.From, ok = number(text)
	case "$size":
		m.Size, ok = number(text)
	case "$max":
		m.Max, ok = number(text)
	case "$fast":
		m.FastDelete, ok = strings.HasPrefix(text, "true"), true
	case "$pod":
		m.pod, m.Count, ok = word(text), 1, true
	case "$some":
		m.Count, ok = number(text)
		ok = ok && m.Count > 0
	case "$misfit", "$blocker", "$options", "$labels", "$taints":
		m.rest, ok = text, true
	case "$pool":
		m.pool = word(text)
		ok = m.pool != ""
	case "$node":
		ok = m.takeNode(word(text))
	case "$for":
		d, err := time.ParseDuration(word(text))
		m.For, ok = min(max(d, 0), 24*time.Hour), err == nil
	case "$until":
		m.until, ok = isoTime(text), true
	case "$uri", "$uris":
		ok = m.takeURIs(text)
	case "$ids":
		ok = m.takeIDs(text)
	case "$err":
		parseFailure(text, &m.Remark)
		ok = true
	default:
		ok = true
	}
	return ok
}

func number(text string) (int, bool) {
	end := 0
	for end < len(text) && (isDigit(text[end]) || end == 0 && text[0] == '-') {
		end++
	}
	n, err := strconv.Atoi(text[:end])
	return n, err == nil && -largest <= n && n <= largest
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// word returns the name that the text starts with.
func word(text string) string {
	if end := strings.IndexAny(text, " \t,;)]}|\r\n"); end >= 0 {
		text = text[:end]
	}
	return text[:min(len(text), 100)]
}

func (m *message) takeNode(name string) bool {
	m.byNode = true
	name = strings.TrimSuffix(name, ":")
	if cut := len(name) - nodeDigits; cut > 0 {
		if id, err := strconv.ParseUint(name[cut:], 36, 31); err == nil {
			m.pool, m.VM = name[:cut], int(id)
			return true
		}
	}
	m.pool, m.VM = hidden, checksum(name)
	return name != ""
}

func checksum(text string) int { return int(crc32.ChecksumIEEE([]byte(text)) >> 2) }

func (m *message) takeURIs(text string) bool {
	text, _, _ = strings.Cut(text, "]")
	m.Count, m.VM = 0, 0
	for {
		before, after, found := strings.Cut(text, vmsPath)
		if !found {
			return m.Count > 0
		}
		id, _ := number(after)
		m.pool, m.Count, m.VM = word(before[strings.LastIndexByte(before, '/')+1:]), m.Count+1, max(m.VM,
			min(id, largest))
		text = after
	}
}

// takeIDs counts them, and names the operation after them. Releases that print
// addresses give no highest id, but a better name.
func (m *message) takeIDs(text string) bool {
	text = strings.Trim(text, "&[]")
	m.Count, m.Operation = 0, checksum(text)
	for field := range strings.FieldsSeq(text) {
		if id, err := strconv.Atoi(field); err == nil {
			m.VM = max(m.VM, min(id, largest))
		} else if !strings.HasPrefix(field, "0x") {
			return false
		}
		m.Count++
	}
	return m.Count > 0
}
