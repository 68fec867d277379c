package fakeplatforms_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/qa"
)

// teletype is the QA channel with lines beside its HTTP. The first line is the token, "say CHAT
// TEXT" posts, and "here" answers a probe. GET /stream has the events as server-sent ones.
type teletype struct{ qa.Dialect }

func (teletype) Lines() *fake.SocketDialect {
	return &fake.SocketDialect{
		LineEnd: "\n", Probe: []byte("there?"),
		Login: func(line []byte) fake.Credential { return fake.Credential{Token: string(line)} },
		Route: func(call *fake.Call) (fake.Endpoint, bool) {
			words := strings.SplitN(string(call.Body), " ", 3)
			return fake.Endpoint{
				Name: "say", Effect: fake.Post,
				Handle: func(call *fake.Call) fake.Response {
					call.Post(call.Chat(words[1]), &fake.Message{Text: words[2]})
					return fake.Response{Body: []byte("said " + words[2])}
				},
				Refuse: func(refusal *fake.Refusal, _ time.Duration) fake.Response {
					return fake.Response{Body: []byte(refusal.Name + " " + words[2])}
				},
			}, words[0] == "say"
		},
		Received: func(socket *fake.Socket, line []byte) {
			if string(line) == "here" {
				socket.Probed()
			} else {
				socket.Send([]byte("welcome"))
			}
		},
	}
}

func (t teletype) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	credential, endpoint := t.Dialect.Route(call)
	if call.HTTP.URL.Path == "/stream" {
		endpoint = fake.Endpoint{Effect: fake.Receive, Handle: func(*fake.Call) fake.Response {
			return fake.Response{Socket: &fake.SocketDialect{
				EventStream: true,
				Opened:      func(socket *fake.Socket) { socket.Subscribe(0) },
				Frame:       func(_ *fake.Socket, event *fake.Event) []byte { return []byte("data:" + event.Message.Text) },
			}}
		}}
	}
	return credential, endpoint
}

var _ = Describe("a call that comes as a line", func() {
	var client *rig.Lines
	write := func(texts ...string) {
		for _, text := range texts {
			client.Write("say " + world.Group + " " + text)
		}
	}
	shown := func() (texts []string) {
		for _, message := range world.Ledger().Messages {
			texts = append(texts, message.Text)
		}
		return texts
	}
	BeforeEach(func() {
		world = rig.New(teletype{})
		client = rig.Dial(world.Bot.Settings())
		client.Write(world.Bot.Token)
		Expect(client.Next()).To(Equal("welcome"))
	})

	It("is in the ledger, in order with the requests on the same port", func() {
		write("a")
		Expect(client.Next()).To(Equal("said a"))
		post(nil)
		Expect(world.Ledger().Requests).To(HaveExactElements(HaveField("Endpoint", "say"), HaveField("Endpoint", "post")))
	})

	DescribeTable("loses the lines behind one that breaks the connection", func(kind fake.FaultKind, end error, landed ...string) {
		world.Arm(fake.Post, fake.Fault{Kind: kind})
		client.Write("say " + world.Group + " a\nsay " + world.Group + " b")
		Expect(client.Try()).Error().To(MatchError(end))
		Expect(shown()).To(HaveExactElements(landed))
	},
		Entry(nil, fake.CloseBefore, io.EOF), Entry(nil, fake.CloseAfter, io.EOF, "a"),
		Entry(nil, fake.ResetBefore, syscall.ECONNRESET), Entry(nil, fake.ResetAfter, syscall.ECONNRESET, "a"),
	)

	It("is refused in the endpoint's own words, until a rate limit is over", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.NativeError, Error: "forbidden"}, fake.Fault{Kind: fake.Throttle, Wait: time.Hour})
		write("a", "b", "c")
		Expect([]string{client.Next(), client.Next(), client.Next()}).To(Equal([]string{"forbidden a", "rate-limited b", "rate-limited c"}))
		Expect(shown()).To(BeEmpty())
	})

	It("holds up the lines behind it when it is slow", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Slow, Wait: 20 * time.Millisecond}, fake.Fault{Kind: fake.Hang, Wait: 20 * time.Millisecond})
		write("a", "b", "c")
		Expect([]string{client.Next(), client.Next(), client.Next()}).To(Equal([]string{"said a", "said b", "said c"}))
	})

	It("is never answered once it has frozen the world, and what follows it never lands", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.FreezeAfter})
		write("a", "b")
		Eventually(shown).Should(HaveLen(1))
		world.Server.CutConnections()
		world.Thaw()
		Expect(client.Try()).Error().To(HaveOccurred())
		Expect(shown()).To(Equal([]string{"a"}))
	})

	It("is waited for until the client has answered a probe", func() {
		caughtUp := make(chan []string, 1)
		go func() { world.CatchUp(context.Background()); caughtUp <- shown() }()
		Expect(client.Next()).To(Equal("there?"))
		write("a", "b")
		client.Write("here")
		Eventually(caughtUp).Should(Receive(Equal([]string{"a", "b"})))
	})

	It("goes on while the world's own port refuses new connections", func() {
		Expect(world.Plug()).To(Succeed())
		settings := world.Bot.Settings()
		client = rig.Dial(settings)
		client.Write(world.Bot.Token)
		Expect(client.Next()).To(Equal("welcome"))
		world.Unplug()
		Expect(net.Dial("tcp", net.JoinHostPort(settings["host"], settings["port"]))).Error().To(MatchError(syscall.ECONNREFUSED))
		write("a")
		Expect(client.Next()).To(Equal("said a"))
	})
})

var _ = Describe("an event stream", func() {
	It("carries each event as it comes, and ends when connections are cut", func() {
		world = rig.New(teletype{})
		request, _ := http.NewRequest(http.MethodGet, world.URL()+"/stream", nil)
		request.Header.Set("Authorization", fmt.Sprint("Bearer ", world.Bot.Token))
		response, err := http.DefaultClient.Do(request)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		Expect(response).To(HaveHTTPHeaderWithValue("Content-Type", "text/event-stream"))
		world.Say(fake.Message{Chat: world.Group, Text: "a"})
		body := bufio.NewReader(response.Body)
		Expect(body.ReadString('\n')).To(Equal("data:a\n"))
		Expect(body.ReadString('\n')).To(Equal("\n"))
		world.Server.CutConnections()
		_, err = io.Copy(io.Discard, body)
		Expect(err).To(MatchError(syscall.ECONNRESET))
	})
})
