package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/realcode/cloudconfig"
	"github.com/azscalesim/azscalesim/internal/realcode/serve"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

var (
	// judgedByAzure are the invariants that the writes alone decide.
	judgedByAzure = []scenarios.Invariant{scenarios.ScaleUpNeverShrinks, scenarios.CapacityWithinBounds}
	// judgedByCluster are those for which the client must know the cluster too.
	judgedByCluster = []scenarios.Invariant{scenarios.NoUndrainedLoss, scenarios.PodsGetNodes}
)

func newServeCommand() *cobra.Command {
	var flags scenarioFlags
	var listen, out string
	cmd := &cobra.Command{
		Use:   "serve SCENARIO",
		Short: "Offer a scenario's Azure and Kubernetes on loopback",
		Long: `serve offers the scenario's scale sets and its cluster, with their faults, over HTTPS
on loopback. The scenario's clock is the wall clock. Each call to Azure, and each write
to a node or a pod, is logged on standard error.

It runs until Ctrl-C, and then judges all that it saw. Exit status 1 says that an
invariant broke.`,
		Example: "  simrun serve size-drift --out sim",
		Args:    argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.load(cmd, args[0])
			if err != nil {
				return err
			}
			return serveScenario(cmd, s, listen, out)
		},
	}
	flags.addConditions(cmd)
	flags.addVariant(cmd)
	flags.addSeed(cmd)
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:0",
		"listen on `ADDR`, which must be on loopback; port 0 picks a free one")
	cmd.Flags().StringVar(&out, "out", "", "write the client's files into `DIR` (default: a temporary folder)")
	return cmd
}

func serveScenario(cmd *cobra.Command, s *scenarios.Scenario, listen, dir string) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	server, err := serve.Listen(s, listen)
	if err != nil {
		return err
	}
	defer server.Close()
	if dir == "" {
		if dir, err = os.MkdirTemp("", "simrun-serve-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if err := server.WriteFiles(dir); err != nil {
		return err
	}
	printDirections(cmd.OutOrStdout(), s, server.URL, dir)
	h, err := server.Serve(ctx, func(at time.Duration, line string) {
		fmt.Fprintf(cmd.ErrOrStderr(), "%8s  %s\n", prose.Clock(at), term.Line(line))
	})
	if err != nil {
		return err
	}
	return printVerdict(cmd.OutOrStdout(), s, h, server.UsedKubernetes())
}

func printDirections(w io.Writer, s *scenarios.Scenario, url, dir string) {
	file := func(name string) string { return term.Quote(filepath.Join(dir, name)) }
	var flags string
	for _, spec := range cloudconfig.NodeGroups(s.Pools) {
		flags += " --nodes=" + spec
	}
	if slices.ContainsFunc(s.Events, func(e scenarios.Event) bool { return e.Do == scenarios.DoSetBounds }) {
		flags = " --node-group-auto-discovery=label:cluster-autoscaler-enabled=true" // to follow the tags
	}
	for _, flag := range release.Arguments(s.Autoscaler.Flags) {
		flags += " " + term.Quote(flag)
	}
	const contentType = "kube-api-content-type"
	if r, err := s.Autoscaler.Build(); err == nil && r.Refuses(contentType, "") == "" {
		flags += " --" + contentType + "=application/json"
	}
	fmt.Fprintf(w, `Azure is at %[1]s
Kubernetes is there too.

To point a cluster-autoscaler at it, on Linux:

  env -i SSL_CERT_FILE=%[2]s SSL_CERT_DIR=/dev/null \
    %[3]s=%[4]s \
    ./cluster-autoscaler --cloud-provider=azure --cloud-config=%[5]s \
    --address=127.0.0.1:8085 --kubeconfig=%[11]s \
   %[6]s

kubectl takes the same --kubeconfig. Any other client of Azure
trusts %[7]s, logs in with the aadClientSecret of %[8]s at
  %[1]s/%[9]s/oauth2/token
and finds the scale sets under
  %[1]s%[10]s?api-version=2024-11-01

Ctrl-C ends it and prints the verdict.
`, url, file(serve.AuthorityFile), cloudconfig.EnvironmentVariable, file(serve.EnvironmentFile), file(serve.ConfigFile), flags,
		serve.AuthorityFile, serve.ConfigFile, azureapi.Tenant, azureapi.ScaleSets, file(serve.KubeconfigFile))
}

func printVerdict(w io.Writer, s *scenarios.Scenario, h *history.History, usedCluster bool) (err error) {
	verdict, writes, running := check.Judge(s, h), 0, 0
	for _, c := range h.Calls {
		if c.By != history.Autoscaler {
			continue
		}
		if writes++; c.Ends > h.End && (c.Removes > 0 || len(c.IDs) > 0) {
			running++
		}
	}
	fmt.Fprintf(w, "\nAfter %s, %s and %s:\n",
		prose.Clock(h.End), prose.Count(verdict.Scores.AzureCalls-writes, "read"), prose.Count(writes, "write"))
	judged, unseen := judgedByAzure, "No client used Kubernetes. The other invariants need that, or the client's memory."
	if usedCluster {
		judged, unseen = slices.Concat(judged, judgedByCluster), "The other invariants need the client's memory or its exits."
	}
	for _, invariant := range judged {
		broken := slices.DeleteFunc(slices.Clone(verdict.Violations),
			func(v check.Violation) bool { return v.Invariant != invariant })
		for _, v := range broken {
			where := prose.Clock(v.At)
			if v.Pool != history.NoPool {
				where += " in " + h.Pools[v.Pool].Name
			}
			fmt.Fprintf(w, "  %s BROKEN at %s: %s\n", invariant, where, term.Line(check.Message(h, v)))
			err = errUnexpected
		}
		switch {
		case !s.Judges(invariant):
			fmt.Fprintf(w, "  %s is turned off\n", invariant)
		case len(broken) > 0:
		case invariant == scenarios.PodsGetNodes && pendingAtEnd(h) > 0:
			fmt.Fprintf(w, "  %s is undecided, with %s still pending\n", invariant, prose.Count(pendingAtEnd(h), "pod"))
		case running > 0 && (invariant == scenarios.CapacityWithinBounds || invariant == scenarios.NoUndrainedLoss):
			fmt.Fprintf(w, "  %s is undecided, with %s still removing VMs\n", invariant, prose.Count(running, "write"))
		case writes == 0:
			fmt.Fprintf(w, "  %s was not exercised\n", invariant)
		default:
			fmt.Fprintf(w, "  %s held\n", invariant)
		}
	}
	if usedCluster {
		for _, harm := range verdict.Harms {
			fmt.Fprintf(w, "Harm: %s.\n", term.Line(harm.Message))
		}
	}
	if len(verdict.UnfiredFaults) > 0 {
		fmt.Fprintf(w, "Faults that never fired: %s.\n", term.Line(prose.List(verdict.UnfiredFaults, 10)))
	}
	fmt.Fprintln(w, "Each PUT counts as a scale-up.", unseen)
	return err
}

func pendingAtEnd(h *history.History) (pods int) {
	for _, w := range h.Workloads {
		if len(w.Demand) > 0 {
			pods += int(w.Demand[len(w.Demand)-1].Pending)
		}
	}
	return pods
}
