package whatsapp

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the Cloud API's wire protocol.
type Dialect struct{}

var (
	version = regexp.MustCompile(`^/v\d+\.\d+/`)
	router  = fake.NewRouter(map[string]fake.Endpoint{
		"POST /{phone}/messages": {Name: "sendMessage", Effect: fake.Post, Handle: onOwnPhone(sendMessage)},
		"POST /{phone}/media":    {Name: "uploadMedia", Effect: fake.Upload, Handle: onOwnPhone(uploadMedia)},
		"GET /{phone}":           {Name: "getObject", Handle: getObject},

		// The Graph API has a great many more.
		"/": {},
	})
)

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect]. A bot's user id is its phone number, which has an id of its own.
func (d Dialect) Identity(serial int64, secret string) fake.Identity {
	number, appSecret := d.HumanID(serial), "app"+secret
	return fake.Identity{UserID: number, Token: "EAA" + secret, WebhookSecret: appSecret, Connection: map[string]string{
		"phoneNumberId": phoneID(number), "appSecret": appSecret, "verifyToken": "verify" + secret,
	}}
}

func phoneID(number string) string { return "10" + number }

// FileID implements [fake.Attacher].
func (Dialect) FileID(serial int64) string { return mediaID(serial) }

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return fmt.Sprintf("1555%09d", serial) }

// ChatID implements [fake.Dialect]. A direct chat goes by the human's number.
func (d Dialect) ChatID(kind fake.ChatKind, serial int64) string {
	if kind == fake.Direct {
		return d.HumanID(serial)
	}
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "capi_group:%018d", serial))
}

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	return "wamid." + base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s:%d", chat.ID, serial))
}

// Route implements [fake.Dialect]. Any version of the API is the same, and so is none.
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	call.HTTP.URL.Path = version.ReplaceAllString(call.HTTP.URL.Path, "/")
	endpoint, token := router.Find(call, unknownObject), call.BearerToken()
	switch {
	case endpoint.Handle == nil:
		endpoint.Name = call.HTTP.Method + " " + call.HTTP.URL.Path
	case endpoint.Effect == fake.Post && call.Params().Get("status") == "read":
		endpoint = fake.Endpoint{Name: "markRead", Effect: fake.Other, Handle: onOwnPhone(done)}
	case endpoint.Effect == fake.Post && call.Params().Get("type") == "reaction":
		endpoint = fake.Endpoint{Name: "react", Effect: fake.Other, Handle: onOwnPhone(react)}
	}
	if token == "" {
		token = call.Params().Get("access_token")
	}
	return fake.Credential{Token: token}, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	code, _ := strconv.Atoi(refusal.Code)
	message, details, _ := strings.Cut(refusal.Text, ": ")
	worded := fake.Object{"message": fmt.Sprintf("(#%d) %s", code, message), "type": "OAuthException", "code": code, "fbtrace_id": rand.Text()}
	if details != "" {
		worded["error_data"] = fake.Object{"messaging_product": "whatsapp", "details": details}
	}
	return fake.JSON(refusal.Status, fake.Object{"error": worded})
}

func onOwnPhone(handle func(*fake.Call) fake.Response) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		switch {
		case call.HTTP.PathValue("phone") != phoneID(call.Account.UserID):
			return call.Refuse(unknownObject)
		case call.Params().Get("messaging_product") != "whatsapp":
			return call.Refuse(invalid("messaging_product is required"))
		default:
			return handle(call)
		}
	}
}

func getObject(call *fake.Call) fake.Response {
	number, id := call.Account.UserID, call.HTTP.PathValue("phone")
	if file, _ := call.File(id); file.URL != "" {
		media := mediaOf(file)
		media["messaging_product"], media["url"], media["file_size"] = "whatsapp", file.URL, len(file.Data)
		return fake.JSON(http.StatusOK, media)
	}
	if id != phoneID(number) {
		return call.NotModelled()
	}
	return fake.JSON(http.StatusOK, fake.Object{"id": phoneID(number), "display_phone_number": "+" + number[:1] + " " + number[1:4] + "-" + number[4:], "verified_name": "Bot"})
}

func done(*fake.Call) fake.Response { return fake.JSON(http.StatusOK, fake.Object{"success": true}) }
