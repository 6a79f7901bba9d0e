package vmss_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

const second = time.Second

// slow starts the provider, and then makes each call take ten seconds.
func (w *world) slow() *world {
	w.start().callTime = 10 * second
	return w
}

// returns runs for ten minutes, and tells when the request came back.
func (w *world) returns(r *request) string {
	w.wait(10 * time.Minute)
	if !r.done {
		return "never returns"
	}
	return fmt.Sprint("returns at ", r.at)
}

const everyFamily = "1.26.0 1.28.6 1.30.3 1.31.5 1.34.5 1.35.0 1.36.1"

var lockCases = []testCase{{
	name: "a read of the size waits for a PUT",
	run: func(w *world) string {
		w.slow().spawn(0, w.increase(2))
		return w.returns(w.spawn(second, w.readSize))
	},
	want: map[string]string{everyFamily: "returns at 10s"},
}, {
	name: "a read of the size does not wait for a delete",
	run: func(w *world) string {
		w.slow().spawn(0, w.remove(0))
		return w.returns(w.spawn(second, w.readSize))
	},
	want: map[string]string{everyFamily: "returns at 1s"},
}, {
	name: "Nodes waits for a delete",
	run: func(w *world) string {
		w.slow().spawn(0, w.remove(0))
		return w.returns(w.spawn(second, w.readNodes))
	},
	want: map[string]string{everyFamily: "returns at 10s"},
}, {
	name: "a read of a fresh size meets a list of scale sets",
	run: func(w *world) string {
		w.slow().spawn(30*second, w.increase(1))
		w.spawn(60*second, w.refresh)
		return w.returns(w.spawn(61*second, w.readSize))
	},
	want: map[string]string{"1.28.6 1.30.2": "returns at 1m1s", "1.28.7 1.36.1": "returns at 1m10s"},
}, {
	name: "a read of a stale size waits for a list of scale sets, and uses it",
	run: func(w *world) string {
		w.slow().resize(0, 8)
		w.spawn(60*second, w.refresh)
		return fmt.Sprint(w.returns(w.spawn(61*second, w.readSize)), ", size ", w.curSize())
	},
	want: map[string]string{everyFamily: "returns at 1m10s, size 8"},
}, {
	name: "two reads of a Spot size share one GET",
	run: func(w *world) string {
		w.spot().slow().spawn(60*second, w.readSize)
		return w.returns(w.spawn(61*second, w.readSize)) + ": " + w.calls()
	},
	want: map[string]string{"1.31.5 1.36.1": "returns at 1m10s: 1m0s getScaleSet"},
}, {
	name: "the GET of a Spot set ends during a list of scale sets",
	run: func(w *world) string {
		w.spot().slow().spawn(65*second, w.refresh)
		return w.returns(w.spawn(60*second, w.readSize))
	},
	want: map[string]string{"1.35.0": "returns at 1m10s", "1.35.1": "returns at 1m15s"},
}, {
	name: "deletes take turns, but all have checked the minimum before the first subtracts",
	run: func(w *world) string {
		w.slow()
		for id := range int32(4) {
			w.spawn(0, w.remove(id))
		}
		w.wait(time.Minute)
		return fmt.Sprint(w.calls(), ", size ", w.curSize())
	},
	want: map[string]string{
		everyFamily: "0s deleteInstances, 10s deleteInstances, 20s deleteInstances, 30s deleteInstances, size 1",
	},
}, {
	name: "a delete is accepted during a PUT",
	run: func(w *world) string {
		w.slow().spawn(0, w.remove(0))
		w.spawn(second, w.increase(2))
		w.wait(time.Minute)
		return fmt.Sprint("sent ", w.sets[0].Capacity, ", size ", w.curSize())
	},
	want: map[string]string{everyFamily: "sent 7, size 6"},
}, {
	name: "a delete's turn comes during a list of scale sets",
	run: func(w *world) string {
		w.slow().spawn(55*second, w.remove(0))
		w.spawn(56*second, w.remove(1))
		w.spawn(60*second, w.refresh)
		w.wait(2 * time.Minute)
		return w.log[2]
	},
	want: map[string]string{"1.28.6 1.30.2": "1m5s deleteInstances", "1.28.7 1.36.1": "1m10s deleteInstances"},
}, {
	name: "a delete waits for a list of scale sets to learn whose VM it is",
	run: func(w *world) string {
		w.slow().spawn(30*second, w.increase(1))
		w.spawn(60*second, w.refresh)
		w.spawn(61*second, w.remove(0))
		w.wait(2 * time.Minute)
		return w.calls()
	},
	want: map[string]string{"1.28.6": "30s setCapacity, 1m0s listScaleSets, 1m10s listVMs, 1m20s deleteInstances"},
}, {
	name: "a delete is accepted during a list of scale sets",
	run: func(w *world) string {
		w.slow().spawn(60*second, w.refresh)
		return w.returns(w.spawn(55*second, w.remove(0)))
	},
	want: map[string]string{"1.35.2": "returns at 1m5s", "1.36.0": "returns at 1m10s"},
}, {
	name: "a scale-up ends during a list of VMs, which is then stale",
	run: func(w *world) string {
		w.slow().spawn(0, w.increase(1))
		w.spawn(20*second, w.readNodes)
		w.spawn(40*second, w.readNodes)
		w.wait(25 * second)
		w.finish(0, nil)
		w.wait(time.Minute)
		return w.calls()
	},
	want: map[string]string{everyFamily: "0s setCapacity, 20s listVMs, 40s listVMs"},
}, {
	name: "a scale-up fails during the next PUT, whose size is then stale",
	run: func(w *world) string {
		w.spot().slow().spawn(0, w.increase(1))
		w.spawn(20*second, w.increase(1))
		w.spawn(40*second, w.readSize)
		w.wait(25 * second)
		w.finish(0, errConflict)
		w.wait(time.Minute)
		return w.calls()
	},
	want: map[string]string{"1.31.5 1.36.1": "0s setCapacity, 20s setCapacity, 40s getScaleSet"},
}, {
	name: "a reload cannot end during another's list of scale sets",
	run: func(w *world) string {
		w.slow().spawn(315*second, w.refresh)
		return w.returns(w.spawn(300*second, w.refresh))
	},
	want: map[string]string{everyFamily: "returns at 5m25s"},
}, {
	name: "the life of a VM list counts from before its call",
	run: func(w *world) string {
		w.slow().spawn(300*second, w.readNodes)
		w.spawn(599*second, w.readNodes)
		w.spawn(600*second, w.readNodes)
		w.wait(time.Hour)
		return w.calls()
	},
	want: map[string]string{everyFamily: "5m0s listVMs, 10m0s listVMs"},
}, {
	name: "a reload ends after a delete that only a second reload has seen",
	run: func(w *world) string {
		w.addPool(3)
		w.slow().sets[1].Capacity = 4 // so that each reload lists its VMs
		w.spawn(60*second, w.refresh) // it is done with pool 0 at 70 s, and lists pool 1 until 80 s
		w.wait(71 * second)
		w.callTime = 0
		w.must(func() error {
			return w.group().DeleteNodes(cloudprovider.Deletion{IDs: []int32{0}, Unregistered: true})
		})
		w.callTime = 5 * second
		w.spawn(71*second, w.refresh) // it is done with pool 0 at 76 s, and lists pool 1 from 80 to 85 s
		var gone []bool
		for _, at := range []time.Duration{79 * second, 80 * second, 85 * second} {
			w.engine.RunUntil(at)
			gone = append(gone, w.group().HasInstance(0) == cloudprovider.Gone)
		}
		return fmt.Sprint("gone: ", gone)
	},
	want: map[string]string{"1.36.1": "gone: [true false true]"},
}, {
	name: "a refused PUT is not taken back from a newer list",
	run: func(w *world) string {
		w.slow().fail(history.SetCapacity, 1, azureapi.Failure{Status: 409})
		w.spawn(59*second, w.increase(1))
		w.wait(60 * second)
		w.callTime = second
		w.resize(0, 9)
		w.must(w.refresh)
		return fmt.Sprint("size ", w.curSize())
	},
	want: map[string]string{"1.28.6 1.36.1": "size 9"},
}}

func TestRestartWhileEveryLockIsHeld(t *testing.T) {
	w := newWorld(t, settings(t, "1.36.1", nil)).slow()
	requests := []*request{
		w.spawn(58*second, w.remove(0)), w.spawn(58*second, w.remove(1)),
		w.spawn(59*second, w.increase(1)), w.spawn(60*second, w.refresh), w.spawn(61*second, w.readNodes),
	}
	w.wait(62 * second)
	require.Equal(t, "58s deleteInstances, 59s setCapacity, 1m0s listScaleSets", w.calls())

	w.start().must(w.increase(3))
	w.wait(time.Minute)
	for _, r := range requests {
		assert.False(t, r.done)
	}
	assert.Equal(t, "1m32s setCapacity", w.calls())
	assert.Equal(t, 8, w.curSize())
}
