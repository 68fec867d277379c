package googlechatadapter

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

// errKeyFile leaves the cause out, which could quote the key.
var errKeyFile = errors.New("serviceAccount is not a key file: give the JSON that Google issues, with client_email and private_key")

// credentialOf trades a service account's signature for tokens.
func credentialOf(keyFile string, login transport.API) (*transport.Credential, error) {
	var account struct {
		Email string `json:"client_email"`
		Key   string `json:"private_key"`
	}
	if json.Unmarshal([]byte(keyFile), &account) != nil || account.Email == "" {
		return nil, errKeyFile
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(account.Key))
	if err != nil {
		return nil, errKeyFile
	}
	return transport.Exchanged("Bearer", func(ctx context.Context) (string, time.Duration, error) {
		now := time.Now()
		assertion, err := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{
			"iss": account.Email, "aud": "https://oauth2.googleapis.com/token", "scope": "https://www.googleapis.com/auth/chat.bot",
			"iat": now.Unix(), "exp": now.Add(time.Hour).Unix(),
		}).SignedString(key)
		if err != nil {
			return "", 0, transport.Refused(lifecycle.KindAuth, err)
		}
		return login.Grant(ctx, url.Values{"grant_type": {"urn:ietf:params:oauth:grant-type:jwt-bearer"}, "assertion": {assertion}})
	}), nil
}
