package ircwire

import (
	"strings"
	"testing"

	"github.com/ergochat/irc-go/ircmsg"
	. "github.com/onsi/gomega"
)

// FuzzMessage checks that no target, text or tag can start a second command, or change the meaning of the first.
func FuzzMessage(f *testing.F) {
	f.Add("#room", ":one\r\nQUIT\x00\x01", "a; b\r\n")
	f.Add("#a b", "text", "")
	f.Add("nick\r\nQUIT", "text", "")
	f.Fuzz(func(t *testing.T, target, text, tag string) {
		g, text := NewWithT(t), oneLine(text)
		line, err := format(map[string]string{"+a": tag}, "PRIVMSG", target, text)
		if err != nil {
			return
		}
		g.Expect(strings.IndexAny(line, "\x00\r\n")).To(Equal(len(line) - len("\r\n")))
		read, err := ircmsg.ParseLine(line)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(read.Params).To(Equal([]string{target, text}))
		g.Expect(read.AllTags()).To(Equal(map[string]string{"+a": tag}))
	})
}
