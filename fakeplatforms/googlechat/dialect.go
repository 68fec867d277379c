package googlechat

import (
	"fmt"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is Google Chat's wire protocol.
type Dialect struct{}

const (
	spacePath   = "/v1/spaces/{space}"
	messagePath = spacePath + "/messages/{message}"
)

var router = fake.NewRouter(map[string]fake.Endpoint{
	"POST /token":                                           tokenEndpoint,
	"POST /oauth2/v4/token":                                 tokenEndpoint,
	"GET /oauth2/v1/certs":                                  certificatesEndpoint,
	"GET /oauth2/v3/certs":                                  keysEndpoint,
	"GET /service_accounts/v1/jwk/" + chatAccount:           keysEndpoint,
	"GET /service_accounts/v1/metadata/x509/" + chatAccount: certificatesEndpoint,

	"GET /v1/spaces":                   {Name: "spaces.list", Handle: listSpaces},
	"GET /v1/spaces:findDirectMessage": {Name: "spaces.findDirectMessage", Handle: findDirect},
	"GET " + spacePath:                 {Name: "spaces.get", Handle: inSpace(getSpace)},

	"POST " + spacePath + "/messages": {Name: "messages.create", Effect: fake.Post, Handle: inSpace(create)},
	"GET " + messagePath:              {Name: "messages.get", Effect: fake.Lookup, Handle: inSpace(get)},
	"PATCH " + messagePath:            {Name: "messages.patch", Effect: fake.Edit, Handle: inSpace(patch)},
	"PUT " + messagePath:              {Name: "messages.update", Effect: fake.Edit, Handle: inSpace(patch)},
	"DELETE " + messagePath:           {Name: "messages.delete", Effect: fake.Delete, Handle: inSpace(remove)},

	"POST /upload" + spacePath + "/attachments:upload": {Name: "media.upload", Effect: fake.Upload, Handle: fake.Refusing("", needsUser).Handle},

	// The API has much more.
	"/v1/": {},
})

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	user := fmt.Sprintf("users/2%020d", serial)
	return fake.Identity{
		UserID: user, Token: "ya29.c." + secret, WebhookSecret: secret,
		Connection: map[string]string{"botUser": user, "projectNumber": strconv.FormatInt(100_000_000_000+serial, 10)},
	}
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return fmt.Sprintf("users/1%020d", serial) }

// ChatID implements [fake.Dialect]. Every room is a named space.
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string {
	return fmt.Sprintf("spaces/AAAA%07s", strconv.FormatInt(serial, 36))
}

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	return fmt.Sprintf("%s/messages/M%06d.M%06[2]d", chat.ID, serial)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	endpoint := router.Find(call, unknownPath)
	if endpoint.Name == tokenEndpoint.Name {
		return asserted(call.Params().Get("assertion")), endpoint
	} else if endpoint.Handle == nil {
		endpoint.Name = call.HTTP.Method + " " + call.HTTP.URL.Path
	}
	return fake.Credential{Token: call.BearerToken()}, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	return fake.JSON(refusal.Status, fake.Object{"error": fake.Object{"code": refusal.Status, "message": refusal.Text, "status": refusal.Code}})
}
