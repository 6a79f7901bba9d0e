package apiserver_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// cluster has a full node, one with room for nothing more, and a pod that waits.
const cluster = `
duration: 1h
pools: [{name: a, max: 5, vms: 2, zones: [1, 2], taints: [team=a:PreferNoSchedule], labels: {team: a}}]
workloads:
  - {name: web, replicas: 3, cpu: 3, disruptionBudget: {minAvailable: 2}, onePerNode: true, pools: [a], localStorage: true}
  - {name: job, replicas: 2, cpu: 100m, spreadZones: true, tolerations: [team], nodeSelector: {team: a}}
  - {name: agent, kind: DaemonSet, cpu: 100m, namespace: kube-system}
`

const (
	nodes  = "/api/v1/nodes"
	pods   = "/api/v1/namespaces/default/pods"
	maps   = "/api/v1/namespaces/kube-system/configmaps"
	leases = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases"

	toBeDeleted = `{"key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule"}`
	poolTaint   = `{"key": "team", "value": "a", "effect": "PreferNoSchedule"}`
)

func eviction(pod, options string) string {
	return fmt.Sprintf(`{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": %q}%s}`, pod, options)
}

// exchanges follow each other on one server. real_test.go holds kube-apiserver to the same answers.
// The body LAST is that of the latest reply with an object, and FIRST that of the first.
var exchanges = []struct{ method, path, body, want string }{
	{"GET", nodes + "/a000000", "", "200 Node a000000 team"},
	{"GET", nodes, "", "200 NodeList a000000 a000001"},
	{"GET", nodes + "/nope", "", "404 NotFound"},
	{"GET", nodes + "?labelSelector=topology.kubernetes.io/zone!=x,team,!other", "", "200 NodeList a000000 a000001"},
	{"GET", nodes + "?labelSelector=kubernetes.io/hostname+in+(a000001,b)", "", "200 NodeList a000001"},
	{"GET", nodes + "?labelSelector=team+notin+(a)", "", "200 NodeList"},
	{"GET", nodes + "?labelSelector=team+in+a", "", "400 BadRequest"},
	{"GET", nodes + "?fieldSelector=metadata.name=a000001", "", "200 NodeList a000001"},
	{"GET", nodes + "?fieldSelector=spec.nope=1", "", "400 BadRequest"},
	{"GET", "/api/v1/pods?fieldSelector=spec.nodeName=,status.phase!=Failed", "", "200 PodList web-00001"},
	{"GET", "/api/v1/pods?fieldSelector=spec.nodeName=a000001", "", "200 PodList job-00002 web-00003 agent-00002"},
	{"GET", pods + "?labelSelector=app==job", "", "200 PodList job-00001 job-00002"},
	{"GET", pods + "/agent-00001", "", "404 NotFound"},
	{"GET", "/apis/apps/v1/replicasets", "", "200 ReplicaSetList job web"},
	{"GET", "/apis/apps/v1/daemonsets", "", "200 DaemonSetList agent"},
	{"GET", "/apis/policy/v1/poddisruptionbudgets", "", "200 PodDisruptionBudgetList web"},
	{"GET", "/api/v1/namespaces/default/nodes", "", "404 NotFound"},

	{"PATCH", nodes + "/a000000", `{"spec": {"taints": [` + poolTaint + "," + toBeDeleted + `]}}`,
		"200 Node a000000 team ToBeDeletedByClusterAutoscaler"},
	{"PUT", nodes + "/a000000", "LAST", "200 Node a000000 team ToBeDeletedByClusterAutoscaler"},
	{"PUT", nodes + "/a000000", "FIRST", "409 Conflict"},
	{"PUT", nodes + "/a000001", "LAST", "400 BadRequest"},
	{"PUT", nodes + "/a000000", "{", "400 BadRequest"},
	{"PATCH", nodes + "/a000000", `{"spec": {"providerID": "other"}}`, "422 Invalid"},
	{"PATCH", nodes + "/a000000", `{"spec": {"unschedulable": true, "taints": [` + poolTaint + `]}}`,
		"200 Node a000000 team cordoned"},
	{"PATCH", nodes + "/nope", `{}`, "404 NotFound"},

	{"POST", pods + "/web-00002/eviction", eviction("web-00002", ""), "429 TooManyRequests"},
	{"POST", pods + "/job-00001/eviction", eviction("job-00002", ""), "400 BadRequest"},
	{"POST", pods + "/job-00001/eviction", eviction("job-00001", `, "deleteOptions": {"preconditions": {"uid": "x"}}`),
		"409 Conflict"},
	{"POST", pods + "/job-00001/eviction", eviction("job-00001", ""), "201 Success"},
	{"GET", pods + "/job-00001", "", "404 NotFound"},
	{"POST", pods + "/job-00001/eviction", eviction("job-00001", ""), "404 NotFound"},
	{"POST", pods + "/web-00001/eviction", eviction("web-00001", ""), "201 Success"}, // no budget keeps a pending pod
	{"DELETE", pods + "/web-00002", "", "200 Pod web-00002"},

	{"POST", maps, `{"metadata": {"name": "status"}, "data": {"a": "1"}}`, "201 ConfigMap status map[a:1]"},
	{"POST", maps, `{"metadata": {"name": "status"}}`, "409 AlreadyExists"},
	{"POST", maps, `{"metadata": {}}`, "422 Invalid"},
	{"POST", maps, `{"metadata": {"name": "x", "namespace": "default"}}`, "400 BadRequest"},
	{"PATCH", maps + "/status", `{"data": {"a": null, "b": "2"}}`, "200 ConfigMap status map[b:2]"},
	{"PUT", maps + "/status", `{"metadata": {"name": "status"}, "data": {"c": "3"}}`, "200 ConfigMap status map[c:3]"},
	{"PUT", maps + "/nope", `{"metadata": {"name": "nope"}}`, "404 NotFound"},
	{"DELETE", maps + "/status", `{"preconditions": {"resourceVersion": "1"}}`, "409 Conflict"},
	{"DELETE", maps + "/status", "", "200 Success"},
	{"GET", maps + "/status", "", "404 NotFound"},

	{"POST", leases, `{"metadata": {"name": "ca"}, "spec": {"holderIdentity": "one"}}`, "201 Lease ca one"},
	{"PATCH", leases + "/ca", `{"spec": {"holderIdentity": "two"}}`, "200 Lease ca two"},
	{"PUT", leases + "/ca", `{"metadata": {"name": "ca", "resourceVersion": "1"}}`, "409 Conflict"},
	{"PUT", leases + "/ca", "LAST", "200 Lease ca two"},
}

// An object has what the tests look at, of any kind.
type object struct {
	Kind, Reason string
	Status       json.RawMessage
	Metadata     struct{ Name, ResourceVersion string }
	Items        []object
	Data         map[string]string
	Spec         struct {
		HolderIdentity string
		Unschedulable  bool
		Taints         []struct{ Key string }
	}
}

func (o object) String() string {
	words := []string{o.Kind, o.Metadata.Name, o.Spec.HolderIdentity}
	if o.Kind == "Status" {
		words = []string{o.Reason, strings.Trim(strings.Replace(string(o.Status), "Failure", "", 1), `"`)}
	}
	for _, item := range o.Items {
		words = append(words, item.Metadata.Name)
	}
	for _, taint := range o.Spec.Taints {
		words = append(words, taint.Key)
	}
	if o.Spec.Unschedulable {
		words = append(words, "cordoned")
	}
	if o.Data != nil {
		words = append(words, fmt.Sprint(o.Data))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// A client sends requests to a server of either kind.
type client struct {
	t         *testing.T
	transport http.RoundTripper
	url       string
}

func (c client) open(method, path, body string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	require.NoError(c.t, err)
	if req.Header.Set("Content-Type", "application/json"); method == http.MethodPatch {
		req.Header.Set("Content-Type", "application/merge-patch+json")
	}
	return c.transport.RoundTrip(req)
}

func (c client) send(method, path, body string) (status int, o object, raw string) {
	resp, err := c.open(method, path, body)
	require.NoError(c.t, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	require.NoError(c.t, err)
	require.NoError(c.t, json.Unmarshal(data, &o), "%s %s: %s", method, path, data)
	return resp.StatusCode, o, string(data)
}

// watch returns a function that waits for the next event, or tells how the stream ended.
func (c client) watch(path string) (next func() string) {
	resp, err := c.open("GET", path, "") //nolint:bodyclose // as the test ends
	require.NoError(c.t, err)
	c.t.Cleanup(func() { resp.Body.Close() })
	require.Equal(c.t, http.StatusOK, resp.StatusCode)
	events := json.NewDecoder(resp.Body)
	return func() string {
		var event struct {
			Type   string
			Object object
		}
		if err := events.Decode(&event); err != nil {
			return err.Error()
		}
		return event.Type + " " + event.Object.String()
	}
}

func (c client) holdToProtocol() {
	_, list, _ := c.send("GET", nodes, "")
	since := "?watch=true&resourceVersion=" + list.Metadata.ResourceVersion
	live := c.watch(nodes + since)

	bodies := map[string]string{}
	for _, e := range exchanges {
		body, kept := bodies[e.body]
		if !kept {
			body = e.body
		}
		status, o, raw := c.send(e.method, e.path, body)
		assert.Equal(c.t, e.want, fmt.Sprint(status, " ", o), "%s %s %s: %s", e.method, e.path, e.body, raw)
		if o.Metadata.Name == "" {
			continue
		}
		if bodies["LAST"] = raw; bodies["FIRST"] == "" {
			bodies["FIRST"] = raw
		}
	}

	// A write that changes nothing is no event, and a late watch misses none.
	for _, next := range []func() string{live, c.watch(nodes + since)} {
		assert.Equal(c.t, "MODIFIED Node a000000 team ToBeDeletedByClusterAutoscaler", next())
		assert.Equal(c.t, "MODIFIED Node a000000 team cordoned", next())
	}
	// An object that leaves a selection is deleted from it.
	c.send("POST", maps, `{"metadata": {"name": "m", "labels": {"k": "v"}}}`)
	next := c.watch(maps + "?watch=1&labelSelector=k=v&timeoutSeconds=2")
	assert.Equal(c.t, "ADDED ConfigMap m", next())
	c.send("PATCH", maps+"/m", `{"metadata": {"labels": null}}`)
	assert.Equal(c.t, "DELETED ConfigMap m", next())
	assert.Equal(c.t, "EOF", next())
}
