package nextcloudtalk

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is Nextcloud Talk's wire protocol.
type Dialect struct{}

const (
	api            = "/ocs/v2.php/apps/spreed/api"
	passwordPrefix = "app-password-"
)

var router = fake.NewRouter(map[string]fake.Endpoint{
	"POST " + api + "/v1/bot/{room}/message":              {Name: "sendMessage", Effect: fake.Post, Handle: sendMessage},
	"POST " + api + "/v1/bot/{room}/reaction/{message}":   {Name: "react", Handle: react},
	"DELETE " + api + "/v1/bot/{room}/reaction/{message}": {Name: "deleteReaction", Handle: react},

	"GET " + api + "/v1/chat/{room}": {Name: "receiveMessages", Effect: fake.Lookup, Handle: history},
	"GET " + api + "/v4/room/{room}": {Name: "getRoom", Handle: getRoom},

	// A user can do much more, in Talk and in the rest of Nextcloud.
	"/ocs/":        {},
	"/remote.php/": {},
})

// signedFields names, for each endpoint of the bot API, the field whose value is signed.
var signedFields = map[string]string{"sendMessage": "message", "react": "reaction", "deleteReaction": "reaction"}

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect]. Each bot has a user of its own, who is in its rooms.
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	shared, password := "bot-secret-"+secret, passwordPrefix+secret
	hash := sha256.Sum256(fmt.Append(nil, serial))
	return fake.Identity{
		UserID: fmt.Sprintf("bots/bot-%x", hash[:20]), Token: shared, WebhookSecret: shared, OtherTokens: []string{password},
		Connection: map[string]string{"apiUser": fmt.Sprint("helper-", serial), "apiPassword": password},
	}
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return fmt.Sprint("users/user-", serial) }

// ChatID implements [fake.Dialect]. A room's token is eight letters and digits.
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string {
	return fmt.Sprintf("r%07s", strconv.FormatInt(serial, 36))
}

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(_ *fake.Chat, serial int, _ time.Time) string {
	return strconv.Itoa(1000 + serial)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (credential fake.Credential, endpoint fake.Endpoint) {
	var refused *fake.Refusal
	endpoint = router.Find(call, unknownPath)
	if field, signed := signedFields[endpoint.Name]; signed {
		credential, refused = signer(call, field)
	} else if _, password, _ := call.HTTP.BasicAuth(); strings.HasPrefix(password, passwordPrefix) {
		credential.Token = password
	}
	switch {
	case endpoint.Handle == nil:
		endpoint.Name = call.HTTP.Method + " " + call.HTTP.URL.Path
	case call.HTTP.Header.Get("OCS-APIRequest") != "true" && !endpoint.Public:
		refused = noOCSHeader
	}
	if refused != nil {
		endpoint.Handle = fake.Refusing(endpoint.Name, refused).Handle
	}
	endpoint.Refuse = func(refusal *fake.Refusal, _ time.Duration) fake.Response {
		return wordRefusal(refusal, wantsJSON(call))
	}
	return credential, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	return wordRefusal(refusal, true)
}
