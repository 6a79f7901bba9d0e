package check_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
)

func TestAStoryNamesWhatReallyStoodInTheWay(t *testing.T) {
	const growing = `{duration: 1h, pools: [{min: 0, max: 30, vms: 5}], workloads: [{replicas: 5, cpu: 3}], events: [{at: 3m3s, do: scale, replicas: 10}]}`
	for _, c := range []struct {
		sets []string
		want string
	}{
		{[]string{"faults=[{api: listScaleSets, effect: reject, from: 1m}]", "duration=20m"}, `1m\S*–15m\S*: \d\d listScaleSets calls failed`},
		{[]string{"faults=[{api: listScaleSets, effect: wrong, capacity: 2, from: 4m}]", "duration=5m"}, `listScaleSets gives a capacity of 2`},
		{[]string{"faults=[{api: setCapacity, effect: slow, after: 3m, probability: 0.995}]"}, `setCapacity takes 3m, 99\.5% of the time`},
		{[]string{"azure.callTime=4m"}, `listScaleSets calls timed out\.`},
		{[]string{"azure.quotaCores=20"}, `OperationNotAllowed: over the core quota`},
		{[]string{"azure.quotaCores=24"}, `OperationNotAllowed: the core quota had room for only some`},
		{[]string{"azure.throttling={puts: {size: 1, every: 30m}}", "autoscaler.flags.max-nodes-per-scaleup=1"}, `OperationNotAllowed: throttled`},
		{[]string{"faults=[{api: kubernetes, effect: refuse, from: 1m, until: 65s}]"}, `1m–1m5s: The autoscaler was cut off from the API server`},
		{[]string{"pools.pool.vms=0", "workloads.app.cpu=4"}, `less 100m for kube-proxy`},
	} {
		h, verdict := judge(t, world(t, growing, c.sets...))
		steps := check.Course(h)
		if len(verdict.Violations) > 0 {
			steps = check.Stories(h, verdict.Violations)[0].Steps
		}
		assert.Regexp(t, c.want, told(steps), c.sets)
	}
}
