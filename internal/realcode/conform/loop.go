package conform

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/realcode/recording"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/observed"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// replayLoop replays the world of a loop recording, and holds the run against it.
func replayLoop(data []byte) (Result, error) { return replayLoopWith(data, nil) }

func replayLoopWith(data []byte, edit func(*release.Settings)) (Result, error) {
	r, err := recording.Decode(data)
	if err != nil {
		return Result{}, err
	}
	var scanInterval time.Duration
	got, err := observe(r, func(s *release.Settings) {
		scanInterval = s.Flags.ScanInterval
		if edit != nil {
			edit(s)
		}
	})
	if err != nil {
		return Result{}, err
	}
	c := loopComparison{want: r, scenario: r.Scenario(), got: &got, slack: int(2 * scanInterval / time.Second)}
	return Result{Release: r.Release, Name: r.Name, Difference: c.firstDifference(), Exact: c.exact()}, nil
}

// observe runs as far as a recording does: to the end, or to the first crash,
// whose second has no sample.
func observe(r *recording.Loop, edit func(*release.Settings)) (observed.Run, error) {
	w, err := replay.Build(r.Scenario(), replay.Options{Edit: edit})
	if err != nil {
		return observed.Run{}, err
	}
	crashed := func(e history.Exit) bool { return e.Reason == history.Panicked && !r.AsWritten }
	for w.Engine.Next() <= w.End() && !slices.ContainsFunc(w.History.Exits, crashed) {
		w.Engine.RunUntil(tick.End(w.Engine.Next()))
	}
	got := observed.Of(w.Finish())
	if got.PanicAt != nil && !r.AsWritten {
		got.Samples = slices.DeleteFunc(got.Samples, func(s observed.Sample) bool { return s.At >= *got.PanicAt })
		got.Pending = slices.DeleteFunc(got.Pending, func(p observed.Pending) bool { return p.At >= *got.PanicAt })
	}
	return got, nil
}
