package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/importer"
)

func newImportCommand() *cobra.Command {
	var f scenarioFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Make a scenario from a cluster's own configuration and logs",
		Long: `Make a scenario from any mix of files, or - for standard input. Their kinds are told by
content: a Deployment or Pod, Helm values, the output of az aks show or az aks nodepool list,
an AKS profile, azure.json, the autoscaler's ConfigMaps, and its logs, best at -v 3.

From a log it infers the starting sizes, the demand and the faults. It replays the result,
and says on standard error how closely that follows the log. Each guess carries a comment.
No secret, and no subscription, tenant or client ID, reaches the output.

--release and --set supply what the files lack, and outrank them.`,
		Example: `  simrun import deployment.yaml autoscaler.log > ours.yaml
  az aks show -g GROUP -n CLUSTER | simrun import - > ours.yaml
  simrun import autoscaler.log.gz --release 1.28.6 --set pools.workers.min=3 | simrun run -`,
		Args:              argCount(1, math.MaxInt),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			changes, err := f.changes()
			if err != nil {
				return err
			}
			var im importer.Importer
			if err := addFiles(cmd, &im, args); err != nil {
				return err
			}
			result, err := im.Scenario(changes...)
			if err != nil {
				return err
			}
			for _, warning := range result.Warnings {
				warn(cmd, warning)
			}
			for _, line := range result.Report {
				fmt.Fprintln(cmd.ErrOrStderr(), line)
			}
			text := result.YAML
			if asJSON {
				text = result.Scenario.JSON()
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
	f.addConditions(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the scenario as JSON, which has no comments")
	return cmd
}

// addFiles reads them all, so that every bad one is reported at once.
func addFiles(cmd *cobra.Command, im *importer.Importer, args []string) error {
	var problems []error
	for i, arg := range args {
		switch {
		case slices.Contains(args[:i], arg):
		case arg == "-":
			problems = append(problems, im.Add("standard input", cmd.InOrStdin()))
		default:
			problems = append(problems, im.AddFile(arg))
		}
	}
	return errors.Join(problems...)
}
