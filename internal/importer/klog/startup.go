package klog

import (
	"regexp"
	"strings"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

func isStartUp(text string) bool {
	return strings.HasPrefix(text, flagPrefix) || strings.HasPrefix(text, versionPrefix)
}

var (
	versionWord = regexp.MustCompile(`^v?\d{1,3}\.\d{1,3}\.\d{1,3}`)
	expanders   = regexp.MustCompile(`^[a-z-]+(,(random|most-pods|least-waste|least-nodes|price|priority|grpc))*`)
)

func (f *file) startUp(text string) {
	const mostFlags = 1000
	if rest, ok := strings.CutPrefix(text, versionPrefix); ok {
		if version := versionWord.FindString(rest); version != "" {
			f.Version, f.recognized = strings.Clone(version), true
			f.OfAKS = f.OfAKS || strings.HasPrefix(rest[len(version):], forkSuffix)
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

// The options are printed as a struct whose fields change with each release. These have kept their form.
var (
	fieldName      = regexp.MustCompile(`\b[A-Z][A-Za-z]+:`)
	groupOption    = regexp.MustCompile(`[ \[](\d{1,5}):(\d{1,5}):(?:(Delete|Deallocate):)?([^ :\]]{1,100})`)
	expanderOption = regexp.MustCompile(`binpacking (?:\S+:)?((?:random|most-pods|least-waste|least-nodes|priority|,)+) `)
	timerOptions   = regexp.MustCompile(`^[{ ]*(?:\d+ )?([01](?:\.\d+)?) [01](?:\.\d+)? (\d[\dhms]*s) (\d[\dhms]*s)(?: (\d[\dhms]*s))?`)
)

func (f *file) options(text string) {
	for _, m := range groupOption.FindAllStringSubmatch(text, maxNames) {
		r := blank(history.Bounded)
		if r.At, r.Pool, r.Count, r.Max = f.at, f.pool(m[4], false), whole(m[1]), whole(m[2]); r.Pool == history.NoPool {
			return
		}
		f.journal.Add(r)
		f.OfAKS, f.Pools[r.Pool].Deallocates = f.OfAKS || m[3] != "", m[3] == "Deallocate"
	}
	if m := expanderOption.FindStringSubmatch(text); m != nil {
		f.Options["expander"] = strings.Clone(m[1])
	}
	if m := timerOptions.FindStringSubmatch(fieldName.ReplaceAllString(text[:min(len(text), 400)], "")); m != nil {
		for i, name := range []string{
			"scale-down-utilization-threshold", "scale-down-unneeded-time", "scale-down-unready-time", "max-node-provision-time",
		} {
			if m[i+1] != "" {
				f.Options[name] = m[i+1]
			}
		}
	}
}
