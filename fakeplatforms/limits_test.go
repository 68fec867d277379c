package fakeplatforms_test

import (
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/irc"
	"github.com/conform/conform/fakeplatforms/slack"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

var _ = Describe("a request", func() {
	const asJSON, asForm = "application/json", "application/x-www-form-urlencoded"
	postWith := func(extra string) rig.Answer {
		return world.Send("/v1/post", asJSON, []byte(`{"chat":"`+world.Group+`","text":"[[[","extra":`+extra+`}`))
	}

	It("may have JSON 128 deep, and no deeper", func() {
		Expect(postWith(nested(127)).Status).To(Equal(http.StatusOK))
		Expect(postWith(`"\"` + nested(200) + `"`).Status).To(Equal(http.StatusOK))
		Expect(postWith(nested(128)).Status).To(Equal(http.StatusBadRequest))
		Expect(world.LastRequest()).To(HaveField("Refusal.Name", "too-complex"))
	})

	It("is refused with over 100,000 values, or 1,000 fields", func() {
		Expect(postWith("[" + strings.Repeat("0,", 100_000) + "0]").Text("error")).To(Equal("too_complex"))
		Expect(world.Send("/v1/post", asForm, []byte(strings.Repeat("a=b&", 1001))).Text("error")).To(Equal("too_complex"))
	})

	It("gets the platform's own error for deep JSON inside a field", func() {
		in := rig.New(slack.Dialect{})
		Expect(in.Send("/api/chat.postMessage", asForm, []byte("channel="+in.Group+"&blocks="+nested(129))).Text("error")).To(Equal("invalid_blocks_format"))
	})

	It("may upload a file that is deep JSON", func() {
		Expect(world.Send("/v1/upload?name=a.json", asJSON, []byte(nested(1000))).Status).To(Equal(http.StatusOK))
	})

	It("is refused with headers far over 64 KiB", func() {
		header := http.Header{"Padding": {strings.Repeat("a", 70<<10)}}
		Expect(world.Do(http.MethodPost, "/v1/post", header, nil).Status).To(Equal(http.StatusRequestHeaderFieldsTooLarge))
	})
})

var _ = It("ends a connection whose line reaches 4 MiB", func() {
	client := rig.Dial(rig.New(irc.Dialect{}).Bot.Settings())
	client.Write("PING :" + strings.Repeat("a", 4<<20-len("PING :\r")))
	Expect(client.Try()).Error().To(Or(MatchError(io.EOF), MatchError(ContainSubstring("reset"))))
})

var _ = It("takes JSON for valid only within the limits", func() {
	Expect([]bool{fake.ValidJSON(nested(128)), fake.ValidJSON(nested(129)), fake.ValidJSON("[")}).To(Equal([]bool{true, false, false}))
})
