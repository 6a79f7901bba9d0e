package main

import (
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/explore/search"
	"github.com/azscalesim/azscalesim/internal/files/textfile"
)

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
			for _, arg := range args {
				reports, err := readShards(cmd, arg)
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

func readShards(cmd *cobra.Command, name string) ([]*search.Report, error) {
	in := cmd.InOrStdin()
	if name == "-" {
		name = "standard input"
	} else {
		f, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		in = f
	}
	log, err := io.ReadAll(textfile.AsUTF8(in))
	if err != nil {
		return nil, err
	}
	return search.ReadLog(name, log)
}
