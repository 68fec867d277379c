package googlechat

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	tokenURI      = "https://oauth2.googleapis.com/token"
	accountDomain = "@conform.iam.gserviceaccount.com"
)

var (
	tokenEndpoint        = fake.Endpoint{Name: "token", Handle: grantToken, Refuse: refuseGrant}
	certificatesEndpoint = fake.Endpoint{Name: "certificates", Public: true, Handle: listCertificates}
	keysEndpoint         = fake.Endpoint{Name: "keys", Public: true, Handle: listKeys}
)

// accountKey is the key of every service account, since a new one takes as long as a hundred cases.
var accountKey = sync.OnceValues(func() (*rsa.PrivateKey, string) {
	// Neither fails for a key of this size.
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	encoded, _ := x509.MarshalPKCS8PrivateKey(key)
	return key, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
})

// Configure implements [fake.Configurer]. It adds the text of a service account's key file.
func (Dialect) Configure(bot *fake.Account, settings map[string]string) {
	_, key := accountKey()
	settings["serviceAccount"] = string(fake.Encode(fake.Object{
		"type": "service_account", "project_id": "conform", "client_email": bot.Handle + accountDomain, "private_key": key, "token_uri": tokenURI,
	}))
}

// asserted names the service account that has signed an assertion, if one has.
func asserted(assertion string) fake.Credential {
	var claims jwt.RegisteredClaims
	key, _ := accountKey()
	if _, err := jwt.ParseWithClaims(assertion, &claims, func(*jwt.Token) (any, error) { return &key.PublicKey, nil },
		jwt.WithValidMethods([]string{"RS256"}), jwt.WithExpirationRequired(), jwt.WithAudience(tokenURI, "https://www.googleapis.com/oauth2/v4/token"),
	); err != nil {
		return fake.Credential{}
	}
	return fake.Credential{Handle: strings.TrimSuffix(claims.Issuer, accountDomain)}
}

func grantToken(call *fake.Call) fake.Response {
	if call.Params().Get("grant_type") != "urn:ietf:params:oauth:grant-type:jwt-bearer" {
		return call.Refuse(invalidGrant)
	}
	return fake.JSON(http.StatusOK, fake.Object{"access_token": call.Account.Token, "expires_in": 3599, "token_type": "Bearer"})
}

func refuseGrant(refusal *fake.Refusal, _ time.Duration) fake.Response {
	if refusal == unauthenticated {
		refusal = invalidGrant
	}
	return fake.JSON(refusal.Status, fake.Object{"error": refusal.Code, "error_description": refusal.Text})
}

func listCertificates(*fake.Call) fake.Response {
	return fake.JSON(http.StatusOK, fake.Object{fake.SigningKeyID: fake.SigningCertificate()})
}

func listKeys(*fake.Call) fake.Response {
	return fake.JSON(http.StatusOK, fake.Object{"keys": []fake.Object{fake.SigningJWK()}})
}
