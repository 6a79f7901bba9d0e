package arm_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azarm "github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	azcloud "github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/to"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v6"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/azure/arm"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	secret = "secret"
	group  = azureapi.ResourceGroup
	// inProcess has a port on which nothing can listen.
	inProcess = "https://127.0.0.1:0"
)

// An endpoint is a world behind a server. Its clock moves only when it is told to.
type endpoint struct {
	*replay.World
	url    string
	client *http.Client

	mu  sync.Mutex
	log []string
}

// parse reads a scenario with two pools, and the rest as given.
func parse(t require.TestingT, rest string) *scenarios.Scenario {
	s, err := scenarios.Parse("", []byte(`
duration: 1h
pools:
  - {name: workers, min: 1, max: 20, vms: 5, failedVMs: 1}
  - {name: Spot, min: 0, max: 9, vms: 2, cpu: 8, spot: true, zones: [1, 2]}
`+rest))
	require.NoError(t, err)
	return s
}

// theTest stands for the autoscaler, since the test itself sends the calls.
type theTest struct{}

func (theTest) SetBounds(int, history.Bounds, history.Ref) {}

func (theTest) Restart(bool, history.Ref) {}
func (theTest) Finish()                   {}

func newEndpoint(t require.TestingT, s *scenarios.Scenario, url string) (*endpoint, *arm.Server) {
	w, err := replay.Build(s, replay.Options{Controller: func(*replay.World) replay.Controller { return theTest{} }})
	require.NoError(t, err)
	w.Engine.RunUntil(0)
	e := &endpoint{World: w, url: url}
	server := arm.New(arm.Config{
		Cloud: w.Cloud, Scenario: s, URL: url, Secret: secret,
		Turn: func(_ context.Context, use func()) error { e.locked(use); return nil },
		Log:  func(line string) { e.locked(func() { e.log = append(e.log, line) }) },
	})
	e.client = &http.Client{Transport: server}
	return e, server
}

func (e *endpoint) locked(use func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	use()
}

func (e *endpoint) pass(d time.Duration) { e.locked(func() { e.Engine.RunUntil(e.Engine.Now() + d) }) }

func (e *endpoint) capacity() (n int) {
	e.locked(func() { n = e.Cloud.Peek(0).Capacity })
	return n
}

// bothWays runs a test in process and over HTTPS on loopback.
func bothWays(t *testing.T, scenario string, test func(*testing.T, *endpoint)) {
	t.Run("in process", func(t *testing.T) {
		e, _ := newEndpoint(t, parse(t, scenario), inProcess)
		test(t, e)
	})
	t.Run("https", func(t *testing.T) {
		https := httptest.NewUnstartedServer(nil)
		e, server := newEndpoint(t, parse(t, scenario), "https://"+https.Listener.Addr().String())
		https.Config.Handler = server
		https.StartTLS()
		defer https.Close()
		e.client = https.Client()
		// On a connection that it has used before, net/http hides the reset of a GET.
		e.client.Transport.(*http.Transport).DisableKeepAlives = true
		test(t, e)
	})
}

// sdk returns the real clients. They log in with azidentity, and try each call once.
func (e *endpoint) sdk(t *testing.T) (*armcompute.VirtualMachineScaleSetsClient, *armcompute.VirtualMachineScaleSetVMsClient) {
	t.Setenv("AZURE_REGIONAL_AUTHORITY_NAME", "") // with either, MSAL would log in elsewhere
	t.Setenv("MSAL_FORCE_REGION", "")
	options := azcore.ClientOptions{
		Transport: e.client, Retry: policy.RetryOptions{MaxRetries: -1},
		Cloud: azcloud.Configuration{
			ActiveDirectoryAuthorityHost: e.url,
			Services:                     map[azcloud.ServiceName]azcloud.ServiceConfiguration{azcloud.ResourceManager: {Endpoint: e.url, Audience: e.url}},
		},
	}
	credential, err := azidentity.NewClientSecretCredential(azureapi.Tenant, "sim", secret,
		&azidentity.ClientSecretCredentialOptions{ClientOptions: options})
	require.NoError(t, err)
	clients, err := armcompute.NewClientFactory(azureapi.Subscription, credential,
		&azarm.ClientOptions{ClientOptions: options})
	require.NoError(t, err)
	return clients.NewVirtualMachineScaleSetsClient(), clients.NewVirtualMachineScaleSetVMsClient()
}

func capacity(n int64) armcompute.VirtualMachineScaleSet {
	return armcompute.VirtualMachineScaleSet{Location: to.Ptr(azureapi.Location), SKU: &armcompute.SKU{Capacity: &n}}
}

func instances(ids ...string) armcompute.VirtualMachineScaleSetVMInstanceRequiredIDs {
	return armcompute.VirtualMachineScaleSetVMInstanceRequiredIDs{InstanceIDs: to.SliceOfPtrs(ids...)}
}
