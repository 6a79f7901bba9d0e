package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/explore/search"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

type searchFlags struct {
	conditions        scenarioFlags
	output            findingFlags
	invariants        []string
	without           []string
	runs              int
	seed              uint64
	shard             string
	blind, exhaustive bool
	bounds            generate.Bounds
}

func newSearchCommand() *cobra.Command {
	var f searchFlags
	cmd := &cobra.Command{
		Use:   "search [SCENARIO]",
		Short: "Search for violations, and write each kind as a small scenario",
		Long: `Replay generated scenarios on all cores, and report each distinct finding: an invariant
and its cause. Those that need least to go wrong come first. The search mutates the runs
that reach a rare state. Given a SCENARIO, keep its cluster and settings, and draw only
the events, the faults and callTime. The same --seed and --runs give the same report on
any machine. With --exhaustive, replay every world within stated bounds instead.

Ctrl-C keeps what was found. The exit status is 1 if anything was.`,
		Example: `  simrun search --release 1.28.6
  simrun search --set autoscaler.config.strictCacheUpdates=true --invariant capacity-within-bounds
  simrun search my-cluster.yaml --without wrong,kubernetes --runs 100000
  simrun search --exhaustive --set 'autoscaler.patches=[guarded]' --invariant capacity-within-bounds`,
		Args: argCount(0, 1),
		RunE: f.run,
	}
	f.conditions.addConditions(cmd)
	f.conditions.addVariant(cmd)
	f.output.add(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.invariants, "invariant", nil, "report only this `invariant`; may be repeated")
	flags.StringSliceVar(&f.without, "without", nil,
		"leave out the faults of these apis or effects, and these `kinds` of event")
	flags.IntVar(&f.runs, "runs", 10000, "replay `N` scenarios, over all shards")
	flags.Uint64Var(&f.seed, "seed", 1, "draw the scenarios from seed `N`")
	flags.StringVar(&f.shard, "shard", "", "do only part `i/n` of the runs, counting from 0; see 'simrun merge'")
	flags.BoolVar(&f.blind, "blind", false, "draw every run afresh, so that two releases meet the same worlds")
	flags.BoolVar(&f.exhaustive, "exhaustive", false, "replay every world within the bounds --vms, --depth and --span")
	usual := generate.DefaultBounds
	flags.IntVar(&f.bounds.VMs, "vms", usual.VMs, "with --exhaustive: pools that start with up to `N` VMs")
	flags.IntVar(&f.bounds.Depth, "depth", usual.Depth, "with --exhaustive: up to `N` faults and events in a world")
	flags.DurationVar(&f.bounds.Span, "span", usual.Span,
		"with --exhaustive: each iteration for this `time` after a write")
	_ = cmd.RegisterFlagCompletionFunc("invariant", completeList(scenarios.Invariants))
	_ = cmd.RegisterFlagCompletionFunc("without", completeList(generate.Omissible))
	return cmd
}

// method checks the flags that choose it.
func (f *searchFlags) method(cmd *cobra.Command, args []string) (search.Method, error) {
	given := cmd.Flags().Changed
	if !f.exhaustive {
		if i := slices.IndexFunc(boundFlags, given); i >= 0 {
			return "", fmt.Errorf("--%s is a bound of --exhaustive, and needs that flag", boundFlags[i])
		}
		if f.blind {
			return search.Blind, nil
		}
		return search.Guided, nil
	}
	switch b := f.bounds; {
	case given("runs") || given("seed") || f.blind:
		return "", errors.New("--exhaustive replays every world within its bounds, so it takes no --runs, --seed or --blind")
	case given("vms") && len(args) > 0:
		return "", errors.New("--vms has no meaning with a SCENARIO, whose pools are kept")
	case b.VMs < 1 || b.VMs > 100:
		return "", fmt.Errorf("--vms must be from 1 to 100, not %d", b.VMs)
	case b.Depth < 1 || b.Depth > 4:
		return "", fmt.Errorf("--depth must be from 1 to 4, not %d", b.Depth)
	case b.Span < time.Second || b.Span > 30*time.Minute:
		return "", fmt.Errorf("--span must be from 1s to 30m, not %v", b.Span)
	}
	return search.Exhaustive, nil
}

var boundFlags = []string{"vms", "depth", "span"}

func (f *searchFlags) run(cmd *cobra.Command, args []string) error {
	x, err := f.search(cmd, args)
	if err != nil {
		return err
	}
	defer collectLessOften()()
	ctx, stop := interruptible(cmd)
	defer stop()
	unit := "runs"
	if x.Method == search.Exhaustive {
		unit = "parts"
	}
	endProgress := showProgress(cmd.ErrOrStderr(), func(spent time.Duration) string {
		return progressLine(x.Done.Load(), x.Parts.Load(), unit, spent)
	})
	report, err := x.Run(ctx)
	endProgress()
	return f.output.finish(cmd, report, err)
}

// search checks the arguments.
func (f *searchFlags) search(cmd *cobra.Command, args []string) (x *search.Search, err error) {
	x = &search.Search{Seed: f.seed, Runs: f.runs, Bounds: f.bounds, Workers: runtime.GOMAXPROCS(0)}
	if f.runs < 1 {
		return nil, fmt.Errorf("--runs must be at least 1, not %d", f.runs)
	}
	if x.Method, err = f.method(cmd, args); err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("shard") {
		if x.Shard, err = search.ParseShard(f.shard); err != nil {
			return nil, fmt.Errorf("--shard: %w", err)
		}
	}
	if x.Invariants, err = parseInvariants(f.invariants); err != nil {
		return nil, err
	}
	if x.Space, err = f.space(cmd, args); err != nil {
		return nil, err
	}
	for _, name := range x.Invariants {
		if !x.Space.Judges(name) {
			return nil, fmt.Errorf("--invariant: %s is off; turn it on with --set invariants.%[1]s=on", name)
		}
		if name == scenarios.ReplicasTrackLoad && !x.Space.HasLoad() {
			return nil, fmt.Errorf("--invariant: %s cannot break without a SCENARIO in which a workload has a load", name)
		}
	}
	if err := x.Space.Without(words(f.without)...); err != nil {
		return nil, fmt.Errorf("--without: %w", err)
	}
	return x, f.output.checkOut()
}

func (f *searchFlags) space(cmd *cobra.Command, args []string) (*generate.Space, error) {
	changes, err := f.conditions.changes()
	if err != nil {
		return nil, err
	}
	var given *scenarios.Scenario
	if len(args) > 0 {
		if given, err = f.conditions.read(cmd, args[0]); err != nil {
			return nil, err
		}
	}
	if name := f.conditions.variant; name != "" {
		if given == nil {
			return nil, fmt.Errorf("--variant %q needs a SCENARIO", name)
		}
		if given, err = given.Variant(name); err != nil {
			return nil, err
		}
	}
	space, err := generate.NewSpace(given, changes...)
	if err != nil {
		return nil, err
	}
	for _, warning := range space.Warnings() {
		warn(cmd, warning)
	}
	return space, nil
}

// words trims the items of a list, so that "a, b," means what "a,b" does.
func words(items []string) []string { return strings.Fields(strings.Join(items, " ")) }

func parseInvariants(names []string) ([]scenarios.Invariant, error) {
	var invariants []scenarios.Invariant
	all := scenarios.Invariants()
	for _, name := range words(names) {
		if !slices.Contains(all, scenarios.Invariant(name)) {
			hint := cmp.Or(suggest.Hint(name, all), "; there are "+check.Names(all))
			return nil, fmt.Errorf("--invariant: %q is no invariant%s", name, hint)
		}
		invariants = append(invariants, scenarios.Invariant(name))
	}
	return invariants, nil
}

// findingFlags say where the report of a search, or of its merged shards, goes.
type findingFlags struct {
	out       string
	asJSON    bool
	unreached bool
}

func (f *findingFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.out, "out", "findings",
		"write the findings into this `folder`; no file in it is overwritten")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the report as JSON")
	cmd.Flags().BoolVar(&f.unreached, "unreached", false, "also list the branches of the model that no run took")
}

// checkOut spares the user a long search that ends with nowhere to write.
func (f *findingFlags) checkOut() error {
	if info, err := os.Stat(f.out); f.out == "" || err == nil && !info.IsDir() {
		return fmt.Errorf("--out: %q is not a folder", f.out)
	}
	return nil
}

// finish saves and prints a report, even after an error: the text then holds the scenarios.
func (f *findingFlags) finish(cmd *cobra.Command, r *search.Report, err error) error {
	err = errors.Join(err, r.Save(f.out))
	out := cmd.OutOrStdout()
	if !f.asJSON {
		r.WriteText(out, term.PaletteFor(out))
		if f.unreached {
			r.WriteUnreached(out)
		}
	}
	switch {
	case r.Shard != nil: // on one line, which no prefix of a log can split
		err = errors.Join(err, json.NewEncoder(out).Encode(r))
	case f.asJSON:
		err = errors.Join(err, printJSON(cmd, r))
	}
	switch {
	case err != nil:
		return err
	case len(r.Found) > 0:
		return errUnexpected
	case r.Runs < r.Planned && r.Method == search.Exhaustive:
		return fmt.Errorf("the search was stopped after %d worlds, which are not all", r.Runs)
	case r.Runs < r.Planned: // which must not look like a pass
		return fmt.Errorf("the search was stopped after %d of %d runs", r.Runs, r.Planned)
	}
	return nil
}
