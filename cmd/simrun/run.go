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
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/scenarios"
)

// maxSeeds bounds the memory that --seeds takes.
const maxSeeds = 1_000_000

type runFlags struct {
	scenarioFlags
	plotFlags
	seeds       int
	trace, json bool
	log         string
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
	cmd.Flags().IntVar(&f.seeds, "seeds", 0, "run `N` seeds, and give the share that broke each invariant")
	cmd.Flags().BoolVar(&f.trace, "trace", false, "also print every call, decision and change, and why pods waited")
	cmd.Flags().StringVar(&f.log, "log", "", "write the run to `FILE` as the release's own log lines, which import reads")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
	return cmd
}

func (f *runFlags) runOnce(cmd *cobra.Command, arg string, s *scenarios.Scenario) error {
	r, err := result.Run(s, replay.Options{Trace: f.trace})
	if err != nil {
		return err
	}
	// Files come first, so that nothing is printed if one cannot be written.
	if f.log != "" {
		if err := writeOutput(cmd, f.log, []string{arg}, func(w io.Writer) error { return klog.Write(w, s) }); err != nil {
			return err
		}
	}
	if err := f.writePlots(cmd, arg, f.command(cmd, arg), func() *report.Report { return report.Run(r) }); err != nil {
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

func (f *runFlags) runSeeds(cmd *cobra.Command, arg string, s *scenarios.Scenario) error {
	defer collectLessOften()()
	spread, err := result.Seeds(cmd.Context(), s, f.seeds)
	if err != nil {
		return err
	}
	command := f.command(cmd, arg, "--seeds", fmt.Sprint(f.seeds))
	if err := f.writePlots(cmd, arg, command, func() *report.Report { return report.Seeds(spread) }); err != nil {
		return err
	}
	if err := show(cmd, spread, f.json); err != nil {
		return err
	}
	return expected(spread.AsExpected())
}
