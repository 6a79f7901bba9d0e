package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/scenarios"
)

// served is simrun serve, and a client that knows only the files that it wrote.
type served struct {
	t          *testing.T
	client     *http.Client
	url, token string
	// kubeToken is that of the kubeconfig.
	kubeToken string
	// interrupt is Ctrl-C.
	interrupt func() (stdout, stderr string, status int)
}

func startServing(t *testing.T, dir string, args ...string) *served {
	ctx, cancel := context.WithCancel(t.Context())
	pipe, stdout := io.Pipe()
	var stderr bytes.Buffer
	status := make(chan int, 1)
	go func() {
		status <- run(ctx, append([]string{"serve", "--out", dir}, args...), nil, stdout, &stderr)
		stdout.Close()
	}()
	lines := bufio.NewReader(pipe)
	first, err := lines.ReadString('\n')
	if err != nil {
		t.Fatalf("serve ended with %d: %s", <-status, &stderr)
	}
	s := &served{t: t, interrupt: func() (string, string, int) {
		cancel()
		rest, _ := io.ReadAll(lines)
		code := <-status
		return string(rest), stderr.String(), code
	}}

	var config struct{ TenantID, AADClientSecret string }
	var environment struct{ ResourceManagerEndpoint, ActiveDirectoryEndpoint string }
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		return data
	}
	require.NoError(t, json.Unmarshal(read("azure.json"), &config))
	require.NoError(t, json.Unmarshal(read("environment.json"), &environment))
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(read("ca.pem")))
	s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	s.url = strings.TrimSuffix(environment.ResourceManagerEndpoint, "/")
	require.Equal(t, "Azure is at "+s.url+"\n", first)

	resp, err := s.client.PostForm(environment.ActiveDirectoryEndpoint+config.TenantID+"/oauth2/token",
		url.Values{"grant_type": {"client_credentials"}, "client_secret": {config.AADClientSecret}})
	require.NoError(t, err)
	defer resp.Body.Close()
	var grant map[string]string
	require.NoError(t, json.NewDecoder(resp.Body).Decode(&grant))
	s.token = grant["access_token"]

	var kubeconfig struct {
		Clusters []struct{ Cluster map[string]string }
		Users    []struct{ User struct{ Token string } }
	}
	require.NoError(t, yaml.Unmarshal(read("kubeconfig"), &kubeconfig))
	require.Equal(t, s.url, kubeconfig.Clusters[0].Cluster["server"])
	s.kubeToken = kubeconfig.Users[0].User.Token
	return s
}

func (s *served) call(method, path, body string) int {
	return s.send(s.token, method, azureapi.ScaleSets+path+"?api-version=1", body)
}

func (s *served) send(token, method, path, body string) int {
	req, _ := http.NewRequest(method, s.url+path, strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := s.client.Do(req)
	if !assert.NoError(s.t, err) {
		return 0
	}
	defer resp.Body.Close()
	_, _ = io.Copy(io.Discard, resp.Body)
	return resp.StatusCode
}

func TestServeJudgesTheWrites(t *testing.T) {
	s := startServing(t, t.TempDir(), "size-drift")
	assert.Equal(t, http.StatusOK, s.call("PUT", "/workers", `{"sku":{"capacity":53}}`))
	stdout, stderr, status := s.interrupt()
	assert.Equal(t, exitUnexpected, status)
	assert.Contains(t, stdout, "--nodes=1:120:workers")
	assert.Regexp(t, `scale-up-never-shrinks BROKEN at \w+ in workers: a scale-up sent 53 while Azure had 87`, stdout)
	assert.Contains(t, stdout, "capacity-within-bounds is undecided, with 1 write still removing VMs")
	assert.Contains(t, stdout, "Faults that never fired: ")
	assert.Contains(t, stderr, "setCapacity workers 53: 200 operation 1\n")
	assert.NotContains(t, stdout+stderr, s.token)
}

func TestServeJudgesTheClusterOfAClientThatUsesIt(t *testing.T) {
	s := startServing(t, t.TempDir(), "size-drift")
	assert.Equal(t, http.StatusUnauthorized, s.send(s.token, "GET", "/api/v1/nodes", ""), "Azure's token")
	assert.Equal(t, http.StatusUnauthorized, s.send(s.kubeToken, "GET", azureapi.ScaleSets+"?api-version=1", ""))
	assert.Equal(t, http.StatusOK, s.send(s.kubeToken, "GET", "/api/v1/nodes/workers000000", ""))
	assert.Equal(t, http.StatusOK, s.call("PUT", "/workers", `{"sku":{"capacity":53}}`))
	stdout, stderr, status := s.interrupt()
	assert.Equal(t, exitUnexpected, status)
	assert.Contains(t, stdout, "no-undrained-loss is undecided")
	assert.NotContains(t, stdout+stderr, s.kubeToken)
}

func TestServesVerdictOnAWholeRun(t *testing.T) {
	s, err := scenarios.Builtin("size-drift")
	require.NoError(t, err)
	h, err := replay.Run(s, replay.Options{})
	require.NoError(t, err)
	var out strings.Builder
	assert.ErrorIs(t, printVerdict(&out, s, h, true), errUnexpected)
	assert.Contains(t, out.String(), "no-undrained-loss BROKEN")
	assert.Contains(t, out.String(), "capacity-within-bounds held")
	assert.Regexp(t, `Harm: .*33 busy VMs`, out.String())
}

func TestServeHasTheClientFollowEditedBounds(t *testing.T) {
	s := startServing(t, t.TempDir(), "size-drift", "--set", "events=[{at: 1m, do: setBounds, min: 2, max: 100}]")
	stdout, _, _ := s.interrupt()
	assert.Contains(t, stdout, "--node-group-auto-discovery=")
	assert.NotContains(t, stdout, "--nodes")
}

func TestServeTakesManyClientsAtOnce(t *testing.T) {
	s := startServing(t, t.TempDir(), "size-drift", "--set", "azure.callTime=2ms", "--set", "azure.pageSize=5")
	var clients sync.WaitGroup
	for i := range 20 {
		clients.Go(func() {
			assert.Equal(t, http.StatusAccepted,
				s.call("POST", "/workers/delete", fmt.Sprintf(`{"instanceIds":["%d"]}`, i)))
			assert.Equal(t, http.StatusOK, s.call("GET", "/workers/virtualMachines", ""))
		})
	}
	clients.Wait()
	stdout, _, status := s.interrupt()
	assert.Equal(t, exitExpected, status)
	assert.Contains(t, stdout, "20 reads and 20 writes")
}

func TestServeAgainReplacesItsFilesAndItsToken(t *testing.T) {
	dir := t.TempDir()
	first := startServing(t, dir, "size-drift")
	stdout, _, _ := first.interrupt()
	assert.Contains(t, stdout, "scale-up-never-shrinks was not exercised")

	second := startServing(t, dir, "size-drift", "--listen", "localhost:0")
	defer second.interrupt()
	assert.Equal(t, http.StatusOK, second.call("GET", "", ""))
	second.token = first.token
	assert.Equal(t, http.StatusUnauthorized, second.call("GET", "", ""))
}

func TestServeKeepsSomeoneElsesFile(t *testing.T) {
	dir, real := t.TempDir(), []byte(`{"aadClientSecret": "precious"}`)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "azure.json"), real, 0o600))
	_, stderr, status := simrun(t, "", "serve", "size-drift", "--out", dir)
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "azure.json exists, and simrun serve did not write it")
	kept, _ := os.ReadFile(filepath.Join(dir, "azure.json"))
	assert.Equal(t, real, kept)
	assert.NoFileExists(t, filepath.Join(dir, "ca.pem"))
}

func TestServeRefusesWhatIsNoScaleSet(t *testing.T) {
	for pools, want := range map[string]string{
		`[{name: a/b, max: 1}]`:                  `"a/b"`,
		`[{name: a, max: 1}, {name: A, max: 1}]`: `"A"`,
	} {
		_, stderr, status := simrun(t, "duration: 1m\npools: "+pools, "serve", "-")
		assert.Equal(t, exitBadInput, status)
		assert.Contains(t, stderr, want)
	}
}

func TestSimrunDoesNotLinkTheAzureSDK(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	assert.Contains(t, string(deps), "/model/azure/arm\n")
	assert.NotContains(t, string(deps), "github.com/Azure")
	assert.NotContains(t, string(deps), "testing/synctest")
}
