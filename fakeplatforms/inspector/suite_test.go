package inspector_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/inspector"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func TestInspector(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	RunSpecs(t, "Inspector")
}

type fields = rig.Fields

// site is an inspector on loopback. Its API and its bot are those of its first platform.
type site struct {
	*inspector.Platform
	url, api string
	bot      *rig.Rig
	// asked gets the query of each request that reaches the inspector, while it has room.
	asked chan string
}

func serve(dialects ...fake.Dialect) *site {
	GinkgoHelper()
	var servers []*fake.Server
	for _, dialect := range dialects {
		server, err := fake.Listen(dialect, 0)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Close)
		servers = append(servers, server)
	}
	in := inspector.New(servers...)
	DeferCleanup(in.Close)
	s := &site{Platform: in.Platforms()[0], asked: make(chan string, 100)}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case s.asked <- r.URL.RawQuery:
		default:
		}
		in.ServeHTTP(w, r)
	}))
	DeferCleanup(web.Close)
	s.url, s.api = web.URL, web.URL+"/api/platforms/"+s.Access().Platform
	s.reconnect()
	return s
}

func (s *site) reconnect() {
	targets := s.Access().Targets
	s.bot = &rig.Rig{World: s.World(), Bot: s.World().Accounts()[0], Direct: targets["direct"], Group: targets["group"], Forum: targets["forum"]}
}

// send takes headers as pairs of a name and a value.
func send(method, url, body string, headers ...string) rig.Answer {
	GinkgoHelper()
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return rig.Answer{Result: gjson.ParseBytes(data), Status: response.StatusCode, Header: response.Header, Body: string(data)}
}

func (s *site) get(path string) rig.Answer {
	GinkgoHelper()
	return succeeded(send(http.MethodGet, s.api+path, ""))
}

func (s *site) try(path string, body fields) rig.Answer {
	GinkgoHelper()
	data, err := json.Marshal(body)
	Expect(err).NotTo(HaveOccurred())
	return send(http.MethodPost, s.api+path, string(data))
}

func (s *site) post(path string, body fields) rig.Answer {
	GinkgoHelper()
	return succeeded(s.try(path, body))
}

func succeeded(answer rig.Answer) rig.Answer {
	GinkgoHelper()
	Expect(answer.Status).To(Equal(http.StatusOK), answer.Body)
	return answer
}

// botPosts and botPolls are for the QA channel.
func (s *site) botPosts(text string) rig.Answer {
	GinkgoHelper()
	return s.bot.JSON("/v1/post", fields{"chat": s.bot.Direct, "text": text})
}

func (s *site) botPolls(ack int) rig.Answer {
	GinkgoHelper()
	return s.bot.JSON("/v1/events", fields{"ack": ack, "waitMs": 30_000})
}

func beRefused(status int, pattern string) OmegaMatcher {
	return And(HaveField("Status", status), WithTransform(func(a rig.Answer) string { return a.Text("error") }, MatchRegexp(pattern)))
}
