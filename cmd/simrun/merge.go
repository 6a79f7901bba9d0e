package main

import (
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/azscalesim/azscalesim/internal/search"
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
	var log []byte
	var err error
	if name == "-" {
		name = "standard input"
		log, err = io.ReadAll(cmd.InOrStdin())
	} else {
		log, err = os.ReadFile(name)
	}
	if err == nil { // Windows PowerShell saves what kubectl prints as UTF-16
		log, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), log)
	}
	if err != nil {
		return nil, err
	}
	return search.ReadLog(name, log)
}
