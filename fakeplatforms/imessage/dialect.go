package imessage

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"net/http"
	"path/filepath"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the JSON-RPC of imsg.
type Dialect struct{}

//go:embed imsg.sh
var script []byte

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Script implements [fake.Program].
func (Dialect) Script() (name string, text []byte) { return "imsg", script }

// Identity implements [fake.Dialect]. A Mac has no token. The key in the database's path is as
// hard to guess as one, since it lets a client have files read, but it may be logged.
func (d Dialect) Identity(serial int64, secret string) fake.Identity {
	handle := d.HumanID(serial)
	return fake.Identity{UserID: handle, Token: fmt.Sprintf("%.12x", fake.HMAC(secret)), Connection: map[string]string{"handle": handle}}
}

// Configure implements [fake.Configurer].
func (Dialect) Configure(bot *fake.Account, settings map[string]string) {
	settings["dbPath"] = filepath.Join(filepath.Dir(settings["cliPath"]), settings["port"], bot.Token, "chat.db")
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return fmt.Sprintf("+1555%07d", serial) }

// ChatID implements [fake.Dialect]. It is the chat's rowid.
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string { return strconv.FormatInt(serial, 10) }

// MessageID implements [fake.Dialect]. It is the message's guid.
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	return guid(chat, rowID(serial))
}

func guid(chat *fake.Chat, row int) string {
	return fmt.Sprintf("%08X-0000-4000-8000-%012X", crc32.ChecksumIEEE([]byte(chat.ID)), row)
}

// rowID leaves a row free behind each message, for its reflection.
func rowID(serial int) int { return 1000 + 2*serial }

// Route implements [fake.Dialect]. There is no HTTP.
func (Dialect) Route(*fake.Call) (fake.Credential, fake.Endpoint) {
	return fake.Credential{}, fake.Refusing("http", noDiskAccess)
}

// Refuse implements [fake.Dialect], for a request by HTTP. Each call words its own errors.
func (Dialect) Refuse(*fake.Refusal, time.Duration) fake.Response {
	return fake.HTMLPage(http.StatusBadRequest, "This is imsg: run cliPath rpc --db dbPath")
}
