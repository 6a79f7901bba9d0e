package search

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Shard is one of Of parts of a search: the runs, lineages or roots whose number leaves Index
// when divided by Of. Its zero value is the whole search.
type Shard struct {
	Index int `json:"index"`
	Of    int `json:"of"`
}

// ParseShard reads "i/n".
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(strings.TrimSpace(i))
	of, errOf := strconv.Atoi(strings.TrimSpace(n))
	if errIndex != nil || errOf != nil || of < 1 {
		return Shard{}, fmt.Errorf("%q is not of the form i/n, such as 0/4", text)
	}
	if index < 0 || index >= of {
		return Shard{}, fmt.Errorf("there is no shard %s: they count from 0/%d to %d/%d", text, of, of-1, of)
	}
	return Shard{index, of}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// size returns how many of so many belong to the shard.
func (s Shard) size(runs int) int {
	if runs <= s.Index {
		return 0
	}
	return (runs-s.Index-1)/max(1, s.Of) + 1
}

// nth returns the number of the i-th of those.
func (s Shard) nth(i int) int { return s.Index + i*max(1, s.Of) }

// Part says of which search a report is a shard.
type Part struct {
	Shard
	Search string `json:"search"`
}

// part names the search by a hash of all that its report rests on. The first scenarios
// stand for the generator, which may differ between two builds.
func (x *Search) part() *Part {
	if x.Shard.Of == 0 {
		return nil
	}
	sum := sha256.New()
	fmt.Fprintln(sum, x.Seed, x.Runs, x.Shard.Of, x.judged(), x.Space.Kinds(), cmp.Or(x.Method, Guided), x.Bounds)
	for run := range 10 {
		sum.Write(x.Space.Scenario(x.Seed, run).YAML())
	}
	return &Part{x.Shard, fmt.Sprintf("%x", sum.Sum(nil)[:8])}
}

var recordStart = regexp.MustCompile(`\{\s*"shard"\s*:`)

// ReadLog returns the shards' reports that a log holds, whatever text is around them.
func ReadLog(name string, log []byte) ([]*Report, error) {
	var reports []*Report
	for at := 0; ; {
		found := recordStart.FindIndex(log[at:])
		if found == nil {
			break
		}
		at += found[0]
		r, size, err := readReport(log[at:])
		if err != nil {
			line := 1 + bytes.Count(log[:at], []byte("\n"))
			return nil, fmt.Errorf("%s:%d: a shard's report is cut short or damaged: %w", name, line, err)
		}
		reports, at = append(reports, r), at+size
	}
	if len(reports) == 0 {
		return nil, fmt.Errorf("%s: no shard's report is in it; 'simrun search --shard i/n' prints one as its last line", name)
	}
	return reports, nil
}

// maxReportBytes is far more than any search prints. It bounds what a damaged report can decode to.
const maxReportBytes = 4 << 20

// readReport reads the report that text starts with, and returns how long it is.
func readReport(text []byte) (r *Report, size int, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text[:min(len(text), maxReportBytes)]))
	switch err := decoder.Decode(&r); {
	case err != nil:
		return nil, 0, err
	case r.Shard == nil || r.Shard.Index < 0 || r.Shard.Index >= r.Shard.Of || r.Shard.Search == "":
		return nil, 0, errors.New("it names no valid shard")
	case slices.ContainsFunc(r.Found, func(f Finding) bool { return f.Invariant == "" || f.Scenario == "" }):
		return nil, 0, errors.New("a finding lacks its invariant or its scenario")
	}
	return r, int(decoder.InputOffset()), nil
}

// Merge adds up the reports of all the shards of one search. A shard that was stopped
// early gives way to a later attempt that got further.
func Merge(reports []*Report) (*Report, error) {
	first := reports[0]
	shards := map[int]*Report{}
	for _, r := range reports {
		other := shards[r.Shard.Index]
		switch {
		case r.Shard.Search != first.Shard.Search || r.Shard.Of != first.Shard.Of:
			return nil, fmt.Errorf("shards %s and %s are of different searches: all must have the same arguments and build",
				first.Shard.Shard, r.Shard.Shard)
		case other != nil && other.Runs == other.Planned && r.Runs == r.Planned:
			return nil, fmt.Errorf("shard %s is there twice", r.Shard.Shard)
		case other == nil || r.Runs > other.Runs:
			shards[r.Shard.Index] = r
		}
	}
	if err := checkComplete(shards, first.Shard.Of); err != nil {
		return nil, err
	}

	all := &Report{
		Release: first.Release, Seed: first.Seed, Method: first.Method, Bounds: first.Bounds, Invariants: first.Invariants,
		Found: []Finding{}, Unreached: slices.Clone(shards[0].Unreached),
	}
	for i := range len(shards) {
		all.add(shards[i])
		all.Unreached = slices.DeleteFunc(all.Unreached, func(b string) bool {
			return !slices.Contains(shards[i].Unreached, b)
		})
	}
	for i := range all.Found {
		all.Found[i].File = "" // it was on the shard's machine
	}
	all.sort()
	return all, nil
}

func checkComplete(shards map[int]*Report, of int) error {
	const named = 10
	var missing []string
	for i := 0; i < of && len(missing) < named; i++ {
		if shards[i] == nil {
			missing = append(missing, Shard{i, of}.String())
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if of-len(shards) > named {
		missing = append(missing, "...")
	}
	return fmt.Errorf("the logs lack %d of the %d shards: %s", of-len(shards), of, strings.Join(missing, ", "))
}
