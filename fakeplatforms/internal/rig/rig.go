package rig

import (
	"bytes"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// Fields is a request's fields, or an object among them.
type Fields = map[string]any

// Rig is a world on a server of its own, with a bot and a chat of each kind.
type Rig struct {
	*fake.World
	Server               *fake.Server
	Bot                  *fake.Account
	Direct, Group, Forum string
}

// Answer is a response that has been read. Its Result is the body as JSON.
type Answer struct {
	gjson.Result
	Status int
	Header http.Header
	Body   string
}

// Text is the value at a path of the body.
func (a Answer) Text(path string) string { return a.Get(path).String() }

// New starts a rig that ends with the spec.
func New(dialect fake.Dialect) *Rig {
	ginkgo.GinkgoHelper()
	server, err := fake.Listen(dialect, 0)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	ginkgo.DeferCleanup(server.Close)
	return On(server)
}

// On makes a rig on a server that is running.
func On(server *fake.Server) *Rig {
	w := server.NewWorld()
	ginkgo.DeferCleanup(w.Close)
	return &Rig{w, server, w.AddAccount(), w.AddChat(fake.Direct), w.AddChat(fake.Group), w.AddChat(fake.Forum)}
}

// Each request has its own connection, so that Go's transport never repeats one.
var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// Try posts a body with the bot's token, and gives what could be read of the answer.
func (r *Rig) Try(path, contentType string, body []byte) (Answer, error) {
	return r.try(http.MethodPost, path, http.Header{"Content-Type": {contentType}, "Authorization": {"Bearer " + r.Bot.Token}}, body)
}

// Do makes a request with just these headers, which must be answered.
func (r *Rig) Do(method, path string, header http.Header, body []byte) Answer {
	ginkgo.GinkgoHelper()
	answer, err := r.try(method, path, header, body)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return answer
}

func (r *Rig) try(method, path string, header http.Header, body []byte) (Answer, error) {
	request, err := http.NewRequest(method, r.URL()+path, bytes.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return Answer{gjson.ParseBytes(data), response.StatusCode, response.Header, string(data)}, err
}

// Send is Try for a request that must be answered.
func (r *Rig) Send(path, contentType string, body []byte) Answer {
	ginkgo.GinkgoHelper()
	answer, err := r.Try(path, contentType, body)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return answer
}

// JSON sends fields as a JSON object.
func (r *Rig) JSON(path string, fields Fields) Answer {
	ginkgo.GinkgoHelper()
	body, err := json.Marshal(fields)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return r.Send(path, "application/json", body)
}

// Multipart sends strings as fields, and byte slices as files.
func (r *Rig) Multipart(path string, fields Fields) Answer {
	ginkgo.GinkgoHelper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, value := range fields {
		if data, isFile := value.([]byte); isFile {
			part, err := form.CreateFormFile(name, name+".bin")
			gomega.Expect(err).NotTo(gomega.HaveOccurred())
			gomega.Expect(part.Write(data)).To(gomega.Equal(len(data)))
		} else {
			gomega.Expect(form.WriteField(name, value.(string))).To(gomega.Succeed())
		}
	}
	gomega.Expect(form.Close()).To(gomega.Succeed())
	return r.Send(path, form.FormDataContentType(), body.Bytes())
}

// LastMessage is the newest message of the ledger.
func (r *Rig) LastMessage() fake.Message {
	ginkgo.GinkgoHelper()
	return last(r.Ledger().Messages)
}

// LastRequest is the newest request of the ledger.
func (r *Rig) LastRequest() fake.Request {
	ginkgo.GinkgoHelper()
	return last(r.Ledger().Requests)
}

func last[T any](items []T) T {
	ginkgo.GinkgoHelper()
	gomega.Expect(items).NotTo(gomega.BeEmpty())
	return items[len(items)-1]
}
