package arm

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
)

// tokenLife outlasts a run, so that no renewal comes between a client's calls.
const tokenLife = 400 * 24 * time.Hour

func tokenFor(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:16])
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// authenticate refuses a request that lacks our token.
func (s *Server) authenticate(r *http.Request) *reply {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case !strings.EqualFold(scheme, "Bearer"):
		return refusal(http.StatusUnauthorized, "AuthenticationFailed",
			"The request has no bearer token. Ask %s for one.", s.tokenURL())
	case !same(token, s.token):
		return refusal(http.StatusUnauthorized, "InvalidAuthenticationToken", "This server did not issue the token.")
	}
	return nil
}

func (s *Server) tokenURL() string { return s.config.URL + "/" + azureapi.Tenant + "/oauth2/token" }

// login answers the requests that need no token, and returns nil for any other.
func (s *Server) login(r *http.Request, path segments, body []byte) *reply {
	switch {
	case r.Method == http.MethodGet && path.is("metadata", "endpoints"):
		// With no cloud listed, the client keeps the endpoints of its environment file.
		return newReply(http.StatusOK, []struct{}{})
	case r.Method == http.MethodGet && path.is(azureapi.Tenant, ".well-known", "openid-configuration"):
		issuer := s.config.URL + "/" + azureapi.Tenant
		return newReply(http.StatusOK, map[string]string{
			"issuer": issuer, "authorization_endpoint": issuer + "/oauth2/authorize", "token_endpoint": s.tokenURL(),
		})
	case r.Method == http.MethodPost && path.is(anything, "oauth2", "token"):
		return s.issueToken(body)
	}
	return nil
}

// issueToken is the client credentials grant of RFC 6749, section 4.4.
func (s *Server) issueToken(body []byte) *reply {
	deny := func(status int, code, description string) *reply {
		r := newReply(status, map[string]string{"error": code, "error_description": description})
		r.note = code
		return r
	}
	form, err := url.ParseQuery(string(body))
	switch {
	case err != nil:
		return deny(http.StatusBadRequest, "invalid_request", "The body is not a form.")
	case form.Get("grant_type") != "client_credentials":
		return deny(http.StatusBadRequest, "unsupported_grant_type", "Only client_credentials is granted.")
	case !same(form.Get("client_secret"), s.config.Secret):
		return deny(http.StatusUnauthorized, "invalid_client",
			"The client secret is not the aadClientSecret of this server's azure.json.")
	}
	return newReply(http.StatusOK, map[string]string{
		"access_token": s.token, "token_type": "Bearer",
		"expires_in": strconv.Itoa(int(tokenLife / time.Second)),
		"expires_on": strconv.FormatInt(time.Now().Add(tokenLife).Unix(), 10),
	})
}
