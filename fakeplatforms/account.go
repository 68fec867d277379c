package fakeplatforms

import (
	"crypto/rand"
	"maps"
	"strconv"
	"strings"
)

// Every secret is SecretLength letters and digits, and starts with SecretPrefix
// so that a log can be searched for all of them at once.
const (
	SecretPrefix = "cfmSecret"
	SecretLength = len(SecretPrefix) + 26
)

// Account is a bot. It is a member of every chat in its world.
type Account struct {
	Identity
	// Secret is the part of the account's credentials that must never leak.
	Secret string
	// Handle names the account in the URLs that the platform issues. It is no secret.
	Handle string

	world *World
}

// AddAccount makes a bot.
func (w *World) AddAccount() *Account {
	serial := serials.Add(1)
	secret := SecretPrefix + rand.Text()[:SecretLength-len(SecretPrefix)]
	account := &Account{
		Identity: w.server.dialect.Identity(serial, secret),
		Secret:   secret,
		Handle:   "h" + strconv.FormatInt(serial, 10),
		world:    w,
	}
	for _, credential := range account.credentials() {
		w.server.accounts.Store(credential, account)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.accounts = append(w.accounts, account)
	return account
}

// Bots lists the user ids of the accounts in the caller's world.
func (c *Call) Bots() []string {
	ids := make([]string, len(c.world.accounts))
	for i, account := range c.world.accounts {
		ids[i] = account.UserID
	}
	return ids
}

// Settings is what a client needs: baseUrl, token, and the platform's extras.
func (a *Account) Settings() map[string]string {
	settings := map[string]string{"baseUrl": a.world.URL(), "token": a.Token}
	maps.Copy(settings, a.Connection)
	return settings
}

func (a *Account) credentials() []Credential {
	return []Credential{{Token: a.Token}, {Handle: a.Handle}}
}

// FindSecrets returns what looks like an account's Secret in text.
func FindSecrets(text string) (secrets []string) {
	for {
		start := strings.Index(text, SecretPrefix)
		if start < 0 || len(text) < start+SecretLength {
			return secrets
		}
		secrets = append(secrets, text[start:start+SecretLength])
		text = text[start+len(SecretPrefix):]
	}
}
