package benchmarks_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

const (
	million    = 1_000_000
	openAtOnce = 1000
	// A server that is new gets too few messages in these turns to forget any.
	comparedTurns = 15
)

// load is one way to bring a million messages to a platform.
type load struct {
	name, platform string
	// inbound has the user write them, and no bot takes them. Otherwise the bot sends them.
	inbound, manyChats bool
	prepare            func(*testing.B, *server)
}

var loads = []load{
	{name: "sends", platform: "telegram"},
	{name: "sends-many-chats", platform: "slack", manyChats: true},
	{name: "sends-open-polls", platform: "zalo", prepare: openPolls},
	{name: "sends-waiting-readers", platform: "telegram", prepare: openReaders},
	{name: "inbound", platform: "telegram", inbound: true},
	{name: "inbound-many-chats-and-bots", platform: "telegram", inbound: true, manyChats: true, prepare: addBots},
	{name: "inbound-silent-webhook", platform: "slack", inbound: true, prepare: setSilentWebhook},
	{name: "inbound-unread-sockets", platform: "slack", inbound: true, prepare: openSockets},
}

// BenchmarkMillion brings a million messages to `conform serve`, while its ledger is read as the
// inspector's page does. It reports the largest live heap of each half. Then that server and a new
// one take turns, and late/early is the median ratio of their rates.
func BenchmarkMillion(b *testing.B) {
	conform := buildConform(b)
	for _, l := range loads {
		b.Run(l.name, func(b *testing.B) {
			for b.Loop() {
				l.run(b, conform)
			}
		})
	}
}

func (l load) run(b *testing.B, conform string) {
	bring, heaps := l.start(b, conform)
	bring(million / 2)
	half := len(heaps())
	b.ReportMetric(bring(million/2), "req/s")
	b.ReportMetric(slices.Max(heaps()[:half]), "early-heap-MB")
	b.ReportMetric(slices.Max(heaps()[half-1:]), "late-heap-MB")
	bringToNew, _ := l.start(b, conform)
	var ratios []float64
	for range comparedTurns {
		ratios = append(ratios, bring(postsPerTurn)/bringToNew(postsPerTurn))
	}
	b.ReportMetric(median(ratios), "late/early")
	b.ReportMetric(0, "ns/op")
}

// start runs a server. Bring takes messages to it, and gives their rate.
func (l load) start(b *testing.B, conform string) (bring func(count int) float64, heaps func() []float64) {
	trace, err := os.Create(filepath.Join(b.TempDir(), "gc"))
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	defer trace.Close()
	process := exec.Command(conform, "serve", "--json", "--platform", l.platform)
	process.Env, process.Stderr = append(process.Environ(), "GODEBUG=gctrace=1"), trace
	s := startServer(b, process)
	requests, address := l.requests(b, s)
	if l.prepare != nil {
		l.prepare(b, s)
	}
	go s.followLedger()
	c := connect(b, address, connections)
	return func(count int) float64 { return c.rate(b, count, requests...) }, func() []float64 { return liveHeaps(b, trace.Name()) }
}

func (l load) requests(b *testing.B, s *server) (requests []request, address string) {
	chats := []string{s.Targets["group"]}
	// The platform starts with three of the 1,000 chats that it may have.
	for l.manyChats && len(chats) < 998 {
		chats = append(chats, s.control(b, "/chats", `{"kind":"group"}`).Get("id").Str)
	}
	for _, chat := range chats {
		if l.inbound {
			requests = append(requests, jsonPost(s.controlPath("/messages"), "", fmt.Sprintf(`{"chat":%q,"text":%q}`, chat, shortText), `"seq"`))
		} else {
			requests = append(requests, s.send(chat))
		}
	}
	if l.inbound {
		return requests, s.Inspector
	}
	return requests, s.Connection["baseUrl"]
}

var collection = regexp.MustCompile(`->(\d+) MB, `)

// liveHeaps reads what was left after each of the process's garbage collections.
func liveHeaps(b *testing.B, path string) (megabytes []float64) {
	trace, err := os.ReadFile(path)
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	for _, match := range collection.FindAllSubmatch(trace, -1) {
		live, _ := strconv.ParseFloat(string(match[1]), 64)
		megabytes = append(megabytes, live)
	}
	return megabytes
}

func (s *server) controlPath(path string) string { return "/api/platforms/" + s.Platform + path }

func (s *server) control(b *testing.B, path, body string) gjson.Result {
	return ask(b, s.Inspector, jsonPost(s.controlPath(path), "", body, ""))
}

func ask(b *testing.B, address string, r request) gjson.Result {
	var answer bytes.Buffer
	NewWithT(b).Expect(r.exchange(connect(b, address, 1)[0], &answer)).To(Succeed())
	return gjson.Parse(answer.String())
}

// followLedger ends when the server does.
func (s *server) followLedger() {
	for next := "0"; ; time.Sleep(100 * time.Millisecond) {
		response, err := http.Get(s.Inspector + s.controlPath("/ledger?wait=1s&after="+next))
		if err != nil {
			return
		}
		excerpt, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		next = gjson.GetBytes(excerpt, "next").Raw
	}
}

func leaveOpen(b *testing.B, address string, r request) {
	for _, conn := range connect(b, address, openAtOnce) {
		NewWithT(b).Expect(r.write(conn)).To(Succeed())
	}
}

func openPolls(b *testing.B, s *server) {
	leaveOpen(b, s.Connection["baseUrl"], jsonPost("/bot"+s.Connection["token"]+"/getUpdates", "", `{"timeout":"3600"}`, ""))
}

func openReaders(b *testing.B, s *server) {
	leaveOpen(b, s.Inspector, request{line: "GET " + s.controlPath("/messages?chat=direct&wait=5m"), rest: "\r\n"})
}

func addBots(b *testing.B, s *server) {
	for range 98 {
		s.control(b, "/bots", "{}")
	}
}

// setSilentWebhook names a port that takes connections, and never answers.
func setSilentWebhook(b *testing.B, s *server) {
	s.control(b, "/webhook", fmt.Sprintf(`{"url":"http://%s"}`, listen(b).Addr()))
}

func openSockets(b *testing.B, s *server) {
	url := ask(b, s.Connection["baseUrl"], jsonPost("/api/apps.connections.open", s.Connection["appToken"], "{}", `"url"`)).Get("url").Str
	NewWithT(b).Expect(url).To(HavePrefix(strings.Replace(s.Connection["baseUrl"], "http", "ws", 1) + "/"))
	for range openAtOnce {
		socket, _, err := websocket.Dial(b.Context(), url, nil) //nolint:bodyclose // An upgrade has no body.
		NewWithT(b).Expect(err).NotTo(HaveOccurred())
		b.Cleanup(func() { _ = socket.CloseNow() })
	}
}
