package benchmarks_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
)

// connections is how many keep-alive connections a client works over.
const connections = 8

const shortText = "The build passed, and the release is ready."

func buildConform(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "conform.exe")
	output, err := exec.CommandContext(b.Context(), "go", "build", "-o", path, "../cmd/conform").CombinedOutput()
	NewWithT(b).Expect(err).NotTo(HaveOccurred(), string(output))
	return path
}

// server is a process that has printed a line as `conform serve --json` does.
type server struct {
	Platform   string
	Connection map[string]string
	Targets    map[string]string
	Inspector  string

	process *exec.Cmd
	stdin   io.Writer
	stdout  *bufio.Reader
}

func startServer(b *testing.B, process *exec.Cmd) *server {
	g := NewWithT(b)
	// A process that is killed leaves its temporary files.
	process.Env = append(process.Environ(), "TMPDIR="+b.TempDir())
	stdin, err := process.StdinPipe()
	g.Expect(err).NotTo(HaveOccurred())
	stdout, err := process.StdoutPipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(process.Start()).To(Succeed())
	s := &server{process: process, stdin: stdin, stdout: bufio.NewReader(stdout)}
	b.Cleanup(s.stop)
	s.readAccess(b)
	return s
}

func (s *server) readAccess(b *testing.B) {
	line, err := s.stdout.ReadBytes('\n')
	NewWithT(b).Expect(json.Unmarshal(line, s)).To(Succeed(), "%s printed no line: %v", s.process, err)
}

func (s *server) stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func listen(b *testing.B) net.Listener {
	socket, err := new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0")
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	b.Cleanup(func() { _ = socket.Close() })
	return socket
}

// request is an HTTP request, cut where its Host goes, and what a good answer to it holds.
type request struct{ line, rest, success string }

func jsonPost(path, token, body, success string) request {
	return request{"POST " + path, fmt.Sprintf("Authorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		token, len(body), body), success}
}

// send is the bot's request to post a short text.
func (s *server) send(chat string) request {
	token, path, chatField := s.Connection["token"], "/api/chat.postMessage", "channel"
	if s.Platform != "slack" {
		path, chatField = "/bot"+token+"/sendMessage", "chat_id"
	}
	return jsonPost(path, token, fmt.Sprintf(`{%q:%q,"text":%q}`, chatField, chat, shortText), `"ok":true`)
}

// client writes to bare sockets, since an http.Client would take more of the machine than a server.
type client []connection

type connection struct {
	*bufio.ReadWriter
	host string
}

func connect(b *testing.B, url string, count int) (c client) {
	for range count {
		conn, err := new(net.Dialer).DialContext(b.Context(), "tcp", strings.TrimPrefix(url, "http://"))
		NewWithT(b).Expect(err).NotTo(HaveOccurred())
		b.Cleanup(func() { _ = conn.Close() })
		c = append(c, connection{bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn)), conn.RemoteAddr().String()})
	}
	return c
}

// rate makes that many requests, taking them in turn from the list, and gives how many it made a second.
func (c client) rate(b *testing.B, count int, requests ...request) float64 {
	var group errgroup.Group
	began := time.Now()
	for first, conn := range c {
		group.Go(func() (err error) {
			var answer bytes.Buffer
			for i := first; i < count && err == nil; i += len(c) {
				err = requests[i%len(requests)].exchange(conn, &answer)
			}
			return err
		})
	}
	NewWithT(b).Expect(group.Wait()).To(Succeed())
	return float64(count) / time.Since(began).Seconds()
}

func (r request) write(conn connection) error {
	for _, part := range []string{r.line, " HTTP/1.1\r\nHost: ", conn.host, "\r\n", r.rest} {
		_, _ = conn.WriteString(part)
	}
	return conn.Flush()
}

func (r request) exchange(conn connection, answer *bytes.Buffer) error {
	if err := r.write(conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(conn.Reader, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer.Reset()
	if _, err = answer.ReadFrom(response.Body); err == nil && (response.StatusCode != http.StatusOK || !bytes.Contains(answer.Bytes(), []byte(r.success))) {
		return fmt.Errorf("%s was answered with %s: %s", r.line, response.Status, answer)
	}
	return err
}
