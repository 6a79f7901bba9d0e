package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots"
	"github.com/azscalesim/azscalesim/scenarios"
)

func newPlotCommand() *cobra.Command {
	var out string
	var checkOnly bool
	cmd := &cobra.Command{
		Use:   "plot [PATH...] --out DIR",
		Short: "Draw regression plots, or check that they are up to date",
		Long: `Draw each scenario, with its variants, as DIR/NAME.svg, and write DIR/README.md to
show them. A PATH is a file, a folder of them or a built-in's name; the default is
every built-in. It replaces only files that it wrote itself, and removes none.

With --check it writes nothing into DIR, and exits 1 if a plot is missing or its data changed.`,
		Example: `  simrun plot --out plots
  simrun plot scenarios/ --out plots --check`,
		ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return usageError(cmd, errors.New("--out is missing"))
			}
			sources, err := load.All(args, cmd.InOrStdin())
			if err != nil {
				return err
			}
			all := make([]*scenarios.Scenario, len(sources))
			for i, source := range sources {
				all[i] = source.Scenario
				for _, warning := range all[i].Warnings() {
					warn(cmd, source.Path+": "+warning)
				}
			}
			if checkOnly {
				return checkPlots(cmd, plots.Folder(out), all)
			}
			lines, err := plots.Folder(out).Write(all, replayPlainly)
			printLines(cmd, lines)
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the folder `DIR` of the plots")
	cmd.Flags().BoolVar(&checkOnly, "check", false, "compare the plots in DIR with new runs")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func checkPlots(cmd *cobra.Command, folder plots.Folder, all []*scenarios.Scenario) error {
	problems, err := folder.Check(all, replayPlainly)
	printLines(cmd, problems)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("%d of %s unchanged", len(all)-len(problems), prose.Count(len(all), "plot"))
	if len(problems) > 0 {
		summary += ". To accept the new runs, give the same command without --check."
	}
	printLines(cmd, []string{summary})
	return expected(len(problems) == 0)
}

func replayPlainly(s *scenarios.Scenario) (*history.History, error) {
	return replay.Run(s, replay.Options{})
}

func printLines(cmd *cobra.Command, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(cmd.OutOrStdout(), term.Line(line))
	}
}
