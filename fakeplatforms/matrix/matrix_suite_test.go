package matrix_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/matrix"
)

func TestMatrix(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Matrix fake")
}

const v3 = "/_matrix/client/v3"

type object = map[string]any

// Each spec has a world of its own, with one bot and one group.
var (
	server  *fake.Server
	world   *fake.World
	bot     *fake.Account
	baseURL string
	room    string
	lastTxn int
)

var _ = BeforeSuite(func() {
	var err error
	server, err = fake.Listen(matrix.Dialect{}, 0)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(server.Close)
})

var _ = BeforeEach(func() {
	world = server.NewWorld()
	DeferCleanup(world.Close)
	baseURL, bot, room = world.URL(), world.AddAccount(), world.AddChat(fake.Group)
})

type answer struct {
	Status            int
	Code, Error, Body string
	header            http.Header
}

func (a answer) get(path string) gjson.Result { return gjson.Get(a.Body, path) }

func (a answer) strings(path string) (values []string) {
	for _, value := range a.get(path).Array() {
		values = append(values, value.String())
	}
	return values
}

// id is the event id of an answer that must be a success.
func (a answer) id() string {
	GinkgoHelper()
	Expect(a).To(succeed())
	return a.get("event_id").Str
}

func succeed() types.GomegaMatcher { return HaveField("Status", http.StatusOK) }

func beRefused(status int, code, text string) types.GomegaMatcher {
	return And(HaveField("Status", status), HaveField("Code", code), HaveField("Error", ContainSubstring(text)))
}

// callWith sends a reader or a string as it is, and any other body as JSON.
func callWith(header http.Header, method, path string, body any) answer {
	GinkgoHelper()
	var source io.Reader
	switch body := body.(type) {
	case nil:
	case io.Reader:
		source = body
	case string:
		source = strings.NewReader(body)
	default:
		encoded, err := json.Marshal(body)
		Expect(err).NotTo(HaveOccurred())
		source = strings.NewReader(string(encoded))
	}
	request, err := http.NewRequest(method, baseURL+path, source)
	Expect(err).NotTo(HaveOccurred())
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	a := answer{Status: response.StatusCode, Body: string(read), header: response.Header}
	a.Code, a.Error = a.get("errcode").Str, a.get("error").Str
	return a
}

func bearer(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }

func call(method, path string, body any) answer {
	return callWith(bearer(bot.Token), method, path, body)
}

func get(path string) answer { return call(http.MethodGet, path, nil) }

func inRoom(rest string) string { return v3 + "/rooms/" + url.QueryEscape(room) + rest }

func newTxn() string {
	lastTxn++
	return "txn" + strconv.Itoa(lastTxn)
}

func sendUnder(txn string, content any) answer {
	return call(http.MethodPut, inRoom("/send/m.room.message/"+txn), content)
}

func send(content any) answer { return sendUnder(newTxn(), content) }

func redactUnder(txn, id string, content object) answer {
	return call(http.MethodPut, inRoom("/redact/"+url.QueryEscape(id)+"/"+txn), content)
}

func redact(id string) answer { return redactUnder(newTxn(), id, object{}) }

// text is the content of a text message, with further keys and their values.
func text(body string, pairs ...any) object {
	content := object{"msgtype": "m.text", "body": body}
	for i := 0; i < len(pairs); i += 2 {
		content[pairs[i].(string)] = pairs[i+1]
	}
	return content
}

func formatted(html string) object {
	return text("plain", "format", "org.matrix.custom.html", "formatted_body", html)
}

func inThread(root, body string) object {
	return text(body, "m.relates_to", object{"rel_type": "m.thread", "event_id": root})
}

func edit(id, body string) object {
	return text("* "+body, "m.new_content", text(body), "m.relates_to", object{"rel_type": "m.replace", "event_id": id})
}

func say(words string) string { return world.Say(fake.Message{Chat: room, Text: words}) }

// seen is the text of each message that a human can see.
func seen() (texts []string) {
	for _, message := range world.Ledger().Messages {
		if !message.Deleted {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

func lastMessage() fake.Message {
	messages := world.Ledger().Messages
	return messages[len(messages)-1]
}

func lastRequest() fake.Request {
	requests := world.Ledger().Requests
	return requests[len(requests)-1]
}
