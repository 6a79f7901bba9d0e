package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/explore/audit"
	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/report"
	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// ownRelease stands for the scenario's in --releases.
const ownRelease = "own"

type compareFlags struct {
	scenarioFlags
	plotFlags
	releases, vary []string
	json           bool
}

func newCompareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare SCENARIO",
		Short: "Show which releases and settings are affected, and what to change",
		Long: `Replay a scenario on every release, or if it is managed on every AKS version, and with
every combination of the --vary values. It ends with the releases and settings that
cure the harm, each with its price, and with those that only seem to. A cure is first
tried on nearby timings, on other ways to meet the same faults, and on swings of demand.

With --vary on one release, it tunes: one table has the cost and the waiting of each setting.
It marks those that no other beats on both, and tries the known hazards on the cheaper ones.

It exits 0 whatever the table shows.`,
		Example: `  simrun compare size-drift
  simrun compare size-drift-scale-down --vary autoscaler.config.strictCacheUpdates=false,true
  simrun compare ours.yaml --releases 1.31,1.33,1.36.1 --vary 'autoscaler.patches=[[], [guarded]]'
  simrun compare ours.yaml --releases own --vary autoscaler.flags.scale-down-unneeded-time=2m,10m,30m`,
		Args: argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.addConditions(cmd)
	f.addVariant(cmd)
	f.addSeed(cmd)
	f.addPlots(cmd, "releases against settings")
	cmd.Flags().StringSliceVar(&f.releases, "releases", nil,
		"compare only the releases `R,...`; each may be a range, as 1.28.0-1.30.3, or own")
	cmd.Flags().StringArrayVar(&f.vary, "vary", nil, "try each value: `path=a,b`, or a YAML list after the =")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON, with no rows folded")
	_ = cmd.RegisterFlagCompletionFunc("releases", completeReleases)
	_ = cmd.RegisterFlagCompletionFunc("vary", completeAxes)
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, arg string) error {
	s, err := f.load(cmd, arg)
	if err != nil {
		return err
	}
	releases, axes, err := f.dimensions(&s.Autoscaler)
	if err != nil {
		return err
	}
	defer collectLessOften()()
	table, err := compare.Run(cmd.Context(), s, releases, axes)
	if err != nil {
		return err
	}
	var screen audit.Screen
	end := showProgress(cmd.ErrOrStderr(), func(time.Duration) string {
		return "trying the known hazards " + bar(screen.Done.Load(), screen.Total.Load(), "steps")
	})
	err = table.Screen(cmd.Context(), &screen)
	if end(); err != nil {
		return err
	}
	searchable := f.scenarioFlags
	searchable.set = slices.DeleteFunc(slices.Clone(f.set), func(item string) bool {
		path, _, _ := strings.Cut(item, "=")
		return generate.Chooses(strings.TrimSpace(path))
	})
	table.RunArgs, table.SearchArgs = f.words(arg), searchable.words(arg)
	var more []string
	if len(f.releases) > 0 {
		more = append(more, "--releases", strings.Join(f.releases, ","))
	}
	for _, axis := range f.vary {
		more = append(more, "--vary", axis)
	}
	build := func() *report.Report { return report.Comparison(table) }
	if err := f.writePlots(cmd, []string{arg}, f.origin(cmd, arg, more...), build); err != nil {
		return err
	}
	return show(cmd, table, f.json)
}

// dimensions reads --releases and --vary. A varied release is one more way to write the former.
func (f *compareFlags) dimensions(a *scenarios.Autoscaler) (releases []*release.Release, axes []compare.Axis, err error) {
	names := slices.Clone(f.releases)
	for i, text := range f.vary {
		axis, err := compare.ParseAxis(text)
		if err != nil {
			return nil, nil, fmt.Errorf("--vary %q: %w", secret.Hide(text), err)
		}
		f.vary[i] = axis.String() // without secrets
		if !strings.EqualFold(axis.Path, "autoscaler.release") {
			axes = append(axes, axis)
			continue
		}
		for _, value := range axis.Values {
			names = append(names, strings.Trim(value, `"'`))
		}
	}
	for _, name := range names {
		if strings.EqualFold(name, ownRelease) {
			own, err := a.Build()
			if err != nil {
				return nil, nil, err
			}
			releases = append(releases, own)
			continue
		}
		some, err := release.LookupRange(release.Provider(a.Provider), name)
		if err != nil {
			return nil, nil, fmt.Errorf("--releases: %w", err)
		}
		releases = append(releases, some...)
	}
	return releases, axes, nil
}
