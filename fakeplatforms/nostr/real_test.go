package nostr

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/internal/needs"
)

// startRelay runs the real relay from a folder in which its packages are installed.
func startRelay(installed string) client {
	script, err := os.ReadFile(filepath.Join("testdata", "relay.mjs"))
	Expect(err).NotTo(HaveOccurred())
	server := exec.CommandContext(context.Background(), "node", "--input-type=module", "--eval", string(script))
	server.Dir, server.Stderr = installed, GinkgoWriter
	stdin, err := server.StdinPipe()
	Expect(err).NotTo(HaveOccurred())
	stdout, err := server.StdoutPipe()
	Expect(err).NotTo(HaveOccurred())
	Expect(server.Start()).To(Succeed())
	DeferCleanup(func() { _ = stdin.Close(); _ = server.Wait() })
	var port int
	Expect(fmt.Fscanln(stdout, &port)).To(Equal(1))
	return dial(fmt.Sprintf("ws://127.0.0.1:%d", port))
}

// exchange gives what a client can act on in all the answers to a frame: of a reason, only the
// prefix. A look-up that finds nothing marks their end.
func (c client) exchange(words ...any) (gist []string) {
	c.send(words...)
	c.send("REQ", "end", fake.Object{"ids": []string{strings.Repeat("0", 64)}})
	for answer := c.next(); answer.Raw != `["EOSE","end"]`; answer = c.next() {
		switch verb := answer.Get("0").Str; verb {
		case "OK":
			prefix, _, _ := strings.Cut(answer.Get("3").Str, ":")
			gist = append(gist, strings.TrimSpace(fmt.Sprintln(verb, answer.Get("2").Raw, prefix)))
		case "EVENT":
			gist = append(gist, fmt.Sprint(answer.Value()))
		default:
			gist = append(gist, verb)
		}
	}
	// Nothing says whether an OK comes before the event's own echo.
	slices.SortStableFunc(gist, func(a, b string) int { return strings.Compare(a[:1], b[:1]) })
	return gist
}

var _ = Describe("the fake beside a real relay", Label("real"), func() {
	var genuine client
	BeforeEach(func() {
		genuine = startRelay(needs.Folder(GinkgoT(), "CONFORM_TEST_NOSTR_RELAY", "docs/platforms/nostr.md"))
	})

	It("gives the same answers", func() {
		agree := func(answers int, words ...any) {
			GinkgoHelper()
			Expect(bot.exchange(words...)).To(And(Equal(genuine.exchange(words...)), HaveLen(answers)))
		}
		now := time.Now().Unix()
		aged := func(seconds int64) func(*event) { return func(e *event) { e.CreatedAt = now - seconds } }
		old, middle := message("old", aged(30)), message("middle", aged(20))
		recent := message("recent", aged(10), func(e *event) {
			e.Tags = append(e.Tags, []string{"e", old.ID}, []string{"note", "<&>\u2028\"\\\n\té"})
		})
		tampered, forged := *message("tampered"), message("forged", func(e *event) { e.signer = keyFrom(0) })
		tampered.Content = old.Content
		for _, e := range []*event{middle, recent, old, old, &tampered, forged} {
			agree(1, "EVENT", e)
		}

		mine := []string{world.Bot.UserID}
		agree(4, "REQ", "s", fake.Object{"kinds": []int{4}, "#p": []string{world.Direct}})
		agree(1, "REQ", "s", fake.Object{"#p": mine})
		agree(2, "REQ", "s", fake.Object{"#e": []string{old.ID}})
		agree(3, "REQ", "s", fake.Object{"authors": mine, "limit": 2})
		agree(2, "REQ", "s", fake.Object{"authors": mine, "since": now - 20, "until": now - 20})
		agree(2, "REQ", "s", fake.Object{"ids": []string{old.ID}}, fake.Object{"authors": mine, "until": now - 30})
		agree(1, "REQ", "s", fake.Object{"authors": mine, "kinds": []int{1}})

		agree(1, "REQ", "s", fake.Object{"authors": mine, "since": now})
		live := message("live")
		agree(2, "EVENT", live)
		agree(1, "EVENT", live)
		agree(0, "CLOSE", "s")
		agree(1, "EVENT", message("unheard"))
		agree(1, "NONSENSE")
	})

	DescribeTable("differs", func(words func() []any, faked, really string) {
		Expect(bot.exchange(words()...)).To(ConsistOf(faked))
		Expect(genuine.exchange(words()...)).To(ConsistOf(really))
	},
		Entry("in taking only the account's own key", func() []any {
			return []any{"EVENT", message("hi", func(e *event) { e.signer, e.PubKey = keyFrom(0), publicOf(keyFrom(0)) })}
		}, "OK false restricted", "OK true"),
		Entry("in having strfry's limit on dates", func() []any {
			return []any{"EVENT", message("hi", func(e *event) { e.CreatedAt += 3600 })}
		}, "OK false invalid", "OK true"),
		Entry("in having strfry's limit on size", func() []any { return []any{"EVENT", message(strings.Repeat("a", textOverflow))} }, "OK false invalid", "OK true"),
		Entry("in closing a subscription that has no filter", func() []any { return []any{"REQ", "s"} }, "CLOSED", "EOSE"),
	)
})
