package discord

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the wire protocol of the REST API and the gateway.
type Dialect struct{}

type object = fake.Object

const (
	// epoch is the start of a snowflake's time, in Unix milliseconds.
	epoch = 1_420_070_400_000
	// guildID is the one server, which holds every group and forum.
	guildID = "999999999999999999"
)

// The last digit of an id keeps apart the things that share a serial.
const (
	userDigit = iota + 1
	channelDigit
	otherDigit
)

// newID is a snowflake of 2022, and too large for a float to hold.
func newID(serial, digit int64) string { return strconv.FormatInt(1e18+10*serial+digit, 10) }

// snowflake is 0 for text that is none.
func snowflake(id string) uint64 {
	number, err := strconv.ParseUint(id, 10, 63)
	if err != nil {
		return 0
	}
	return number
}

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect]. Clients read the bot's id from the first part of a token.
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	id := newID(serial, userDigit)
	return fake.Identity{
		UserID: id, Name: botName(id), Token: base64.RawStdEncoding.EncodeToString([]byte(id)) + ".Gconfm." + secret,
		Connection: map[string]string{"botUserId": id, "applicationId": id, "guildId": guildID, "publicKey": publicKey(id)},
	}
}

func publicKey(applicationID string) string {
	key := sha256.Sum256([]byte(applicationID))
	return hex.EncodeToString(key[:])
}

// FileID implements [fake.Attacher].
func (Dialect) FileID(serial int64) string { return newID(serial, otherDigit) }

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return newID(serial, userDigit) }

// ChatID implements [fake.Dialect].
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string { return newID(serial, channelDigit) }

// MessageID implements [fake.Dialect]. The chat stands in for the machine that made the id.
func (Dialect) MessageID(chat *fake.Chat, serial int, now time.Time) string {
	id := uint64(now.UnixMilli()-epoch)<<22 | snowflake(chat.ID)/10%1024<<12 | uint64(serial%4096)
	if timeline := chat.Timeline(); len(timeline) > 0 {
		id = max(id, snowflake(timeline[len(timeline)-1].ID)+1)
	}
	return strconv.FormatUint(id, 10)
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, wait time.Duration) fake.Response {
	if refusal.Class == fake.RateLimit {
		return tooManyRequests(refusal, cmp.Or(wait, time.Second))
	}
	code, detail, isFormError := strings.Cut(refusal.Code, " ")
	// A gap's code is no number, and so becomes the general 0.
	number, _ := strconv.Atoi(code)
	answer := object{"message": refusal.Text, "code": number}
	if isFormError {
		path, reason, _ := strings.Cut(detail, " ")
		errors := object{"_errors": []object{{"code": reason, "message": refusal.Text}}}
		for _, field := range slices.Backward(strings.Split(path, ".")) {
			errors = object{field: errors}
		}
		answer["message"], answer["errors"] = "Invalid Form Body", errors
	}
	return fake.JSON(refusal.Status, answer)
}

func tooManyRequests(refusal *fake.Refusal, wait time.Duration) fake.Response {
	seconds := func(ms int64) string { return strconv.FormatFloat(float64(ms)/1000, 'f', 3, 64) }
	after := seconds(wait.Milliseconds())
	response := fake.JSON(refusal.Status, object{"message": refusal.Text, "retry_after": json.Number(after), "global": false}).WithRetryAfter(wait)
	for name, value := range map[string]string{
		"Limit": "5", "Remaining": "0", "Bucket": "channel", "Scope": "user",
		"Reset-After": after, "Reset": seconds(time.Now().Add(wait).UnixMilli()),
	} {
		response.Header.Set("X-RateLimit-"+name, value)
	}
	// Clients take a 429 without it for a ban by the proxy in front of Discord.
	response.Header.Set("Via", "1.1 google")
	return response
}
