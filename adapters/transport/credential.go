package transport

import (
	"context"
	"sync"
	"time"
)

// Credential is a token for the Authorization header.
type Credential struct {
	scheme string
	fetch  func(context.Context) (token string, lifetime time.Duration, err error)

	mu      sync.Mutex
	token   string
	renewAt time.Time
}

// Fixed is a token that the account was given. The scheme is a word such as "Bearer".
func Fixed(scheme, token string) *Credential { return &Credential{scheme: scheme, token: token} }

// Exchanged is a token that fetch gets from the platform: when it is first needed, when it
// is near its end, and after the platform has refused it.
func Exchanged(scheme string, fetch func(context.Context) (token string, lifetime time.Duration, err error)) *Credential {
	return &Credential{scheme: scheme, fetch: fetch}
}

// Token gives the token as it stands now.
func (c *Credential) Token(ctx context.Context) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fetch != nil && !time.Now().Before(c.renewAt) {
		token, lifetime, err := c.fetch(ctx)
		if err != nil {
			return "", err
		}
		c.token, c.renewAt = token, time.Now().Add(lifetime-lifetime/10)
	}
	return c.token, nil
}

func (c *Credential) refused() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.renewAt = time.Time{}
}
