package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/files/safefile"
	"github.com/azscalesim/azscalesim/internal/report"
)

// plotFlags are --plot and --report.
type plotFlags struct{ plot, report string }

func (f *plotFlags) addPlots(cmd *cobra.Command, picture string) {
	fileFlag(cmd, &f.plot, "plot", "draw "+picture+" in `FILE`, a .svg or .png", "svg", "png")
	fileFlag(cmd, &f.report, "report", "write a report that works offline to `FILE`, a .html", "html", "htm")
}

// writePlots writes the files that were asked for; only then is the report built.
func (f *plotFlags) writePlots(
	cmd *cobra.Command, inputs []string, origin report.Origin, build func() *report.Report,
) error {
	if f.plot == "" && f.report == "" {
		return nil
	}
	r := build()
	if f.plot != "" {
		name := f.plot
		if name == stdoutName {
			name = "plot.svg"
		}
		picture, err := r.Figure.Encode(name)
		if err != nil {
			return err
		}
		if err := writeOutput(cmd, f.plot, inputs, safefile.Bytes(picture)); err != nil {
			return err
		}
	}
	if f.report == "" {
		return nil
	}
	return writeOutput(cmd, f.report, inputs, func(w io.Writer) error { return r.WriteHTML(w, origin) })
}
