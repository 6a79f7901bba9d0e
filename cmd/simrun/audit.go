package main

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/explore/audit"
	"github.com/azscalesim/azscalesim/internal/report"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
	"github.com/azscalesim/azscalesim/scenarios"
)

type auditFlags struct {
	scenarioFlags
	plotFlags
	baseline, show, junit, markdown string
	json                            bool
}

func newAuditCommand() *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit SCENARIO",
		Short: "Show which known hazards can hit a cluster, or what a change makes worse",
		Long: `Try every known incident, and plain swings of demand, on the scenario's own pools,
workloads and settings. For each hazard that shows, give the worst harm, what it takes
and a tested cure. It exits 0.

With --baseline it is a gate. Both scenarios meet the same demand and faults, and it exits 1
for a new hazard, a clearly larger harm, or demand that no longer fits. --release and --set
change only SCENARIO.`,
		Example: `  simrun audit ours.yaml
  simrun audit ours.yaml --baseline ours.yaml --release 1.33
  simrun audit new.yaml --baseline old.yaml --markdown comment.md`,
		Args: argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.addConditions(cmd)
	f.addVariant(cmd)
	f.addPlots(cmd, "the hazards")
	cmd.Flags().StringVar(&f.baseline, "baseline", "",
		"compare with the scenario `OLD`, and exit 1 if anything got worse")
	cmd.Flags().StringVar(&f.show, "show", "", "print only the scenario that shows the hazard `NAME`")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON, with every hazard")
	fileFlag(cmd, &f.junit, "junit", "also write the result to `FILE` as JUnit XML")
	fileFlag(cmd, &f.markdown, "markdown", "also write it to `FILE` as Markdown, for a pull request")
	cmd.MarkFlagsMutuallyExclusive("show", "json")
	_ = cmd.RegisterFlagCompletionFunc("baseline", completeScenarios)
	_ = cmd.RegisterFlagCompletionFunc("show",
		cobra.FixedCompletions(scenarios.Builtins(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (f *auditFlags) run(cmd *cobra.Command, arg string) error {
	a, err := f.audit(cmd, arg)
	if err != nil {
		return err
	}
	var more []string
	inputs := []string{arg}
	if a.Baseline != nil {
		more, inputs = []string{"--baseline", f.baseline}, append(inputs, f.baseline)
	}
	a.Args = append(f.words(arg), more...)
	for _, output := range []struct {
		path  string
		write func(io.Writer) error
	}{{f.junit, a.WriteJUnit}, {f.markdown, a.WriteMarkdown}} {
		if output.path == "" {
			continue
		}
		if err := writeOutput(cmd, output.path, inputs, output.write); err != nil {
			return err
		}
	}
	build := func() *report.Report { return report.Audit(a) }
	if err := f.writePlots(cmd, inputs, f.origin(cmd, arg), build); err != nil {
		return err
	}
	if f.show != "" {
		return showHazard(cmd, a, f.show)
	}
	if err := show(cmd, a, f.json); err != nil {
		return err
	}
	return expected(len(a.Regressions) == 0)
}

func (f *auditFlags) audit(cmd *cobra.Command, arg string) (*audit.Audit, error) {
	gate := cmd.Flags().Changed("baseline")
	switch {
	case gate && f.baseline == "":
		return nil, errors.New("--baseline is empty; give the scenario from before the change")
	case gate && arg == "-" && f.baseline == "-":
		return nil, errors.New("only one of the two scenarios can come from standard input")
	}
	s, err := f.load(cmd, arg)
	if err != nil {
		return nil, err
	}
	var baseline *scenarios.Scenario
	if gate {
		if baseline, err = new(scenarioFlags).read(cmd, f.baseline); err != nil {
			return nil, err
		}
	}
	defer collectLessOften()()
	var progress audit.Progress
	defer showProgress(cmd.ErrOrStderr(), func(time.Duration) string {
		return bar(progress.Done.Load(), progress.Total.Load(), "steps")
	})()
	switch {
	case gate:
		return audit.Gate(cmd.Context(), s, baseline, &progress)
	case f.show != "" && f.junit+f.markdown+f.report == "":
		return audit.Expose(cmd.Context(), s, &progress)
	}
	return audit.Run(cmd.Context(), s, &progress)
}

func showHazard(cmd *cobra.Command, a *audit.Audit, name string) error {
	switch h := a.Hazard(name); {
	case h == nil:
		var names []string
		for _, h := range a.Hazards {
			names = append(names, h.Name)
		}
		return fmt.Errorf("--show: no hazard is named %q%s", name, suggest.Hint(name, names))
	case !h.Exposed():
		return fmt.Errorf("--show: this cluster is not exposed to %s", h.Name)
	default:
		_, err := cmd.OutOrStdout().Write(h.Scenario.YAML())
		return err
	}
}
