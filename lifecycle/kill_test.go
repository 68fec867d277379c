package lifecycle_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/boltstore"
)

// TestMain lets this binary be the gateway that is killed.
func TestMain(m *testing.M) {
	if dir := os.Getenv("LIFECYCLE_TEST_GATEWAY"); dir != "" {
		// It must not outlive a suite that has timed out.
		time.AfterFunc(time.Minute, func() { log.Fatal("the gateway was neither killed nor done") })
		runGateway(dir, os.Args[1], os.Args[2] == "last")
		return
	}
	m.Run()
}

// journalEntry is one thing that the platform has seen. An append outlives a kill.
type journalEntry struct {
	Post         *post
	Acknowledged int
}

func readJournal(dir string, c *chat) (acknowledged int) {
	content, _ := os.ReadFile(filepath.Join(dir, "journal"))
	for line := range bytes.Lines(content) {
		var entry journalEntry
		// A kill can cut a line short. Its call then had no effect.
		if json.Unmarshal(line, &entry) != nil {
			continue
		}
		if acknowledged = max(acknowledged, entry.Acknowledged); entry.Post != nil {
			if n := must(strconv.Atoi(entry.Post.ID)); n > len(c.posts) {
				c.posts = append(c.posts, *entry.Post)
			} else {
				c.posts[n-1] = *entry.Post
			}
		}
	}
	return acknowledged
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func chatOfEvent(n int) string { return fmt.Sprint("room ", n%3) }

// runGateway answers events until it is killed. The platform offers the first that is not
// acknowledged, and never an earlier one. The last life takes one event, and drains.
func runGateway(dir, help string, last bool) {
	c := newChat(able(DeliveryCapabilities{IdempotencyKey: help == "key", Reconcile: help == "look-up"}))
	next := readJournal(dir, c) + 1
	journal := must(os.OpenFile(filepath.Join(dir, "journal"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	note := func(entry journalEntry) { must(fmt.Fprintf(journal, "\n%s", must(json.Marshal(entry)))) }
	c.changed = func(p post) { note(journalEntry{Post: &p}) }

	var engine *Engine
	store := must(boltstore.Open(filepath.Join(dir, "store.db")))
	engine = must(Open(Config{Store: store, Clock: &clock{}, Handler: func(ctx context.Context, d *Dispatch) error {
		if must(strconv.Atoi(d.Text()))%2 == 0 {
			return answerLive(func() *Engine { return engine }, LivePartial, "re "+d.Text())(ctx, d)
		}
		return answer(ctx, d)
	}}))
	engine.Attach("bot", c, c.can)
	if !last {
		go func() { log.Fatal(engine.Run(ctx)) }()
	}
	fmt.Println("running")
	for ; ; next++ {
		// Events come faster than answers, so they are held to a small lead.
		for !last && len(must(store.OpenRecords())) > 5 {
			time.Sleep(time.Millisecond)
		}
		must(engine.Receive(ctx, said(chatOfEvent(next), strconv.Itoa(next))))
		if note(journalEntry{Acknowledged: next}); last {
			must(0, engine.Drain(ctx))
			return
		}
	}
}

var _ = DescribeTable("a gateway on disk that is killed again and again answers each acknowledged event once, in order", func(help string) {
	dir, random := GinkgoT().TempDir(), rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0))
	gateway := func(life string) *exec.Cmd {
		child := exec.Command(must(os.Executable()), help, life)
		child.Env, child.Stderr = append(os.Environ(), "LIFECYCLE_TEST_GATEWAY="+dir), GinkgoWriter
		return child
	}
	acknowledged := func() int { return readJournal(dir, newChat(Capabilities{})) }
	for kills := 0; kills < 25 || acknowledged() < 25; kills++ {
		Expect(kills).To(BeNumerically("<", 200), "the gateway has stopped taking events")
		child := gateway("killed")
		output := must(child.StdoutPipe())
		Expect(child.Start()).To(Succeed())
		Expect(bufio.NewReader(output).ReadString('\n')).To(Equal("running\n"))
		// The moment is meant to be arbitrary. On a slow disk the lives grow longer.
		time.Sleep(time.Duration(random.Int64N(int64(max(kills, 25)) * int64(time.Millisecond))))
		Expect(child.Process.Kill()).To(Succeed())
		Expect(child.Wait()).To(HaveOccurred())
	}
	Expect(gateway("last").Run()).To(Succeed())

	c, want, got := newChat(Capabilities{}), map[string][]string{}, map[string][]string{}
	for n := range readJournal(dir, c) {
		want[chatOfEvent(n+1)] = append(want[chatOfEvent(n+1)], fmt.Sprint("re ", n+1))
	}
	for _, p := range c.visible() {
		got[p.Chat] = append(got[p.Chat], p.Text)
	}
	Expect(got).To(Equal(want))
},
	Entry("with a key", "key"), Entry("with a look-up", "look-up"),
)
