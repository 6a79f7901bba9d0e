package vmss_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

// A testCase is something that no recording shows. What it wants is read from
// upstream's source.
type testCase struct {
	name   string
	config config
	run    func(*world) string
	// want maps releases, each perhaps with "+patch", to the outcome.
	want map[string]string
}

func allCases() []testCase { return slices.Concat(derivedCases, lockCases, patchCases, guardedCases) }

// each calls fn with a new world for each release of the case.
func (c testCase) each(t *testing.T, fn func(release string, w *world, want string)) {
	for releases, want := range c.want {
		for name := range strings.FieldsSeq(releases) {
			parts := strings.Split(name, "+")
			fn(name, newWorld(t, settings(t, parts[0], c.config, parts[1:]...)), want)
		}
	}
}

func TestCases(t *testing.T) {
	for _, c := range allCases() {
		t.Run(c.name, func(t *testing.T) {
			c.each(t, func(release string, w *world, want string) { assert.Equal(t, want, c.run(w), release) })
		})
	}
}

// startAfter starts the provider when so many lists of scale sets fail.
func startAfter(times, status int) func(*world) string {
	return func(w *world) string {
		w.fail(history.ListScaleSets, times, azureapi.Failure{Status: status})
		err := w.tryStart()
		lists := strings.Count(w.calls(), "listScaleSets")
		pauses := time.Duration(lists - 2)
		assert.GreaterOrEqual(w.t, w.engine.Now(), pauses*120*time.Second)
		assert.LessOrEqual(w.t, w.engine.Now(), pauses*132*time.Second)
		if err != nil {
			return fmt.Sprint("fails after ", lists, " lists")
		}
		return fmt.Sprint("starts after ", lists, " lists")
	}
}

func stateOfFailedVM(w *world) string {
	w.vms[0][0] = azureapi.VM{Provisioning: azureapi.Failed, Power: azureapi.Stopped}
	switch w.start().nodes()[0] {
	case cloudprovider.Instance{State: cloudprovider.Creating, Failed: true}:
		return "create error"
	case cloudprovider.Instance{State: cloudprovider.Running}:
		return "running"
	case cloudprovider.Instance{}:
		return "no state"
	}
	return "something else"
}

var derivedCases = []testCase{{
	name: "start meets a passing 500",
	run:  startAfter(3, 500),
	want: map[string]string{
		"1.28.6 1.29.4":               "fails after 2 lists",
		"1.28.7 1.29.5 1.30.0 1.36.1": "starts after 4 lists",
	},
}, {
	name: "start meets a lasting 503",
	run:  startAfter(99, 503),
	want: map[string]string{"1.30.3 1.36.1": "fails after 7 lists"},
}, {
	name: "start meets a broken connection",
	run:  startAfter(2, 0),
	want: map[string]string{"1.34.5": "starts after 3 lists", "1.35.0": "fails after 2 lists"},
}, {
	name: "start runs out of time",
	run: func(w *world) string {
		w.fail(history.ListScaleSets, 99, azureapi.Failure{Code: azureapi.CodeTimeout})
		return fmt.Sprint("starts: ", w.tryStart() == nil)
	},
	want: map[string]string{"1.34.5": "starts: false", "1.35.0 1.36.1": "starts: true"},
}, {
	name: "start meets a 429",
	run:  startAfter(2, 429),
	want: map[string]string{"1.34.5": "fails after 2 lists", "1.35.0": "starts after 3 lists"},
}, {
	name: "start finds no scale set",
	run: func(w *world) string {
		w.sets[0].Missing = true
		return fmt.Sprint(w.tryStart(), " at ", w.engine.Now())
	},
	want: map[string]string{"1.30.0 1.32.0": "the scale set is not listed at 0s", "1.32.1": "<nil> at 0s"},
}, {
	name: "a VM has failed",
	run:  stateOfFailedVM,
	want: map[string]string{
		"1.26.0 1.27.8 1.30.4 1.31.2 1.32.1": "running",
		"1.28.0 1.29.5 1.30.3 1.31.1":        "create error",
		"1.32.0":                             "no state",
	},
}, {
	name:   "a VM has failed, with fast delete",
	config: config{"enableFastDeleteOnFailedProvisioning": "true"},
	run:    stateOfFailedVM,
	want:   map[string]string{"1.27.8": "running", "1.30.4 1.32.0": "create error"},
}, {
	name: "the set leaves the list while its size is fresh",
	run: func(w *world) string {
		w.start().wait(30 * time.Second)
		w.must(w.remove(0))
		w.wait(30 * time.Second)
		w.sets[0].Missing = true
		return fmt.Sprint(w.do(w.refresh), ", owned: ", w.group().Owns(1))
	},
	want: map[string]string{
		"1.26.8":               "<nil>, owned: true",
		"1.27.1 1.31.1 1.32.0": "the scale set is not listed, owned: true",
		"1.31.2 1.32.1":        "<nil>, owned: false",
	},
}, {
	name: "the GET of a Spot set finds no resource group",
	run: func(w *world) string {
		w.spot().start().wait(time.Minute)
		w.fail(history.GetScaleSet, 1, azureapi.Failure{Status: 404, Code: "ResourceGroupNotFound"})
		return fmt.Sprint("Nodes fails: ", w.do(w.readNodes) != nil)
	},
	want: map[string]string{"1.34.5": "Nodes fails: false", "1.35.0": "Nodes fails: true"},
}, {
	name: "Azure lists a capacity of -1",
	run: func(w *world) string {
		w.start().wait(time.Minute)
		w.sets[0].Capacity = -1
		w.must(w.refresh)
		err := w.do(w.readSize)
		if w.crashed {
			assert.Equal(w.t, w.history.Size(0), w.history.Exits[0].Cause)
			return "panic"
		}
		return fmt.Sprint(err)
	},
	want: map[string]string{
		"1.28.6 1.30.3 1.31.1 1.32.0":               "<nil>",
		"1.30.4 1.31.2 1.32.1 1.33.4 1.34.3 1.35.1": "panic",
		"1.33.5 1.34.4 1.35.2 1.36.0":               "the size is not known",
	},
}, {
	name: "ForceDeleteNodes passes the minimum",
	run: func(w *world) string {
		w.resize(0, 2)
		w.start()
		err := w.do(func() error { return w.group().DeleteNodes(cloudprovider.Deletion{IDs: []int32{0}, Force: true}) })
		return fmt.Sprint(err, ", size ", w.curSize())
	},
	want: map[string]string{
		"1.28.6 1.31.4 1.32.2 1.33.0": "not implemented, size 2",
		"1.31.5 1.32.3 1.33.1":        "<nil>, size 1",
	},
}, {
	name:   "a scale-up hangs",
	config: config{"vmssCacheTTL": "3600"},
	run: func(w *world) string {
		w.start().must(w.increase(1))
		for w.calls(); len(w.log) == 0; w.must(w.refresh) {
			w.wait(time.Minute)
		}
		return w.log[0]
	},
	want: map[string]string{"1.28.6 1.29.4 1.30.2": "15m0s listScaleSets", "1.28.7 1.30.3": "30m0s listScaleSets"},
}, {
	name:   "Azure does not allow a forced delete",
	config: config{"enableForceDelete": "true"},
	run: func(w *world) string {
		w.start().fail(history.DeleteInstances, 1, azureapi.Failure{Status: 409, Code: azureapi.CodeNotAllowed})
		return fmt.Sprint("accepted: ", w.do(w.remove(0)) == nil)
	},
	want: map[string]string{"1.28.6 1.29.4": "accepted: false", "1.28.7 1.30.0": "accepted: true"},
}}
