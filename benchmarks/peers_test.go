package benchmarks_test

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/needs"
)

const (
	// A turn is short, so the machine's noise falls on both sides alike. Node has compiled its hot
	// code by the end of the turns that are not counted.
	postsPerTurn = 1000
	warmUpTurns  = 20
	countedTurns = 31
	starts       = 11
)

var peers = []struct{ platform, release, script string }{
	{"telegram", "telegram-test-api@4.2.1", "telegram-peer.cjs"},
	{"slack", "emulate@0.12.2", "slack-peer.mjs"},
}

// BenchmarkPeers compares `conform serve` with the fastest other stateful fake of a platform. Each
// figure is a median. A start lasts until the first post is answered. The peer's store is emptied
// between turns, and conform's is not.
func BenchmarkPeers(b *testing.B) {
	needs.Program(b, "node")
	needs.Program(b, "npm")
	conform := buildConform(b)
	for _, peer := range peers {
		b.Run(peer.platform, func(b *testing.B) {
			script := installPeer(b, peer.release, peer.script)
			ours := &contender{command: func() *exec.Cmd { return exec.Command(conform, "serve", "--json", "--platform", peer.platform) }}
			theirs := &contender{isPeer: true, command: func() *exec.Cmd {
				node := exec.Command("node", script, freePort(b))
				node.Env, node.Stderr = append(node.Environ(), "NODE_ENV=production"), os.Stderr
				return node
			}}
			for b.Loop() {
				for range starts {
					ours.restart(b)
					theirs.restart(b)
				}
				for turn := range warmUpTurns + countedTurns {
					ours.takeTurn(b, turn >= warmUpTurns)
					theirs.takeTurn(b, turn >= warmUpTurns)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours.rates), "conform-req/s")
			b.ReportMetric(median(theirs.rates), "peer-req/s")
			b.ReportMetric(median(ours.rates)/median(theirs.rates), "rate-ratio")
			b.ReportMetric(median(ours.startsMs), "conform-start-ms")
			b.ReportMetric(median(theirs.startsMs), "peer-start-ms")
			b.ReportMetric(median(ours.startsMs)/median(theirs.startsMs), "start-ratio")
		})
	}
}

// installPeer gives the path of a copy of the script that can import the package.
func installPeer(b *testing.B, release, script string) string {
	g, folder := NewWithT(b), b.TempDir()
	output, err := exec.CommandContext(b.Context(), "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder, release).CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), string(output))
	g.Expect(os.CopyFS(folder, os.DirFS("testdata/peers"))).To(Succeed())
	return filepath.Join(folder, script)
}

func freePort(b *testing.B) string {
	socket := listen(b)
	defer socket.Close()
	return strconv.Itoa(socket.Addr().(*net.TCPAddr).Port)
}

type contender struct {
	command func() *exec.Cmd
	isPeer  bool

	server          *server
	client          client
	startsMs, rates []float64
}

func (c *contender) restart(b *testing.B) {
	if c.server != nil {
		c.server.stop()
	}
	process, began := c.command(), time.Now()
	c.server = startServer(b, process)
	connect(b, c.server.Connection["baseUrl"], 1).rate(b, 1, c.server.send(c.server.Targets["group"]))
	c.startsMs, c.client = append(c.startsMs, time.Since(began).Seconds()*1000), nil
}

func (c *contender) takeTurn(b *testing.B, counted bool) {
	if c.client == nil {
		c.client = connect(b, c.server.Connection["baseUrl"], connections)
	}
	if c.isPeer {
		NewWithT(b).Expect(io.WriteString(c.server.stdin, "\n")).To(Equal(1))
		c.server.readAccess(b)
	}
	if rate := c.client.rate(b, postsPerTurn, c.server.send(c.server.Targets["group"])); counted {
		c.rates = append(c.rates, rate)
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
