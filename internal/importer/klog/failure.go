package klog

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/azure"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	statusField = regexp.MustCompile(`(?:Status(?:Code)?[:=] ?|RESPONSE |&\{(?:true|false) )([45]\d\d)\b`)
	codeField   = regexp.MustCompile(`(?:\b[Cc]ode ?[=:] ?|ERROR CODE: )([^ ,;}\]]+)`)
	// codeShape is the form of Azure's codes: words, run together. No key or ID has it.
	codeShape = regexp.MustCompile(`^(?:[A-Z]{1,5}[a-z]{2,15}|Is|In|Id|Ip|No|Of|On|Or|To|By|Vm|Os){2,10}(?:VM|IP|ID)?s?$`)
	codes     = sync.OnceValue(azure.Codes)

	// Azure has worded the numbers of a quota in several ways.
	quotaNumbers = regexp.MustCompile(`(?:Limit|Maximum allowed): (\d{1,7}), (?:Current Usage|(?:Current )?in use): (\d{1,7}), ` +
		`(?:Additional Required|Additional requested|asked for): (\d{1,7})`)
	quotaOfCores = regexp.MustCompile(`(?i)cores quota|quota limits of core|LowPriorityCores`)
)

// parseFailure adds to a remark all that is kept of an error's text, unless it has that already.
func parseFailure(text string, r *history.Remark) {
	text = text[:min(len(text), 2000)]
	found := blank(r.Topic)
	if m := statusField.FindStringSubmatch(text); m != nil {
		found.Status, _ = strconv.Atoi(m[1])
	}
	switch found.Code = parseCode(text); {
	case strings.Contains(text, "LowPriorityCores"):
		found.Limit = history.SpotQuota
	case strings.Contains(text, "uota") && quotaOfCores.MatchString(text):
		found.Limit = history.CoreQuota
	case found.Code == "SubnetIsFull" || found.Code == "InsufficientSubnetSize":
		found.Limit = history.Subnet
	}
	if found.Limit != history.NoLimit {
		if m := quotaNumbers.FindStringSubmatch(text); m != nil {
			for i, into := range []*int{&found.Max, &found.From, &found.Size} {
				*into, _ = strconv.Atoi(m[i+1])
			}
		}
	}
	completeFailure(r, &found)
}

func completeFailure(r, more *history.Remark) {
	r.Status, r.Code = cmp.Or(r.Status, more.Status), cmp.Or(r.Code, more.Code)
	if r.Limit = cmp.Or(r.Limit, more.Limit); r.Max == Unknown && more.Max != Unknown {
		r.Max, r.From, r.Size = more.Max, more.From, more.Size
	}
}

func parseCode(text string) (code string) {
	for _, m := range codeField.FindAllStringSubmatch(text, 4) {
		if codeShape.MatchString(m[1]) {
			return strings.Clone(m[1])
		}
	}
	first := len(text)
	for _, known := range codes() {
		if i := strings.Index(text, known); i >= 0 && i < first && known != "Conflict" { // also the text of a status
			first, code = i, known
		}
	}
	if code == "" && (strings.Contains(text, "throttled") || strings.Contains(text, "rate limited")) {
		return azureapi.CodeTooManyRequests
	}
	return code
}

// isDetail reports whether a line may go on with the error of the line before.
func isDetail(line string) bool {
	return strings.Contains(line, "ERROR CODE: ") || strings.Contains(line, "RESPONSE ") ||
		strings.Contains(line, "message: ")
}

func isFailure(t history.Topic) bool {
	switch t {
	case history.ReloadFailed, history.GetFailed, history.VMListFailed,
		history.StartRefused, history.StartFailed,
		history.PutRefused, history.PutFailed, history.DeleteRefused, history.DeleteFailed:
		return true
	}
	return false
}

// withDetails moves the later lines of each error into its first.
func withDetails(remarks []Entry) []Entry {
	const latest = 2 * time.Second // a collector stamps each line as it gets to it
	kept := remarks[:0]
	var open Entry
	for _, r := range remarks {
		if r.Topic == detail {
			if open.Remark != nil && r.At-open.At < latest {
				completeFailure(open.Remark, r.Remark)
			}
			continue
		}
		if kept = append(kept, r); isFailure(r.Topic) {
			open = r
		}
	}
	return kept
}
