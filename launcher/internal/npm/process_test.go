package npm_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/conform/conform/launcher/internal/npm"
	"github.com/conform/conform/lifecycle"
)

// scripted is an adapter that runs each text as a script, and gives its value as the id.
const scripted = `
import dgram from "node:dgram";
import net from "node:net";
import tls from "node:tls";
import https from "node:https";
console.log("loading");
setInterval(() => {}, 1000);
const failed = (socket) => new Promise((_, reject) => socket.on("error", reject));
export const createSlackAdapter = (options) => ({
  encodeThreadId: () => "",
  decodeThreadId: () => ({}),
  postMessage: async (_, { markdown }) => ({ id: await eval(markdown) }),
});`

var _ = Describe("the bridge's process", Ordered, func() {
	var (
		bridge  process
		adapter lifecycle.Adapter
	)
	BeforeAll(func(ctx context.Context) {
		r := newRegistry()
		r.source = scripted
		command, err := npm.Install(ctx, "adapter", "", r.run)
		Expect(err).NotTo(HaveOccurred())
		bridge = start(command)
		adapter, err = bridge.Open(ctx, lifecycle.Account{
			ID:         "a",
			Connection: lifecycle.Connection{"baseUrl": "http://127.0.0.1:1", "token": "t"},
			Config:     json.RawMessage(`{"userName": "configured", "apiUrl": "https://slack.test"}`),
		})
		Expect(err).NotTo(HaveOccurred())
	})
	evaluate := func(script string) (string, error) {
		parts, err := adapter.Send(context.Background(), sendRequest(lifecycle.Message{}, lifecycle.Payload{Text: script, Format: lifecycle.Markdown}))
		if err != nil {
			return "", err
		}
		return parts[0].PlatformMessageID, nil
	}

	It("moves what the package prints to stderr", func() {
		Eventually(bridge.stderr).Should(gbytes.Say("loading"))
	})

	It("answers a later call while an earlier one waits", func() {
		first := make(chan string, 1)
		go func() {
			id, _ := evaluate(`new Promise((resolve) => { globalThis.release = resolve; console.log("waiting") })`)
			first <- id
		}()
		Eventually(bridge.stderr, "5s").Should(gbytes.Say("waiting"))
		Expect(evaluate(`release("first"), "second"`)).To(Equal("second"))
		Eventually(first, "5s").Should(Receive(Equal("first")))
	})

	It("reads a line that arrives in many pieces", func() {
		long := strings.Repeat("界", 100_000)
		Expect(evaluate(`"` + long + `"`)).To(Equal(long))
	})

	It("says that it lacks render", func(ctx context.Context) {
		Expect(adapter.Render(ctx, lifecycle.RenderRequest{})).Error().To(MatchError(errors.ErrUnsupported))
	})

	It("lets config set any option but the API URL", func() {
		Expect(evaluate(`[options.userName, options.botToken, options.apiUrl].join()`)).To(Equal("configured,t,http://127.0.0.1:1/api/"))
	})

	It("passes on an error that says nothing as unknown", func() {
		Expect(evaluate(`throw new Error("403 Forbidden")`)).Error().To(MatchError(
			&lifecycle.Failure{Kind: lifecycle.KindUnknown, Sent: lifecycle.SentMaybe, Message: "403 Forbidden"}))
	})

	DescribeTable("refuses a socket that is not to loopback",
		func(script, host string) {
			Expect(evaluate(script)).Error().To(failure(lifecycle.KindTransient, lifecycle.SentNo))
			Eventually(bridge.stderr).Should(gbytes.Say("conform refused a connection to " + host))
		},
		Entry("fetch", `fetch("https://fetch.test")`, "fetch.test"),
		Entry("https", `failed(https.get("https://https.test"))`, "https.test"),
		Entry("tls", `failed(tls.connect(443, "tls.test"))`, "tls.test"),
		Entry("tcp", `failed(new net.Socket().connect("80", "tcp.test"))`, "tcp.test"),
		Entry("udp", `dgram.createSocket("udp4").send("hi", 53, "udp.test")`, "udp.test"),
		Entry("a name that starts like loopback", `failed(net.connect(80, "127.0.0.1.test"))`, "127.0.0.1.test"),
	)
})
