//go:build kube

// This test needs kube-apiserver and etcd on the PATH:
//
//	go test -tags kube ./model/kube/apiserver

package apiserver_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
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

	"github.com/stretchr/testify/require"
)

func freePort(t *testing.T) int {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port
}

type bearer string

// unverified suits a server that has just signed its own certificate.
var unverified = &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r.Header.Set("Authorization", "Bearer "+string(token))
	return unverified.RoundTrip(r)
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
	block := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
	keyFile := write("key", pem.EncodeToMemory(block))
	etcd, port := fmt.Sprint("http://127.0.0.1:", freePort(t)), freePort(t)
	start("etcd", "--data-dir="+dir+"/etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		fmt.Sprint("--listen-peer-urls=http://127.0.0.1:", freePort(t)))
	start("kube-apiserver", "--etcd-servers="+etcd, "--cert-dir="+dir, fmt.Sprint("--secure-port=", port),
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--token-auth-file="+write("tokens", []byte(token+",test,1,system:masters")),
		"--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile,
		"--service-account-issuer=test", "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition")

	c := client{t, bearer(token), fmt.Sprint("https://127.0.0.1:", port)}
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
			status, _, raw = real.send("PATCH", fmt.Sprint(path, "/", item["metadata"]["name"], "/status"),
				string(body))
			require.Equal(t, http.StatusOK, status, raw)
		}
	}
	real.holdToProtocol()
}
