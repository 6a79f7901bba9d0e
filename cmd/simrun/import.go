package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/importer"
	"github.com/azscalesim/azscalesim/internal/importer/config"
)

func newImportCommand() *cobra.Command {
	var f scenarioFlags
	var asJSON bool
	var cluster string
	var formats []string
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Make a scenario from a cluster's own configuration and logs",
		Long: `Make a scenario from any mix of files and folders, or - for standard input: Terraform or its
plan in JSON, Helm values, the autoscaler's manifests and ConfigMaps, the output of az aks show,
kubectl's list of nodes and pods, a demand curve from Grafana or Prometheus, and the autoscaler's
logs, best at -v 3. A file's kind is told from its structure.

From a log it infers the starting sizes, the demand and the faults. It replays the result,
and says on standard error how closely that follows the log. Each guess carries a comment.
No secret, and no subscription, tenant or client ID, reaches the output.

--release and --set supply what the files lack, and outrank them.`,
		Example: `  simrun import deployment.yaml autoscaler.log > ours.yaml
  az aks show -g GROUP -n CLUSTER | simrun import - > ours.yaml
  kubectl get nodes,pods,daemonsets,poddisruptionbudgets -A -o json | simrun import aks.json - > ours.yaml
  simrun import terraform/ prod.tfvars demand.csv > ours.yaml
  simrun import autoscaler.log.gz --release 1.28.6 --set pools.workers.min=3 | simrun run -`,
		Args:              argCount(1, math.MaxInt),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			changes, err := f.changes()
			if err != nil {
				return err
			}
			progress := importProgress{w: cmd.ErrOrStderr()}
			defer progress.end()
			im := importer.Importer{Cluster: cluster, Read: progress.read, Replayed: progress.replayed}
			if im.Format, err = formatsOf(formats, args); err != nil {
				return err
			}
			if err := addFiles(cmd, &im, args); err != nil {
				return err
			}
			result, err := im.Scenario(changes...)
			if progress.end(); err != nil {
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
	cmd.Flags().StringVar(&cluster, "cluster", "",
		"the `NAME` of the cluster or autoscaler to import, if the files hold several")
	cmd.Flags().StringArrayVar(&formats, "format", nil,
		"read all files, or one, in a format: `[FILE=]FORMAT`, one of "+strings.Trim(fmt.Sprint(config.Formats), "[]"))
	return cmd
}

const standardInput = "standard input"

// formatsOf reads each --format. One with no file is for all the files that have none of their own.
func formatsOf(flags, files []string) (func(name string) config.Format, error) {
	byFile := map[string]config.Format{}
	for _, flag := range flags {
		i := strings.LastIndexByte(flag, '=')
		file := flag[:max(0, i)]
		format, err := config.ParseFormat(flag[i+1:])
		switch {
		case err != nil:
			return nil, fmt.Errorf("--format: unknown format %s; %w", tree.Quote(flag[i+1:]), err)
		case file != "" && !slices.Contains(files, file):
			return nil, fmt.Errorf("--format: %s is not among the files", tree.Quote(file))
		case file == "-":
			file = standardInput
		}
		byFile[file] = format
	}
	return func(name string) config.Format { return cmp.Or(byFile[name], byFile[""]) }, nil
}

// addFiles reads them all, so that every bad one is reported at once.
func addFiles(cmd *cobra.Command, im *importer.Importer, args []string) error {
	var problems []error
	for i, arg := range args {
		switch {
		case slices.Contains(args[:i], arg):
		case arg == "-":
			problems = append(problems, im.Add(standardInput, cmd.InOrStdin()))
		default:
			problems = append(problems, im.AddFile(arg))
		}
	}
	return errors.Join(problems...)
}
