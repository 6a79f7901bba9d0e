// Package conform holds the models against recordings of the real autoscaler.
// Where the two differ, the model is wrong.
package conform

// Result is the outcome of replaying one recording.
type Result struct {
	Release, Name string
	// Exact says that the recording matched with no use of any tolerance.
	Exact bool
	// Difference is the first place where the model departs from the recording.
	// It is empty if the model conforms.
	Difference string
}

// Replay holds the model against the recording. An error means that the recording
// is malformed, and names the file and line.
func (r Recording) Replay() (Result, error) {
	if r.kind == loopKind {
		result, err := replayLoop(r.Data)
		if err != nil {
			return Result{}, r.locate(err)
		}
		return result, nil
	}
	p, err := ParseProvider(r.Data)
	if err != nil {
		return Result{}, r.locate(err)
	}
	return p.Replay(), nil
}
