package protocol_test

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func withExtra(value string) string { return `"result":{"parts":[]},"extra":` + value }

func pastLimit(words string) OmegaMatcher {
	return And(MatchError(protocol.ErrGone), MatchError(lifecycle.ErrPastLimit), MatchError(ContainSubstring(words)))
}

// silentGateway answers no submit.
type silentGateway struct{ lifecycle.Gateway }

func (silentGateway) Submit(ctx context.Context, _ lifecycle.Message) (lifecycle.Receipt, error) {
	<-ctx.Done()
	return lifecycle.Receipt{}, ctx.Err()
}

var _ = Describe("a client's limits", func() {
	var a *rawAdapter
	BeforeEach(func() { a = openRaw() })

	open := func(id string, account lifecycle.Account) {
		GinkgoHelper()
		opened := start(func() (lifecycle.Adapter, error) { return a.client.Open(ctx, account) })
		a.hears()
		a.answers(id, `"result":{}`)
		var err error
		a.remote, err = opened()
		Expect(err).NotTo(HaveOccurred())
	}
	// flood writes until the spec closes the pipe.
	flood := func(line func(n int) string) {
		go func(p *peer) {
			for n, err := 0, error(nil); err == nil; n++ {
				_, err = fmt.Fprintln(p.writer, line(n))
			}
		}(a.peer)
	}

	DescribeTable("let through a line", func(value string) {
		Expect(a.sendAnswered(withExtra(value))).To(BeEmpty())
		Expect(a.client.Err()).To(Succeed())
	},
		Entry("that nests 128 deep", nested(127)),
		Entry("whose brackets and commas are in a string", `"\\\"`+strings.Repeat("[,", 300_000)+`"`),
	)

	DescribeTable("end the connection at a line", func(value, words string) {
		Expect(a.sendAnswered(withExtra(value))).Error().To(pastLimit(words))
		Expect(a.client.Err()).To(pastLimit(words))
	},
		Entry("that nests 129 deep", nested(128), "nests more than 128 deep"),
		Entry("that is too deep to decode at all", nested(20_000), "nests more than 128 deep"),
		Entry("with too many values", "["+strings.Repeat("0,", 250_000)+"0]", "more than 250000 values"),
	)

	It("end it at a line that is too long", func() {
		sent := a.send(ctx)
		Expect(a.writer.Write(make([]byte, protocol.MaxLineBytes))).Error().NotTo(HaveOccurred())
		Expect(sent()).Error().To(pastLimit("longer than 32 MiB"))
	})

	It("end it when the open accounts are over their quota, and forget a closed one", func() {
		large := partsNamed(strings.Repeat("x", quota*2/3))
		answerLarge := func(id string) {
			GinkgoHelper()
			sent := a.send(ctx)
			a.answers(id, large)
			Expect(sent()).To(HaveLen(1))
		}
		answerLarge("3")
		closed := start(func() (any, error) { return nil, a.remote.Close(ctx) })
		a.hears()
		a.answers("4", `"result":{}`)
		Expect(closed()).Error().NotTo(HaveOccurred())

		open("5", account)
		answerLarge("6")
		answerLarge("7")
		Eventually(a.client.Err).Should(pastLimit("over 2 MiB for the accounts that were open"))
	})

	It("end it when too many requests are open", func() {
		open("3", lifecycle.Account{ID: "a2", Gateway: silentGateway{}})
		flood(func(n int) string {
			return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"submit","params":{"accountId":"a2","message":{"id":"m","target":{"kind":"direct","id":"1"},"payloads":[{"text":"x"}]}}}`, n)
		})
		Eventually(a.client.Err).Should(pastLimit("over 10000 requests open"))
	})

	It("end it when the adapter has left too much unread", func() {
		long := lifecycle.Account{ID: "a2", Config: []byte("{}"), StateDir: strings.Repeat("x", 8<<20)}
		waiting, stop := context.WithCancel(ctx)
		defer stop()
		start(func() (lifecycle.Adapter, error) { return a.client.Open(waiting, account) })
		Expect(a.reader.Read(make([]byte, 1))).To(Equal(1))
		for range 9 {
			start(func() (lifecycle.Adapter, error) { return a.client.Open(waiting, long) })
		}
		flood(func(int) string { return "" })
		Eventually(a.client.Err).Should(pastLimit("over 64 MiB unread on its stdin"))
	})

	It("keep only the start of an error's text", func() {
		Expect(a.sendAnswered(`"error":{"code":1,"message":"` + strings.Repeat("x", 1<<20) + `"}`)).Error().
			To(MatchError("error 1: " + strings.Repeat("x", 64<<10)))
	})
})
