package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/text/secret"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "simrun",
		Short: "Replay the Kubernetes cluster-autoscaler against a fault-injected Azure",
		Long: `simrun replays the Kubernetes cluster-autoscaler against a fault-injected Azure,
and says what broke and why.

A SCENARIO is a YAML file, - for standard input, or the name of a built-in.
Exit status: 0 as expected, 1 not as expected, 2 bad input or usage.`,
		Example: `  simrun list                 # the built-in incidents
  simrun run size-drift       # replay one, and see its chain of causes
  simrun compare size-drift   # which releases are affected?`,
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: planOutputs,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return usageError(cmd, errors.New(secret.Hide(err.Error()))) // pflag quotes the whole argument
	})
	root.AddCommand(
		// One line for each command, in alphabetical order.
		newAuditCommand(),
		newCompareCommand(),
		newConformCommand(),
		newImportCommand(),
		newListCommand(),
		newMergeCommand(),
		newPlotCommand(),
		newReleasesCommand(),
		newRunCommand(),
		newSchemaCommand(),
		newSearchCommand(),
		newServeCommand(),
		newShowCommand(),
		newShrinkCommand(),
		newTestCommand(),
	)
	return root
}

// usageError adds the command's synopsis to a mistake in its flags or arguments.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nSee '%s --help'", err, cmd.UseLine(), cmd.CommandPath())
}

// argCount accepts from least to most arguments.
func argCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			name := strings.TrimSuffix(strings.Fields(cmd.Use)[1+len(args)], "...")
			return usageError(cmd, fmt.Errorf("%s is missing", name))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", secret.Hide(args[most])))
		}
		return nil
	}
}
