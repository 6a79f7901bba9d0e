//go:build kube

// These tests need client-go, and kube-apiserver and etcd on the PATH:
//
//	go test -tags kube ./model/kube/apiserver

package apiserver_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

func freePort(t *testing.T) int {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port
}

// startReal starts an API server on loopback, with no controllers.
func startReal(t *testing.T) client {
	dir, token := t.TempDir(), rand.Text()
	write := func(name string, data []byte) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		return filepath.Join(dir, name)
	}
	start := func(name string, args ...string) {
		cmd := exec.CommandContext(t.Context(), name, args...)
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() }) // it has been killed
	}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keyFile := write("key", pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	etcd, port := fmt.Sprint("http://127.0.0.1:", freePort(t)), freePort(t)
	start("etcd", "--data-dir="+dir+"/etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		fmt.Sprint("--listen-peer-urls=http://127.0.0.1:", freePort(t)))
	start("kube-apiserver", "--etcd-servers="+etcd, "--cert-dir="+dir, fmt.Sprint("--secure-port=", port),
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--token-auth-file="+write("tokens", []byte(token+",test,1,system:masters")),
		"--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile,
		"--service-account-issuer=test", "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition")

	config := &rest.Config{Host: fmt.Sprint("https://127.0.0.1:", port), BearerToken: token}
	config.Insecure = true // it has signed its own certificate
	transport, err := rest.TransportFor(config)
	require.NoError(t, err)
	c := client{t, transport, config.Host}
	require.Eventually(t, func() bool {
		resp, err := c.open("GET", "/api/v1/namespaces/default", "")
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	}, 3*time.Minute, 200*time.Millisecond)
	return c
}

// The real server is given our objects, so it validates them too.
func TestKubeAPIServerAnswersAsOursDoes(t *testing.T) {
	ours, _ := serve(t, cluster)
	real := startReal(t)
	for _, kind := range [][2]string{
		{"/api/v1", "nodes"}, {"/api/v1", "pods"}, {"/apis/apps/v1", "replicasets"}, {"/apis/apps/v1", "daemonsets"},
		{"/apis/policy/v1", "poddisruptionbudgets"},
	} {
		var list struct{ Items []map[string]map[string]any }
		_, _, raw := ours.send("GET", kind[0]+"/"+kind[1], "")
		_ = json.Unmarshal([]byte(raw), &list) // this leaves out kind and apiVersion, which the path gives
		require.NotEmpty(t, list.Items)
		for _, item := range list.Items {
			delete(item, "kind")
			delete(item, "apiVersion")
			delete(item["metadata"], "resourceVersion")
			path := kind[0] + "/" + kind[1]
			if namespace := item["metadata"]["namespace"]; namespace != nil {
				path = fmt.Sprint(kind[0], "/namespaces/", namespace, "/", kind[1])
			}
			body, _ := json.Marshal(item)
			status, _, raw := real.send("POST", path+"?fieldValidation=Strict", string(body))
			require.Equal(t, http.StatusCreated, status, raw)
			body, _ = json.Marshal(map[string]any{"status": item["status"]})
			status, _, raw = real.send("PATCH", fmt.Sprint(path, "/", item["metadata"]["name"], "/status"), string(body))
			require.Equal(t, http.StatusOK, status, raw)
		}
	}
	real.holdToProtocol()
}

func TestInformersCatchUpAfterAnOutage(t *testing.T) {
	c, _ := serve(t, `
duration: 1m
azure: {createTime: 1s}
kubernetes: {registerTime: 0s}
pools: [{name: a, max: 5, vms: 1}]
workloads: [{name: web, replicas: 1, cpu: 3}]
events: [{at: 2s, do: scale, replicas: 300}, {at: 2s, do: setCapacity, capacity: 3}]
faults: [{api: kubernetes, effect: reset, from: 1s, until: 4s}]
`)
	kube, err := kubernetes.NewForConfig(&rest.Config{Host: c.url, Transport: c.transport})
	require.NoError(t, err)
	factory := informers.NewSharedInformerFactory(kube, 0)
	nodes, pods := factory.Core().V1().Nodes().Lister(), factory.Core().V1().Pods().Lister()
	sets := factory.Apps().V1().ReplicaSets().Lister()
	factory.Storage().V1().CSINodes().Informer()
	factory.Start(t.Context().Done())
	for kind, synced := range factory.WaitForCacheSync(t.Context().Done()) {
		require.True(t, synced, kind)
	}
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		seenNodes, _ := nodes.List(labels.Everything())
		seenPods, _ := pods.List(labels.Everything())
		bound := 0
		for _, pod := range seenPods {
			if pod.Spec.NodeName != "" {
				bound++
			}
		}
		set, err := sets.ReplicaSets("default").Get("web")
		require.NoError(t, err)
		assert.Equal(t, []int{3, 3, 300, 300}, []int{len(seenNodes), bound, len(seenPods), int(*set.Spec.Replicas)})
	}, time.Minute, 100*time.Millisecond)
}
