// Package informers stands for an autoscaler of an older release, which brings its own client-go.
package informers

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

// A burst of pods and two nodes come while the link is down.
const outage = `
duration: 10m
pools: [{name: a, max: 5, vms: 1}]
workloads: [{name: web, replicas: 1, cpu: 3}]
events: [{at: 70s, do: scale, replicas: 300}, {at: 70s, do: setCapacity, capacity: 3}]
faults: [{api: kubernetes, effect: %s, from: 1m, until: 6m}]
`

// coreClient spares the build all of the clientset's other groups.
func coreClient(p simtest.Process) (*rest.RESTClient, error) {
	scheme := runtime.NewScheme()
	if err := v1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	return rest.RESTClientFor(&rest.Config{
		Host: p.KubernetesURL, Transport: p.Kubernetes, APIPath: "/api", QPS: -1,
		ContentConfig: rest.ContentConfig{
			GroupVersion: &v1.SchemeGroupVersion, NegotiatedSerializer: serializer.NewCodecFactory(scheme).WithoutConversion(),
		},
	})
}

// counting is an autoscaler that only reports its nodes, pods and pending pods: before, in and after the outage.
func counting(resync time.Duration, seen *[]string) func(context.Context, simtest.Process) error {
	return func(ctx context.Context, p simtest.Process) error {
		client, err := coreClient(p)
		if err != nil {
			return err
		}
		inform := func(resource string, kind runtime.Object, selector fields.Selector) cache.Store {
			source := cache.NewListWatchFromClient(client, resource, metav1.NamespaceAll, selector)
			informer := cache.NewSharedInformer(source, kind, resync)
			go informer.Run(ctx.Done())
			return informer.GetStore()
		}
		nodes, pods := inform("nodes", &v1.Node{}, fields.Everything()), inform("pods", &v1.Pod{}, fields.Everything())
		pending := inform("pods", &v1.Pod{}, fields.OneTermEqualSelector("spec.nodeName", ""))
		p.Started(nil, nil)
		for _, pause := range []time.Duration{30 * time.Second, 5 * time.Minute, 4 * time.Minute} {
			time.Sleep(pause)
			*seen = append(*seen, fmt.Sprint(len(nodes.List()), len(pods.List()), len(pending.List())))
		}
		<-ctx.Done()
		return nil
	}
}

func outageBy(t *testing.T, effect string) *scenarios.Scenario {
	s, err := scenarios.Parse("", fmt.Appendf(nil, outage, effect))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestInformersCatchUpAfterAnOutage(t *testing.T) {
	for _, effect := range []string{"reset", "refuse", "drop"} {
		var seen []string
		simtest.Run(t, outageBy(t, effect), simtest.WithAutoscaler(t, counting(24*time.Hour, &seen)))
		if want := []string{"1 1 0", "1 1 0", "3 300 297"}; !slices.Equal(seen, want) {
			t.Errorf("%s: the informers had %q, not %q", effect, seen, want)
		}
	}
}

// failure turns the end of a test into a panic with its message.
type failure struct{ *testing.T }

func (failure) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func TestAnInformerThatStopsTheClockIsNamed(t *testing.T) {
	defer func() {
		if said := fmt.Sprint(recover()); !strings.Contains(said, "an informer has no resync period") {
			t.Errorf("the run said: %s", said)
		}
	}()
	simtest.Run(failure{t}, outageBy(t, "reset"), simtest.WithAutoscaler(t, counting(0, new([]string))))
}
