package fakeplatforms

import "time"

// Dialect is what sets one platform apart: its ids, its routes and the shape of
// its answers. It keeps no state; all of that is in the World. One that takes
// inbound events is also an Announcer, and may be a Pusher. One that is not
// all HTTP is a Liner, or answers with a Socket.
type Dialect interface {
	Profile() *Profile
	// Identity names a new bot. Every credential in it must contain secret,
	// which is SecretLength letters and digits.
	Identity(serial int64, secret string) Identity
	// HumanID and ChatID turn a number that is unique on the server into an id. A
	// world's first direct chat has the number of its human.
	HumanID(serial int64) string
	ChatID(kind ChatKind, serial int64) string
	// MessageID names the next message in a chat. Serial rises within the world.
	MessageID(chat *Chat, serial int, now time.Time) string
	// Route reads a request far enough to say who sent it and what it asks for.
	Route(call *Call) (Credential, Endpoint)
	// Refuse words an error. Wait is set for a rate limit.
	Refuse(refusal *Refusal, wait time.Duration) Response
}

// Identity is a bot as the platform knows it.
type Identity struct {
	UserID string
	Token  string
	// Name is what a person types after an @ to mention the bot, if they do that.
	Name string
	// ClientSecret is set where a client must first exchange it for Token. The settings then
	// give it in Token's place, and it is good only as a [Credential]'s ClientSecret.
	ClientSecret string
	// OtherTokens also name the bot, as an app's token does.
	OtherTokens []string
	// WebhookSecret proves the pushes to a webhook that [Account.Reach] sets.
	WebhookSecret string
	// Connection holds what this platform's clients need beside baseUrl and token.
	Connection map[string]string
}

// Credential is how a request names its account: by token, by the secret that it
// wants to exchange for one, or by the Handle in a URL that the platform issued.
type Credential struct {
	Token        string
	ClientSecret string
	Handle       string
}

// Endpoint is one operation of a platform's API.
type Endpoint struct {
	Name   string
	Effect Effect
	// Public endpoints need no account, and must not touch a world.
	Public bool
	// Handle runs with the world locked. It is nil for an endpoint that the
	// platform has and the fake lacks, which the ledger records as a gap.
	Handle func(call *Call) Response
	// Refuse, if set, takes the place of the dialect's, for a wire on which an error names
	// the request that it answers.
	Refuse func(refusal *Refusal, wait time.Duration) Response
}

// Effect is what an endpoint does, in words that hold for every platform.
type Effect string

// The effects.
const (
	// Post makes messages appear in a chat.
	Post   Effect = "post"
	Edit   Effect = "edit"
	Delete Effect = "delete"
	// Upload is an API call that prepares a file, and shows nothing yet.
	Upload Effect = "upload"
	// Transfer carries a file's bytes to an issued URL, outside the API.
	Transfer Effect = "transfer"
	// Lookup reads a chat's messages.
	Lookup Effect = "lookup"
	// Receive asks for events, or for a way to be sent them.
	Receive Effect = "receive"
	// Other is the rest: identity, chat details, typing.
	Other Effect = "other"
)

// Writes reports whether the effect changes what a chat shows.
func (e Effect) Writes() bool { return e == Post || e == Edit || e == Delete }
