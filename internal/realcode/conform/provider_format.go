package conform

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/suggest"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// Provider is a recording of the Azure provider alone: one scale set, one
// process, and Azure's replies.
type Provider struct {
	Release string `json:"release"`
	Name    string `json:"name"`
	// Settings are the recorded release with the recorded config.
	Settings *release.Settings `json:"-"`

	Pool struct {
		Min  int  `json:"min"`
		Max  int  `json:"max"`
		Spot bool `json:"spot"`
	} `json:"pool"`
	Config map[string]json.RawMessage `json:"config"`
	Steps  []providerStep             `json:"steps"`
}

// providerStep is one request to the provider, and all that came of it.
type providerStep struct {
	At           int64            `json:"at"` // milliseconds
	Do           string           `json:"do"`
	IDs          []int32          `json:"ids"`
	Unregistered bool             `json:"unregistered"`
	Delta        int              `json:"delta"`
	Operation    int              `json:"operation"`
	Failure      *recordedFailure `json:"failure"`
	ETag         string           `json:"etag"`

	Calls []providerCall `json:"calls"`
	answer
	CurSize *int `json:"curSize"`
}

// answer is what a step returned.
type answer struct {
	Error     string             `json:"error"`
	Size      int                `json:"size"`
	Found     bool               `json:"found"`
	Instances []recordedInstance `json:"instances"`
}

type recordedInstance struct {
	ID        int32  `json:"id"`
	State     string `json:"state"`
	ErrorCode string `json:"errorCode"`
}

type providerCall struct {
	request
	Reply reply `json:"reply"`
}

type request struct {
	API      string  `json:"api"`
	Capacity int     `json:"capacity"`
	IfMatch  string  `json:"ifMatch"`
	IDs      []int32 `json:"ids"`
	Force    bool    `json:"force"`
}

type reply struct {
	Capacity  int              `json:"capacity"`
	ETag      string           `json:"etag"`
	Missing   bool             `json:"missing"`
	VMs       []recordedVM     `json:"vms"`
	Operation int              `json:"operation"`
	Failure   *recordedFailure `json:"failure"`
}

type recordedVM struct {
	ID           int32  `json:"id"`
	Provisioning string `json:"provisioning"`
	Power        string `json:"power"`
}

type recordedFailure struct {
	Status     int    `json:"status"`
	Code       string `json:"code"`
	Message    string `json:"message"`
	RetryAfter int32  `json:"retryAfter"` // seconds
}

// The steps that ask nothing of the provider, and the one that builds it.
const (
	doStart         = "Start"
	doOperationDone = "OperationDone"
	doWait          = "Wait"
)

// latestStep keeps every instant far from overflow.
const latestStep = 10 * 365 * 24 * time.Hour

// A stepError is a mistake in one step of a provider recording.
type stepError struct {
	index int
	err   error
}

func (e *stepError) Error() string { return fmt.Sprintf("step %d: %v", e.index+1, e.err) }

// ParseProvider reads a provider recording.
func ParseProvider(data []byte) (*Provider, error) {
	var p Provider
	if err := json.Unmarshal(data, &p); err != nil {
		return nil, err
	}
	switch {
	case p.Release == "":
		return nil, errors.New("the recording names no release")
	case p.Pool.Min < 0 || p.Pool.Min > p.Pool.Max:
		return nil, fmt.Errorf("the pool has a min of %d and a max of %d", p.Pool.Min, p.Pool.Max)
	case len(p.Steps) == 0:
		return nil, errors.New("the recording has no steps")
	}
	config := make(map[string]string, len(p.Config))
	for key, value := range p.Config {
		config[key] = strings.Trim(string(value), `"`)
	}
	var err error
	if p.Settings, err = release.Resolve(p.Release, nil, config, nil); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(release.For(release.VMSS), func(r *release.Release) bool { return r.Name == p.Settings.Release }) {
		return nil, fmt.Errorf("the scale-set provider of %s is not modelled", p.Settings.Release)
	}
	var previous int64
	for i := range p.Steps {
		if err := p.Steps[i].check(i == 0, previous); err != nil {
			return nil, &stepError{i, err}
		}
		previous = p.Steps[i].At
	}
	return &p, nil
}

func (s *providerStep) check(first bool, previous int64) error {
	switch {
	case asks[s.Do] == nil && s.Do != doOperationDone && s.Do != doWait:
		known := append(slices.Sorted(maps.Keys(asks)), doOperationDone, doWait)
		return fmt.Errorf(`unknown "do" %.40q%s`, s.Do, suggest.Hint(s.Do, known))
	case first != (s.Do == doStart):
		return errors.New("the first step, and no other, must be Start")
	case s.At < previous:
		return fmt.Errorf(`"at" goes back from %d to %d`, previous, s.At)
	case s.At > latestStep.Milliseconds():
		return fmt.Errorf(`"at" is %d milliseconds, which is over ten years`, s.At)
	case s.Do == "HasInstance" && len(s.IDs) != 1:
		return fmt.Errorf("HasInstance takes one id, not %d", len(s.IDs))
	}
	for _, c := range s.Calls {
		if !slices.Contains(scriptAPIs, c.API) {
			return fmt.Errorf(`unknown "api" %.40q%s`, c.API, suggest.Hint(c.API, scriptAPIs))
		}
	}
	return nil
}
