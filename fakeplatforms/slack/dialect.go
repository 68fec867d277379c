package slack

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is Slack's wire protocol.
type Dialect struct{}

const (
	teamID = "T0CONFORM01"
	// appTokenPrefix marks the token that opens sockets, and does nothing else.
	appTokenPrefix = "xapp-"
	// uploadPath is followed by an account's handle and a file's id.
	uploadPath = "/upload/v1/"
)

func newID(prefix string, serial int64) string {
	return prefix + strconv.FormatInt(1_000_000_000+serial, 10)
}

// botID is the id of the bot behind a bot user.
func botID(userID string) string { return "B" + userID[1:] }

// appID is the id of the app behind a bot user.
func appID(userID string) string { return "A" + userID[1:] }

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	id := newID("U", serial)
	appToken := appTokenPrefix + "1-" + appID(id) + "-" + id[1:] + "-" + secret
	return fake.Identity{
		UserID: id, Name: botName, Token: "xoxb-" + id[1:] + "-" + secret, OtherTokens: []string{appToken}, WebhookSecret: secret,
		Connection: map[string]string{"botUserId": id, "teamId": teamID, "appToken": appToken, "signingSecret": secret},
	}
}

// FileID implements [fake.Attacher].
func (Dialect) FileID(serial int64) string { return newID("F", serial) }

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return newID("U", serial) }

// ChatID implements [fake.Dialect].
func (Dialect) ChatID(kind fake.ChatKind, serial int64) string {
	if kind == fake.Direct {
		return newID("D", serial)
	}
	return newID("C", serial)
}

// MessageID implements [fake.Dialect]. Every other ts ends in 0, which a client
// that takes it for a float will lose.
func (Dialect) MessageID(chat *fake.Chat, serial int, now time.Time) string {
	micros := now.UnixMicro()
	if timeline := chat.Timeline(); len(timeline) > 0 {
		last, _ := parseTS(timeline[len(timeline)-1].ID)
		micros = max(micros, last+1)
	}
	for (micros%10 == 0) != (serial%2 == 1) {
		micros++
	}
	return formatTS(micros)
}

func formatTS(micros int64) string {
	digits := strconv.FormatInt(micros, 10)
	return digits[:len(digits)-6] + "." + digits[len(digits)-6:]
}

// parseTS reads seconds with an optional fraction as microseconds.
func parseTS(ts string) (micros int64, ok bool) {
	whole, fraction, _ := strings.Cut(ts, ".")
	seconds, wholeErr := strconv.ParseInt(whole, 10, 43)
	micros, fractionErr := strconv.ParseInt((fraction + "000000")[:6], 10, 64)
	return seconds*1e6 + micros, wholeErr == nil && fractionErr == nil
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	if strings.TrimSuffix(call.HTTP.URL.Path, "/") == socketPath {
		return routeSocket(call)
	}
	name, isAPI := strings.CutPrefix(call.HTTP.URL.Path, "/api/")
	if !isAPI {
		return routeTransfer(call.HTTP.URL.Path)
	}
	// A token in a JSON body does not count.
	token := call.BearerToken()
	if token == "" && !call.Params().JSON {
		token = call.Params().Get("token")
	}
	endpoint := findMethod(name)
	switch {
	case endpoint.Public:
	case token == "":
		endpoint = fake.Refusing(name, notAuthed)
	case endpoint.Handle != nil && strings.HasPrefix(token, appTokenPrefix) != (name == "apps.connections.open"):
		endpoint.Handle = func(call *fake.Call) fake.Response { return call.Refuse(wrongTokenType) }
	}
	// With nowhere to share them, completing files shows nothing.
	if name == "files.completeUploadExternal" && shareTarget(call.Params()) == "" {
		endpoint.Effect = fake.Upload
	}
	return fake.Credential{Token: token}, endpoint
}

func routeTransfer(path string) (fake.Credential, fake.Endpoint) {
	rest, isUpload := strings.CutPrefix(path, uploadPath)
	if !isUpload {
		return fake.Credential{}, fake.Refusing(path, noSuchPage)
	}
	handle, fileID, _ := strings.Cut(rest, "/")
	// It is public so that an unknown handle gets a 404: the API's errors come with
	// a 200, which here means success.
	return fake.Credential{Handle: handle}, fake.Endpoint{
		Name: "upload", Effect: fake.Transfer, Public: true,
		Handle: func(call *fake.Call) fake.Response { return transfer(call, fileID) },
	}
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, wait time.Duration) fake.Response {
	if refusal.Code == "" {
		return fake.HTMLPage(refusal.Status, http.StatusText(refusal.Status))
	}
	answer := object{"ok": false, "error": refusal.Code}
	if refusal.Text != "" {
		answer["response_metadata"] = object{"messages": []string{"[ERROR] " + refusal.Text}}
	}
	if refusal.Class == fake.RateLimit {
		return fake.JSON(refusal.Status, answer).WithRetryAfter(cmp.Or(wait, time.Second))
	}
	// A gap is a 200 too, since Slack's SDKs retry any other status for half an hour.
	return fake.JSON(http.StatusOK, answer)
}
