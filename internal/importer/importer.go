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
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// An Importer gathers files. Its zero value has none.
type Importer struct {
	// Cluster chooses among the clusters or autoscalers that the files hold.
	Cluster string
	// Format returns the format of a file, or "" to tell it from its structure. It may be nil.
	Format func(name string) config.Format
	// Read and Replayed hear of the progress with a log: its bytes so far, and the replays. They may be nil.
	Read     func(bytes int64)
	Replayed func(done, most int)

	folders []string
	setup   config.Setup
	log     klog.Log
	hasLog  bool

	// notes says, by path, where a value comes from, and stated which values a file or the user gave.
	notes            map[string]string
	stated           map[string]bool
	counted          map[string]bool // the pools whose size a file gives
	warnings, report []string
	caveats          []string        // the warnings that the scenario carries
	shipped          release.Shipped // the autoscaler of a managed cluster, if its version of Kubernetes tells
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

// caveat is a warning that every result of the scenario repeats.
func (im *Importer) caveat(format string, args ...any) {
	const most = 30
	text := im.scrub(fmt.Sprintf(format, args...))
	if im.warn("%s", text); len(im.caveats) < most && !slices.Contains(im.caveats, text) {
		im.caveats = append(im.caveats, text)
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

func (im *Importer) name(f config.File) string { return im.scrub(im.setup.Files[f]) }

// Scenario returns what the files give, with the changes made. Those to the cluster
// are made before anything is inferred, so they can supply what the files lack.
func (im *Importer) Scenario(changes ...scenarios.Change) (*Result, error) {
	im.notes, im.stated, im.counted = map[string]string{}, map[string]bool{}, map[string]bool{}
	if err := im.finishFiles(); err != nil {
		return nil, err
	}
	releases, err := im.releases(changes)
	if err != nil {
		return nil, err
	}
	s := scenarios.New()
	s.Name, s.Duration, s.Autoscaler.Release = "imported", time.Hour, releases[0].Name
	if err := im.settings(&s.Autoscaler, releases[0]); err != nil {
		return nil, err
	}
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
			Stated: im.stated, Counted: im.counted, FlagsKnown: im.setup.AllFlags,
			OwnWorkloads: slices.ContainsFunc(early, func(c scenarios.Change) bool {
				return strings.EqualFold(c.Path, "workloads")
			}),
			CanShow: im.canShow, Progress: im.Replayed,
		})
		if err != nil {
			return nil, fmt.Errorf("no scenario can hold what the log shows: %w", err)
		}
		s = inferred.Scenario
		maps.Copy(im.notes, inferred.Notes)
	} else if err := im.quiet(s); err != nil {
		return nil, err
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
	if im.carryDoubts(result.Scenario, changes); result.Fit != nil {
		result.Scenario.Imported.Log = &result.Fit.Log
	}
	result.Warnings, result.Report = im.warnings, im.report
	result.YAML = im.commented(result.Scenario)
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

func (im *Importer) reportFit(inferred *fit.Result, s *scenarios.Scenario) (*fit.Fit, error) {
	match, err := inferred.Check(s)
	if err != nil {
		return nil, err
	}
	for _, w := range inferred.Warnings {
		im.caveat("%s", w)
	}
	if im.log.Untimed {
		im.caveat("lines of the log have no time, so its iterations are taken to be 10s apart")
	}
	if im.log.Full {
		im.caveat("the log is past the limit of what is kept, so its end is left out; cut it to the days that matter")
	}
	im.report = append(im.report, match.Report...)
	im.notes["duration"] = fmt.Sprintf("As long as the log. Time 0 is %s there.", match.Begins)
	return match, nil
}

// carryDoubts puts the guesses and the caveats into the scenario. What the user has set is no guess.
func (im *Importer) carryDoubts(s *scenarios.Scenario, changes []scenarios.Change) {
	maps.DeleteFunc(im.notes, func(path, _ string) bool {
		return slices.ContainsFunc(changes, func(c scenarios.Change) bool {
			rest, under := strings.CutPrefix(strings.ToLower(path), strings.ToLower(c.Path))
			return under && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	})
	doubts := scenarios.Imported{Caveats: im.caveats}
	for _, path := range slices.Sorted(maps.Keys(im.notes)) {
		if note := im.notes[path]; strings.HasPrefix(note, "Guess") || strings.Contains(note, "\nGuess") {
			doubts.Guesses = append(doubts.Guesses, path)
		}
	}
	s.Imported = &doubts
}

func (im *Importer) commented(s *scenarios.Scenario) []byte {
	var head []string
	for _, line := range append([]string{"Made by simrun import. Check each guess."}, im.report...) {
		head = append(head, term.Wrap(line, term.Width)...)
	}
	im.notes[""] = strings.Join(head, "\n")
	return s.CommentedYAML(im.notes)
}
