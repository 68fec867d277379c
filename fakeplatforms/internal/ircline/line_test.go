package ircline_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/internal/ircline"
)

// FuzzParse checks that only a line's last parameter can be empty or hold a space.
func FuzzParse(f *testing.F) {
	f.Add([]byte(`@a=b\sc;d :nick!user@host privmsg  #room :hello :) `))
	f.Add([]byte("@ :"))
	f.Fuzz(func(t *testing.T, frame []byte) {
		g, line := NewWithT(t), ircline.Parse(frame)
		g.Expect(line.Command).NotTo(ContainSubstring(" "))
		for i, param := range line.Params {
			g.Expect(string(frame)).To(ContainSubstring(param))
			if i < len(line.Params)-1 {
				g.Expect(param).To(MatchRegexp(`^[^ :][^ ]*$`))
			}
		}
	})
}

// FuzzFormat checks that any tag and any text make one line, from which they are read back.
func FuzzFormat(f *testing.F) {
	f.Add("a; b\\\r\n\\s\\", " :one\r\ntwo ")
	f.Fuzz(func(t *testing.T, tag, text string) {
		g, tags, text := NewWithT(t), ircline.Tags{"+a": tag, "b": ""}, ircline.Flatten(text)
		written := ircline.Format(tags, ":nick PRIVMSG #room :%s", text)
		g.Expect(strings.IndexAny(string(written), "\r\n")).To(Equal(-1))
		g.Expect(ircline.Parse(written)).To(Equal(ircline.Line{Tags: tags, Command: "PRIVMSG", Params: []string{"#room", text}}))
	})
}
