package registry_test

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/slack"
	"github.com/conform/conform/fakeplatforms/telegram"
)

const (
	connections = 8
	// A turn lasts a few milliseconds, so the machine's noise falls on both sides alike.
	postsPerTurn = 50
)

// BenchmarkPlainPost compares a fake with a net/http handler that only gives a
// canned answer. Its "ratio" is the fake's requests a second over the handler's.
func BenchmarkPlainPost(b *testing.B) {
	b.Run("telegram", func(b *testing.B) {
		compare(b, telegram.Dialect{}, "chat_id", func(token string) string { return "/bot" + token + "/sendMessage" })
	})
	b.Run("slack", func(b *testing.B) {
		compare(b, slack.Dialect{}, "channel", func(string) string { return "/api/chat.postMessage" })
	})
}

func compare(b *testing.B, dialect fake.Dialect, chatField string, path func(token string) string) {
	server, err := fake.Listen(dialect, 0)
	if err != nil {
		b.Fatal(err)
	}
	defer server.Close()
	world := server.NewWorld()
	token := world.AddAccount().Token
	body := fmt.Sprintf(`{%q:%q,"text":"The build passed, and the release is ready."}`, chatField, world.AddChat(fake.Group))
	request := fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: fake\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", path(token), token, len(body), body)

	canned := []byte(`{"ok":true}`)
	bareServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(canned)
	}))
	defer bareServer.Close()

	faked, bare := connect(b, server.URL()), connect(b, bareServer.URL)
	for b.Loop() {
		if err := errors.Join(faked.takeTurn(request), bare.takeTurn(request)); err != nil {
			b.Fatal(err)
		}
	}
	posts := float64(b.N * connections * postsPerTurn)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(posts/faked.spent.Seconds(), "fake-req/s")
	b.ReportMetric(posts/bare.spent.Seconds(), "bare-req/s")
	b.ReportMetric(bare.spent.Seconds()/faked.spent.Seconds(), "ratio")
}

// client writes and reads bare sockets. An http.Client costs as much as a
// server, which would pull the ratio towards 1.
type client struct {
	conns []net.Conn
	spent time.Duration
}

func connect(b *testing.B, url string) *client {
	c := &client{}
	for range connections {
		conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = conn.Close() })
		c.conns = append(c.conns, conn)
	}
	return c
}

func (c *client) takeTurn(request []byte) error {
	start := time.Now()
	var group errgroup.Group
	for _, conn := range c.conns {
		group.Go(func() error { return postOver(conn, request) })
	}
	err := group.Wait()
	c.spent += time.Since(start)
	return err
}

// postOver counts on a short answer arriving in one read, and checks that it did.
func postOver(conn net.Conn, request []byte) error {
	buffer := make([]byte, 2048)
	for range postsPerTurn {
		if _, err := conn.Write(request); err != nil {
			return err
		}
		n, err := conn.Read(buffer)
		if err != nil {
			return err
		}
		if answer := buffer[:n]; !bytes.Contains(answer, []byte(`{"ok":true`)) || !bytes.HasSuffix(answer, []byte("}")) {
			return fmt.Errorf("the post was answered with %q", answer)
		}
	}
	return nil
}
