package rig

import (
	"net"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
)

// Events opens a stream of server-sent events, with these lines in the request's header.
func (r *Rig) Events(path string, header ...string) *Lines {
	ginkgo.GinkgoHelper()
	host, port, _ := net.SplitHostPort(strings.TrimPrefix(r.URL(), "http://"))
	stream := Dial(map[string]string{"host": host, "port": port})
	stream.Write(append(append([]string{"GET " + path + " HTTP/1.1", "Host: " + host}, header...), "")...)
	gomega.Expect(stream.Event()).To(gomega.ContainElements("HTTP/1.1 200 OK", "Content-Type: text/event-stream"))
	return stream
}

// Event reads up to a blank line.
func (l *Lines) Event() (lines []string) {
	ginkgo.GinkgoHelper()
	for line := l.Next(); line != ""; line = l.Next() {
		lines = append(lines, line)
	}
	return lines
}
