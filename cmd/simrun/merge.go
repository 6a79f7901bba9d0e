package main

import (
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/explore/search"
	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/internal/files/textfile"
)

// maxLogBytes bounds the logs of one merge, all together.
const maxLogBytes = 64 << 20

func newMergeCommand() *cobra.Command {
	var f findingFlags
	cmd := &cobra.Command{
		Use:   "merge LOG...",
		Short: "Join the shards of a search, from their logs",
		Long: `Read what each 'simrun search --shard i/n' printed, and give the report and the files
of the unsplit search. A LOG is a file, or - for standard input. It may hold several
shards, other text, and a prefix on each line. A missing or repeated shard is an error.`,
		Example: "  kubectl logs -l job-name=simrun-search --tail=-1 | simrun merge -",
		Args:    argCount(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.checkOut(); err != nil {
				return err
			}
			var shards []*search.Report
			room := maxLogBytes
			for _, arg := range args {
				name, log, err := readLog(cmd, arg, room)
				if err != nil {
					return err
				}
				room -= len(log)
				reports, err := search.ReadLog(name, log)
				if err != nil {
					return err
				}
				shards = append(shards, reports...)
			}
			report, err := search.Merge(shards)
			if err != nil {
				return err
			}
			return f.finish(cmd, report, nil)
		},
	}
	f.add(cmd)
	return cmd
}

// readLog reads a log of at most room bytes.
func readLog(cmd *cobra.Command, arg string, room int) (name string, log []byte, err error) {
	name, in := "standard input", cmd.InOrStdin()
	if arg != load.Stdin {
		f, err := os.Open(arg)
		if err != nil {
			return "", nil, err
		}
		defer f.Close()
		name, in = arg, f
	}
	log, err = io.ReadAll(io.LimitReader(textfile.AsUTF8(in), int64(room)+1))
	if len(log) > room {
		const advice = `keep only the shards' reports, as with grep '"shard"'`
		err = fmt.Errorf("%s: the logs together are past the limit of %d MiB; %s", name, maxLogBytes>>20, advice)
	}
	return name, log, err
}
