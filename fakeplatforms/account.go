package fakeplatforms

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net"
	"strconv"
	"strings"
	"time"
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
	// Native is whatever the dialect keeps for the bot. The world's lock guards it.
	Native any

	world                  *World
	feed                   feed
	hearsBots, keepsFields bool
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
func (c *Call) Bots() []string { return c.world.bots() }

func (w *World) bots() []string {
	ids := make([]string, len(w.accounts))
	for i, account := range w.accounts {
		ids[i] = account.UserID
	}
	return ids
}

// Configurer is a Dialect with settings that depend on the world, such as its address or its chats.
type Configurer interface {
	// Configure adds those. It runs with the world locked.
	Configure(bot *Account, settings map[string]string)
}

// Settings is what a client needs: baseUrl, token, and the platform's extras. Where no
// message shows that a bot wrote it, bots lists the user ids of the world's bots so far.
func (a *Account) Settings() map[string]string {
	settings := map[string]string{"baseUrl": a.world.URL(), "token": cmp.Or(a.ClientSecret, a.Token)}
	server := a.world.server
	if _, hasLines := server.dialect.(Liner); hasLines {
		settings["host"], settings["port"], _ = net.SplitHostPort(strings.TrimPrefix(settings["baseUrl"], "http://"))
	}
	if server.program != "" {
		settings["cliPath"] = server.program
	}
	maps.Copy(settings, a.Connection)
	a.world.mu.Lock()
	defer a.world.mu.Unlock()
	if server.profile.Inbound.BotsUnmarked {
		settings["bots"] = strings.Join(a.world.bots(), ",")
	}
	if configurer, ok := server.dialect.(Configurer); ok {
		configurer.Configure(a, settings)
	}
	return settings
}

func (a *Account) credentials() []Credential {
	credentials := []Credential{{Token: a.Token}, {Handle: a.Handle}}
	if a.ClientSecret != "" {
		credentials = append(credentials, Credential{ClientSecret: a.ClientSecret})
	}
	for _, token := range a.OtherTokens {
		credentials = append(credentials, Credential{Token: token})
	}
	return credentials
}

// HearBots has the bot told of other bots' messages, where the platform makes that a
// setting.
func (a *Account) HearBots() {
	a.world.mu.Lock()
	defer a.world.mu.Unlock()
	a.hearsBots = true
}

// HearsBots reports whether HearBots was called. It is for dialects.
func (a *Account) HearsBots() bool { return a.hearsBots }

// Chats lists the chats of the bot's world. It is for dialects.
func (a *Account) Chats() []*Chat { return a.world.chats }

// BaseURL is the platform's address, for an event that names it. It is for dialects.
func (a *Account) BaseURL() string { return a.world.url() }

// Now is the time in the bot's world, which may have skipped. It is for dialects.
func (a *Account) Now() time.Time { return a.world.now() }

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
