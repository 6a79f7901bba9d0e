package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/report"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/imported"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// These bound the memory that --seeds and --json take.
const (
	maxSeeds  = 1_000_000
	maxListed = 1_500_000 // calls and samples
)

type runFlags struct {
	scenarioFlags
	plotFlags
	seeds       int
	trace, json bool
	log, window string
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Replay a scenario: the verdict, then the chain of causes",
		Long: `Replay a scenario, and print the verdict and the chain of causes that led to it.
SCENARIO is a file, - for standard input, or a built-in's name.

It exits 0 if the result is what the scenario expects, and 1 if not. With no expect,
no violation is expected. --release and --set drop the scenario's expect.`,
		Example: `  simrun run size-drift
  simrun run size-drift --variant strict
  simrun run size-drift --release 1.31.5 --set autoscaler.config.enableFastDeleteOnFailedProvisioning=true
  simrun run size-drift --set faults.stuck.after=5s..12s --seeds 500
  simrun run ours.yaml --trace | less`,
		Args: argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			many := cmd.Flags().Changed("seeds")
			switch {
			case many && (f.seeds < 1 || f.seeds > maxSeeds):
				return usageError(cmd, fmt.Errorf("--seeds must be from 1 to %d", maxSeeds))
			case many && f.trace:
				return usageError(cmd, errors.New("--trace is for one run; choose it with --seed"))
			case many && f.log != "":
				return usageError(cmd, errors.New("--log is for one run; choose it with --seed"))
			case cmd.Flags().Changed("window") && (many || f.plot+f.report == ""):
				return usageError(cmd, errors.New("--window is for the --plot or --report of one run"))
			}
			s, err := f.load(cmd, args[0])
			if err != nil {
				return err
			}
			if many {
				return f.runSeeds(cmd, args[0], s)
			}
			return f.runOnce(cmd, args[0], s)
		},
	}
	f.addConditions(cmd)
	f.addVariant(cmd)
	f.addSeed(cmd)
	f.addPlots(cmd, "the timeline, or with --seeds the spread of harm,")
	cmd.Flags().StringVar(&f.window, "window", "", "draw the span `FROM..UNTIL`, as 5m..12m, and not the incident")
	cmd.Flags().IntVar(&f.seeds, "seeds", 0, "run `N` seeds, and give the share that broke each invariant")
	cmd.Flags().BoolVar(&f.trace, "trace", false, "also print every call, decision and change, and why pods waited")
	fileFlag(cmd, &f.log, "log", "write the run to `FILE` as the release's own log lines, which import reads")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
	return cmd
}

func (f *runFlags) runOnce(cmd *cobra.Command, arg string, s *scenarios.Scenario) error {
	defer limitHeap(1)()
	from, until, err := imported.Clock(s).ParseSpan(f.window)
	if err != nil && cmd.Flags().Changed("window") {
		return fmt.Errorf("--window: %w", err)
	}
	// Files come first, so that nothing is printed if one cannot be written.
	if f.log != "" {
		if err := f.writeLog(cmd, arg, s); err != nil {
			return err
		}
	}
	r, err := result.Run(s, replay.Options{Trace: f.trace})
	if err != nil {
		return err
	}
	if err := f.checkSize(r.History); err != nil {
		return err
	}
	var advice report.Advice
	if f.report != "" {
		if advice, err = report.Advise(cmd.Context(), r); err != nil {
			return err
		}
	}
	if err := f.writePlots(cmd, []string{arg}, f.origin(cmd, arg), func() *report.Report {
		page := report.Run(r, advice)
		if f.window != "" {
			page.Figure.SetWindow(from, until)
		}
		return page
	}); err != nil {
		return err
	}
	if err := show(cmd, r, f.json); err != nil {
		return err
	}
	if f.trace && !f.json {
		r.WriteTrace(cmd.OutOrStdout(), term.PaletteFor(cmd.OutOrStdout()))
	}
	return expected(len(r.Surprises()) == 0)
}

// checkSize refuses a history that is too long to print as JSON.
func (f *runFlags) checkSize(h *history.History) error {
	listed := len(h.Calls)
	for i := range h.Pools {
		listed += len(h.Pools[i].Samples)
	}
	if f.json && listed > maxListed {
		const advice = "set a shorter duration, or leave out --json"
		return fmt.Errorf("--json: %d calls and samples are past the limit of %d; %s", listed, maxListed, advice)
	}
	return nil
}

func (f *runFlags) writeLog(cmd *cobra.Command, arg string, s *scenarios.Scenario) error {
	// A replay is far quicker than its log, so one that is too large is refused before any line is written.
	h, err := replay.Run(s, replay.Options{Trace: f.trace})
	if err != nil {
		return err
	}
	if err := f.checkSize(h); err != nil {
		return err
	}
	return writeOutput(cmd, f.log, []string{arg}, func(w io.Writer) error { return klog.Write(w, s) })
}

func (f *runFlags) runSeeds(cmd *cobra.Command, arg string, s *scenarios.Scenario) error {
	defer collectLessOften()()
	spread, err := result.Seeds(cmd.Context(), s, f.seeds)
	if err != nil {
		return err
	}
	origin := f.origin(cmd, arg, "--seeds", fmt.Sprint(f.seeds))
	build := func() *report.Report { return report.Seeds(spread) }
	if err := f.writePlots(cmd, []string{arg}, origin, build); err != nil {
		return err
	}
	if err := show(cmd, spread, f.json); err != nil {
		return err
	}
	return expected(spread.AsExpected())
}
