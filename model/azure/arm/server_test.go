package arm_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
)

const version = "?api-version=2024-11-01"

var workers = azureapi.ScaleSetID("workers")

// A response is a reply that has been read. Its status is 0 if the connection broke.
type response struct {
	status int
	header http.Header
	body   []byte
}

func (r response) code() string {
	var body struct{ Error struct{ Code string } }
	_ = json.Unmarshal(r.body, &body)
	return body.Error.Code
}

func (e *endpoint) send(t require.TestingT, method, path, body string, header ...string) response {
	req, err := http.NewRequest(method, e.url+strings.TrimPrefix(path, e.url), strings.NewReader(body))
	require.NoError(t, err)
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	resp, err := e.client.Do(req)
	if err != nil {
		return response{}
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return response{resp.StatusCode, resp.Header, data}
}

// login returns the header that a call needs.
func (e *endpoint) login(t require.TestingT) []string {
	form := url.Values{"grant_type": {"client_credentials"}, "client_secret": {secret}}
	var token struct {
		AccessToken string `json:"access_token"`
	}
	require.NoError(t, json.Unmarshal(e.send(t, http.MethodPost, "/any-tenant/oauth2/token", form.Encode()).body, &token))
	return []string{"Authorization", "Bearer " + token.AccessToken}
}

func TestBadRequestsGetARMsErrorAndChangeNothing(t *testing.T) {
	operations := "/subscriptions/" + azureapi.Subscription +
		"/providers/Microsoft.Compute/locations/eastus/operations/"
	bothWays(t, "", func(t *testing.T, e *endpoint) {
		token := e.login(t)
		for _, c := range []struct {
			method, path, body string
			status             int
			code               string
		}{
			{"GET", workers, "", 400, "MissingApiVersionParameter"},
			{"GET", "/" + version, "", 404, "InvalidResourceType"},
			{"GET", "/subscriptions/other/resourceGroups/sim-rg" + version, "", 404, "SubscriptionNotFound"},
			{"GET", strings.Replace(workers, "sim-rg", "other", 1) + version, "", 404, "ResourceGroupNotFound"},
			{"GET", workers + "2" + version, "", 404, "ResourceNotFound"},
			{"GET", workers + "2/virtualMachines" + version, "", 404, "ParentResourceNotFound"},
			{"GET", workers + "/extensions" + version, "", 404, "InvalidResourceType"},
			{"GET", workers + "/virtualMachines" + version + "&$skiptoken=1-2", "", 400, "InvalidParameter"},
			{"GET", operations + "nonsense" + version, "", 404, "ResourceNotFound"},
			{"GET", operations + "00000000-0000-4000-8000-ffffffffffff" + version, "", 404, "ResourceNotFound"},
			{"GET", workers + "/delete" + version, "", 405, "MethodNotAllowed"},
			{"DELETE", workers + version, "", 405, "MethodNotAllowed"},
			{"PUT", workers + version, "", 400, "InvalidRequestContent"},
			{"PUT", workers + version, `{"sku":{"capacity":3}} x`, 400, "InvalidRequestContent"},
			{"PUT", workers + version, `{"sku":{"capacity":"3"}}`, 400, "InvalidRequestContent"},
			{"PUT", workers + version, `{"sku":{"capacity":4294967299}}`, 400, "InvalidRequestContent"},
			{"PUT", workers + version, `null`, 400, "InvalidParameter"},
			{"PUT", workers + version, `{"sku":{"capacity":-1}}`, 400, "InvalidParameter"},
			{"PUT", workers + version, `{"sku":{"capacity":2000000000}}`, 400, "InvalidParameter"},
			{"PUT", workers + version, `{"sku":{"capacity":3}}` + strings.Repeat(" ", 4<<20), 413, "RequestContentTooLarge"},
			{"POST", workers + "/delete" + version, `{"instanceIds":[]}`, 400, "InvalidParameter"},
			{"POST", workers + "/delete" + version, `{"instanceIds":["1","x"]}`, 400, "InvalidParameter"},
			{"POST", workers + "/delete" + version, `{"instanceIds":["4294967297"]}`, 400, "InvalidParameter"},
			{"POST", workers + "/delete" + version, `{"instanceIds":[1]}`, 400, "InvalidRequestContent"},
		} {
			got := e.send(t, c.method, c.path, c.body, token...)
			assert.Equal(t, c.status, got.status, "%s %s %.40s", c.method, c.path, c.body)
			assert.Equal(t, c.code, got.code(), "%s %s %.40s", c.method, c.path, c.body)
		}
		e.pass(time.Hour)
		assert.Equal(t, 6, e.capacity())
	})
}

func TestOnlyOurTokenWillDo(t *testing.T) {
	bothWays(t, "", func(t *testing.T, e *endpoint) {
		const body = `{"sku":{"capacity":9}}`
		assert.Equal(t, "AuthenticationFailed", e.send(t, "PUT", workers+version, body).code())
		assert.Equal(t, "InvalidAuthenticationToken",
			e.send(t, "PUT", workers+version, body, "Authorization", "Bearer "+secret).code())
		assert.Equal(t, 6, e.capacity())

		denied := e.send(t, "POST", "/adfs/oauth2/token", "grant_type=client_credentials&client_secret=guess")
		assert.Equal(t, http.StatusUnauthorized, denied.status)
		assert.Contains(t, string(denied.body), `"error":"invalid_client"`)
		assert.Equal(t, http.StatusBadRequest, e.send(t, "POST", "/adfs/oauth2/token", "client_secret="+secret).status)
	})
}

func TestWhatGoAutorestNeeds(t *testing.T) {
	bothWays(t, "", func(t *testing.T, e *endpoint) {
		token := e.login(t)
		assert.Equal(t, "[]", string(e.send(t, "GET", "/metadata/endpoints", "").body))
		// On {} or no body it would ask another host.
		standalone := strings.Replace(workers, "virtualMachineScaleSets/workers", "virtualMachines", 1)
		assert.JSONEq(t, `{"value":[]}`, string(e.send(t, "GET", standalone+version, "", token...).body))
		assert.Equal(t, http.StatusOK, e.send(t, "GET", strings.ToUpper(workers)+version, "", token...).status)

		accepted := e.send(t, "POST", workers+"/delete"+version, `{"instanceIds":["1"]}`, token...)
		require.Equal(t, http.StatusAccepted, accepted.status)
		assert.Empty(t, e.send(t, "GET", accepted.header.Get("Azure-AsyncOperation"), "", token...).header.Get("Location"))
		assert.Equal(t, http.StatusAccepted, e.send(t, "GET", accepted.header.Get("Location"), "", token...).status)
		e.pass(time.Minute)
		assert.Equal(t, http.StatusOK, e.send(t, "GET", accepted.header.Get("Location"), "", token...).status)
	})
}

func TestTheTransportRefusesOtherHosts(t *testing.T) {
	e, server := newEndpoint(t, parse(t, ""), inProcess)
	for _, other := range []string{"https://other.invalid", "http://127.0.0.1:0"} {
		req, err := http.NewRequest(http.MethodGet, other+"/metadata/endpoints", nil)
		require.NoError(t, err)
		_, err = server.RoundTrip(req) //nolint:bodyclose // there is none
		assert.ErrorContains(t, err, "sends nothing on to "+other)
	}
	assert.Empty(t, e.log)
}

func TestARequestLandsHalfWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, _ := newEndpoint(t, parse(t, "azure: {callTime: 4s}\nfaults: [{api: getScaleSet, effect: slow, after: 20s}]"), inProcess)
		token, start := e.login(t), time.Now()
		go e.send(t, "PUT", workers+version, `{"sku":{"capacity":9}}`, token...)
		time.Sleep(2*time.Second - 1)
		assert.Equal(t, 6, e.capacity())
		time.Sleep(2 * time.Nanosecond)
		assert.Equal(t, 9, e.capacity())

		e.send(t, "GET", workers+version, "", token...)
		assert.Equal(t, 26*time.Second+1, time.Since(start))
		assert.Equal(t, []string{"setCapacity workers 9: 200 operation 1", "getScaleSet workers: 200 capacity 9 after 20s"}, e.log[1:])
	})
}
