package teams

import (
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const issuer = "https://api.botframework.com"

func unsignedClaims(claims fake.Object) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"RS256","typ":"JWT"}`)) + "." + encode(fake.Encode(claims)) + "."
}

func grantToken(call *fake.Call) fake.Response {
	params := call.Params()
	switch id, _ := call.ClientCredentials(); {
	case id != appIDOf(call.Account):
		return call.Refuse(invalidClient)
	case params.Get("grant_type") != "client_credentials" || !strings.Contains(params.Get("scope"), "/.default"):
		return call.Refuse(badGrant)
	default:
		return fake.JSON(http.StatusOK, fake.Object{"token_type": "Bearer", "expires_in": 3599, "access_token": call.Account.Token})
	}
}

func refuseLogin(refusal *fake.Refusal, wait time.Duration) fake.Response {
	if refusal == notRegistered {
		refusal = invalidClient
	}
	return fake.JSON(refusal.Status, fake.Object{"error": refusal.Code, "error_description": refusal.Text}).WithRetryAfter(wait)
}

func describeLogin(call *fake.Call) fake.Response {
	tenant := call.BaseURL() + "/" + call.HTTP.PathValue("tenant")
	return fake.JSON(http.StatusOK, fake.Object{
		"issuer": tenant + "/v2.0", "token_endpoint": tenant + "/oauth2/v2.0/token",
		"authorization_endpoint": tenant + "/oauth2/v2.0/authorize", "jwks_uri": tenant + "/discovery/v2.0/keys",
	})
}

func describeKeys(call *fake.Call) fake.Response {
	return fake.JSON(http.StatusOK, fake.Object{
		"issuer": issuer, "jwks_uri": call.BaseURL() + "/v1/.well-known/keys", "id_token_signing_alg_values_supported": []string{"RS256"},
	})
}

func listKeys(*fake.Call) fake.Response {
	key := fake.SigningJWK()
	key["endorsements"] = []string{channelID}
	return fake.JSON(http.StatusOK, fake.Object{"keys": []fake.Object{key}})
}
