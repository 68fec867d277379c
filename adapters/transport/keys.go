package transport

import (
	"context"
	"crypto/rsa"
	"encoding/base64"
	"errors"
	"math/big"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	clockSlack  = 5 * time.Minute
	keyLifetime = 24 * time.Hour
	// refetchAfter keeps a forger's made-up key ids from costing a request each.
	refetchAfter = time.Minute
)

var errUnknownKey = errors.New("the platform has no such key")

// Keys checks the RS256 tokens with which a platform signs its pushes.
type Keys struct {
	// Source has the URL of the platform's JSON Web Key Set as its BaseURL.
	Source           API
	Issuer, Audience string

	mu        sync.Mutex
	byID      map[string]*rsa.PublicKey
	fetchedAt time.Time
}

// Verify gives the claims of a push's Bearer token and 200, or else the status to refuse the push with.
func (k *Keys) Verify(ctx context.Context, push *http.Request) (claims map[string]any, status int) {
	verified := jwt.MapClaims{}
	_, err := jwt.ParseWithClaims(strings.TrimPrefix(push.Header.Get("Authorization"), "Bearer "), verified, func(token *jwt.Token) (any, error) {
		id, _ := token.Header["kid"].(string)
		return k.find(ctx, id)
	}, jwt.WithValidMethods([]string{"RS256"}), jwt.WithIssuer(k.Issuer), jwt.WithAudience(k.Audience), jwt.WithExpirationRequired(), jwt.WithLeeway(clockSlack))
	switch {
	case err == nil:
		return verified, http.StatusOK
	case errors.Is(err, jwt.ErrTokenUnverifiable) && !errors.Is(err, errUnknownKey):
		return nil, http.StatusServiceUnavailable
	default:
		return nil, http.StatusUnauthorized
	}
}

func (k *Keys) find(ctx context.Context, id string) (*rsa.PublicKey, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if age := time.Since(k.fetchedAt); age > keyLifetime || k.byID[id] == nil && age > refetchAfter {
		if err := k.fetch(ctx); err != nil {
			return nil, err
		}
	}
	if k.byID[id] == nil {
		return nil, errUnknownKey
	}
	return k.byID[id], nil
}

func (k *Keys) fetch(ctx context.Context) error {
	var set struct{ Keys []struct{ Kid, N, E string } }
	if _, err := k.Source.Do(ctx, Call{Method: http.MethodGet}, &set); err != nil {
		return err
	}
	// A number that does not decode makes a key that verifies nothing.
	number := func(encoded string) *big.Int {
		decoded, _ := base64.RawURLEncoding.DecodeString(encoded)
		return new(big.Int).SetBytes(decoded)
	}
	k.byID, k.fetchedAt = map[string]*rsa.PublicKey{}, time.Now()
	for _, key := range set.Keys {
		k.byID[key.Kid] = &rsa.PublicKey{N: number(key.N), E: int(number(key.E).Int64())}
	}
	return nil
}
