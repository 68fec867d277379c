package rig

import (
	"context"
	"io"
	"net"
	"net/textproto"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
)

// Lines is a client that speaks in lines on TCP.
type Lines struct {
	conn  net.Conn
	lines *textproto.Conn
}

// Dial connects to the host and port of an account's settings, until the spec ends.
func Dial(settings map[string]string) *Lines {
	ginkgo.GinkgoHelper()
	conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", net.JoinHostPort(settings["host"], settings["port"]))
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	ginkgo.DeferCleanup(func() { _ = conn.Close() })
	return &Lines{conn, textproto.NewConn(conn)}
}

// Write sends each line with CRLF.
func (l *Lines) Write(lines ...string) {
	ginkgo.GinkgoHelper()
	for _, line := range lines {
		gomega.Expect(io.WriteString(l.conn, line+"\r\n")).Error().NotTo(gomega.HaveOccurred())
	}
}

// Try reads the next line, or gives the error with which the connection ended.
func (l *Lines) Try() (string, error) {
	_ = l.conn.SetReadDeadline(time.Now().Add(30 * time.Second))
	return l.lines.ReadLine()
}

// Next reads a line that must come.
func (l *Lines) Next() string {
	ginkgo.GinkgoHelper()
	line, err := l.Try()
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return line
}
