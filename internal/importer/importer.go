// Package importer makes a scenario from a cluster's own configuration and logs.
//
// Package config reads the configuration, klog the logs, and fit finds the causes
// of what a log shows. This package tells the files apart, and settles what they say
// together.
package importer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/internal/importer/fit"
	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/scenarios"
)

// An Importer gathers files. Its zero value has none.
type Importer struct {
	files  []string
	setup  config.Setup
	log    klog.Log
	hasLog bool

	// notes says, by path, where a value comes from, and stated which values a file or the user gave.
	notes            map[string]string
	stated           map[string]bool
	counted          map[string]bool // the pools whose size a file gives
	warnings, report []string
}

// Result is a scenario, and what its user should know of it.
type Result struct {
	Scenario *scenarios.Scenario
	// YAML is the scenario with a comment on each value that was inferred or guessed.
	YAML []byte
	// Warnings tell of files that disagree and of what was left out. Report tells of
	// the release, and of the Fit.
	Warnings, Report []string
	// Fit is nil without a log.
	Fit *fit.Fit
}

func (im *Importer) warn(format string, args ...any) {
	const most = 50
	if text := fmt.Sprintf(format, args...); len(im.warnings) < most && !slices.Contains(im.warnings, text) {
		im.warnings = append(im.warnings, text)
	}
}

func (im *Importer) say(format string, args ...any) {
	im.report = append(im.report, fmt.Sprintf(format, args...))
}

// id matches a GUID, also one that has lost its dashes or an end.
var id = regexp.MustCompile(`(?i)[0-9a-f]{8}(?:[-_]?[0-9a-f]{4}){2,}[0-9a-f]*`)

// scrub takes IDs and secrets out of a name.
func (im *Importer) scrub(name string) string {
	for _, secret := range im.setup.Secrets {
		if strings.Contains(strings.ToLower(name), strings.ToLower(secret)) {
			name = regexp.MustCompile("(?i)"+regexp.QuoteMeta(strings.ToValidUTF8(secret, "?"))).ReplaceAllString(name, "***")
		}
	}
	return term.Line(id.ReplaceAllString(name, "***"))
}

func (im *Importer) name(f config.File) string { return im.scrub(im.files[f]) }

// Scenario returns what the files give, with the changes made. Those to the cluster
// are made before anything is inferred, so they can supply what the files lack.
func (im *Importer) Scenario(changes ...scenarios.Change) (*Result, error) {
	im.notes, im.stated, im.counted = map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, w := range im.setup.Warnings {
		im.warn("%s: %s", im.name(w.File), w.Text)
	}
	releases, err := im.releases(changes)
	if err != nil {
		return nil, err
	}
	s := scenarios.New()
	s.Name, s.Duration, s.Autoscaler.Release = "imported", time.Hour, releases[0].Name
	im.settings(&s.Autoscaler, releases[0])
	names, err := im.pools(s, changes)
	if err != nil {
		return nil, err
	}
	var early, late []scenarios.Change
	for _, c := range changes {
		if path := strings.ToLower(c.Path); path == "workloads" || !shapesLater.MatchString(path) {
			early, im.stated[path] = append(early, c), true
		} else {
			late = append(late, c)
		}
	}
	if s, err = s.With(early...); err != nil {
		return nil, err
	}
	result := &Result{}
	var inferred *fit.Result
	if len(im.log.Remarks) > 0 {
		inferred, err = fit.Scenario(&fit.Input{
			Log: &im.log, Base: s, PoolOf: indexes(s, names), Releases: releases,
			Stated: im.stated, Counted: im.counted, FlagsKnown: im.setup.AllFlags, OwnWorkloads: im.stated["workloads"],
		})
		if err != nil {
			return nil, fmt.Errorf("no scenario can hold what the log shows: %w", err)
		}
		s = inferred.Scenario
		maps.Copy(im.notes, inferred.Notes)
	} else {
		im.quiet(s)
	}
	if result.Scenario, err = s.With(late...); err != nil {
		return nil, err
	}
	if len(result.Scenario.Events) != len(s.Events) { // their notes go by index
		maps.DeleteFunc(im.notes, func(path, _ string) bool { return strings.HasPrefix(path, "events") })
	}
	im.reportRelease(&result.Scenario.Autoscaler, releases)
	if inferred != nil {
		if result.Fit, err = im.reportFit(inferred, result.Scenario); err != nil {
			return nil, err
		}
	}
	for _, w := range result.Scenario.Warnings() {
		im.warn("%s", w)
	}
	result.Warnings, result.Report = im.warnings, im.report
	result.YAML = im.commented(result.Scenario, changes)
	return result, nil
}

// shapesLater matches the paths that exist only once the log has been read.
var shapesLater = regexp.MustCompile(`^(?:workloads|events|faults|expect|variants)\b`)

func indexes(s *scenarios.Scenario, names []string) []int {
	all := make([]int, len(names))
	for i, name := range names {
		if all[i] = -1; name != "" {
			all[i] = s.PoolIndex(name)
		}
	}
	return all
}

// quiet completes a scenario for which there is no log.
func (im *Importer) quiet(s *scenarios.Scenario) {
	if !im.stated["workloads"] {
		s.Workloads, im.notes["workloads"] = fit.Workloads(s.Pools), fit.WorkloadsNote
	}
	im.notes["duration"] = "Guess: no log says what happened, so nothing does here. Add events and faults, or let simrun search draw them."
	im.say("With no log of its iterations, the scenario is the cluster at rest. simrun search finds what could hit it.")
}

func (im *Importer) reportFit(inferred *fit.Result, s *scenarios.Scenario) (*fit.Fit, error) {
	match, err := inferred.Check(s)
	if err != nil {
		return nil, err
	}
	for _, w := range inferred.Warnings {
		im.warn("%s", w)
	}
	if im.log.Untimed {
		im.warn("lines of the log have no time, so its iterations are taken to be 10s apart")
	}
	if im.log.Full {
		im.warn("the log is past the limit of %d lines that differ, so the rest is left out; cut it to the hours that matter", klog.MaxRemarks)
	}
	var parts, extras []string
	for _, c := range []struct {
		fit.Count
		noun string
	}{{match.ScaleUps, "scale-ups"}, {match.Sizes, "changes of size"}, {match.Deletes, "deletes"}} {
		if c.Logged > 0 || c.noun == "scale-ups" {
			parts = append(parts, fmt.Sprintf("%d of %d %s", c.Followed, c.Logged, c.noun))
		}
		if c.Extra > 0 {
			extras = append(extras, fmt.Sprintf("%s: %d", c.noun, c.Extra))
		}
	}
	im.say("The replay follows the log, to within an iteration, in %s.", strings.Join(parts, ", "))
	if len(extras) > 0 {
		im.say("It has others that the log lacks (%s).", strings.Join(extras, ", "))
	}
	if match.Difference != "" {
		im.say("It first differs from the log %s.", match.Difference)
	} else {
		im.say("No difference from the log was found.")
	}
	if !match.HasSizes {
		im.say("The log lacks the sizes and calls of -v 3, so only its scale-ups were compared.")
	}
	im.notes["duration"] = fmt.Sprintf("As long as the log. Time 0 is %s there.", match.Begins)
	return &match, nil
}

func (im *Importer) commented(s *scenarios.Scenario, changes []scenarios.Change) []byte {
	maps.DeleteFunc(im.notes, func(path, _ string) bool {
		return slices.ContainsFunc(changes, func(c scenarios.Change) bool {
			rest, under := strings.CutPrefix(strings.ToLower(path), strings.ToLower(c.Path))
			return under && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	})
	var head []string
	for _, line := range append([]string{"Made by simrun import. Check each guess."}, im.report...) {
		head = append(head, term.Wrap(line, term.Width)...)
	}
	im.notes[""] = strings.Join(head, "\n")
	return s.CommentedYAML(im.notes)
}
