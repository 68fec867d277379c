package fakeplatforms_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/qa"
)

// courier is the QA channel with every other transport. It words an event as its text
// and the count of its offers, such as "hi#1", and passes over the text "skip".
type courier struct {
	qa.Dialect
	inbound fake.Inbound
}

// retrying has a deadline that no spec meets unless it outwaits it.
var retrying = fake.Inbound{Acknowledged: true, Deadline: time.Hour, Retries: []time.Duration{0, time.Minute}}

func (c courier) Profile() *fake.Profile {
	profile := *c.Dialect.Profile()
	profile.Inbound = c.inbound
	return &profile
}

func (c courier) Identity(serial int64, secret string) fake.Identity {
	identity := c.Dialect.Identity(serial, secret)
	identity.WebhookSecret = secret
	return identity
}

func word(event *fake.Event) []byte {
	return fmt.Appendf(nil, "%s#%d", event.Message.Text, event.Offers)
}

func (courier) Push(event *fake.Event, secret string, proof fake.Proof) (http.Header, []byte) {
	return http.Header{"Proof": {string(proof)}, "Secret": {secret}, "Timed-Out": {strconv.FormatBool(event.TimedOut)}}, word(event)
}

func (c courier) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	credential, endpoint := c.Dialect.Route(call)
	if handle := courierPaths[call.HTTP.URL.Path]; handle != nil {
		endpoint = fake.Endpoint{Name: call.HTTP.URL.Path, Effect: fake.Receive, Handle: handle}
	}
	return credential, endpoint
}

var courierPaths = map[string]func(*fake.Call) fake.Response{
	"/exclusive": func(call *fake.Call) fake.Response {
		events, displaced := call.Poll(fake.Poll{Wait: time.Hour, Exclusive: true})
		return fake.JSON(http.StatusOK, fields{"events": len(events), "displaced": displaced})
	},
	"/webhook": func(call *fake.Call) fake.Response {
		err := call.SetWebhook(fake.Webhook{URL: call.Params().Get("url"), Secret: call.Params().Get("secret")})
		return fake.JSON(http.StatusOK, fields{"refused": err != nil})
	},
	"/socket": func(call *fake.Call) fake.Response {
		after, _ := strconv.Atoi(call.Params().Get("after"))
		return fake.Response{Socket: &fake.SocketDialect{
			Opened: func(socket *fake.Socket) { socket.Send([]byte("hello")); socket.Subscribe(after) },
			Received: func(socket *fake.Socket, frame []byte) {
				number, _ := strconv.Atoi(string(frame))
				socket.Acknowledge(number)
				socket.Send([]byte("read"))
			},
			Frame: func(_ *fake.Socket, event *fake.Event) []byte {
				if event.Message.Text == "skip" {
					return nil
				}
				return word(event)
			},
		}}
	},
}

func useCourier(inbound fake.Inbound) { world = rig.New(courier{inbound: inbound}) }

func say(texts ...string) {
	for _, text := range texts {
		world.Say(fake.Message{Chat: world.Group, Text: text})
	}
}

// steps lists the handovers so far, such as "offer 1", each with its fault.
func steps() (list []string) {
	for _, step := range world.Ledger().Handovers {
		entry := fmt.Sprint(step.Stage, " ", step.Event)
		if step.Fault != "" {
			entry += " " + string(step.Fault)
		}
		list = append(list, entry)
	}
	return list
}

// failFirst gives a fault to the first step of that stage.
func failFirst(stage fake.Stage, kind fake.FaultKind) {
	world.InterceptHandovers(func(step fake.Handover) (fault fake.Fault) {
		if step.Stage == stage {
			fault.Kind, kind = kind, ""
		}
		return fault
	})
}

func restart() {
	world.Server.CutConnections()
	world.Thaw()
}

// client is a bot's end of a socket.
type client struct{ *websocket.Conn }

// connect returns once the socket is subscribed.
func connect(after int) client {
	GinkgoHelper()
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + world.Bot.Token}}}
	conn, _, err := websocket.Dial(context.Background(), fmt.Sprint(world.URL(), "/socket?after=", after), options) //nolint:bodyclose // Dial closes it.
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = conn.CloseNow() })
	Expect(client{conn}.next()).To(Equal("hello"))
	return client{conn}
}

func (c client) next() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	_, frame, err := c.Read(ctx)
	return string(frame), err
}

func (c client) write(number int) {
	GinkgoHelper()
	Expect(c.Write(context.Background(), websocket.MessageText, []byte(strconv.Itoa(number)))).To(Succeed())
}

// ack also proves that no frame was waiting.
func (c client) ack(number int) {
	GinkgoHelper()
	c.write(number)
	Expect(c.next()).To(Equal("read"))
}

// push is a request to a webhook, which waits for the status to answer with.
type push struct {
	Body   string
	Header http.Header
	status chan int
}

type webhook struct {
	url    string
	pushes chan push
}

func serveWebhook() webhook {
	pushes, ended := make(chan push, 16), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		status := make(chan int, 1)
		pushes <- push{string(body), r.Header, status}
		select {
		case code := <-status:
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(code)
		case <-ended:
		}
	}))
	DeferCleanup(func() { close(ended); server.Close() })
	return webhook{server.URL, pushes}
}

func (w webhook) expect(body string) (next push) {
	GinkgoHelper()
	Eventually(w.pushes).WithPolling(time.Millisecond).Should(Receive(&next))
	Expect(next.Body).To(Equal(body))
	return next
}

func (p push) answer(status int) { p.status <- status }
