//go:build linux

package benchmarks_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

const goAdapter = "../adapters/telegram"

// cost is what one use of a feature took. Memory is the peak of its largest process.
type cost struct {
	cases, crashes int
	wall, cpu      time.Duration
	megabytes      float64
}

func costOf(state *os.ProcessState, began time.Time) cost {
	return cost{wall: time.Since(began), cpu: state.UserTime() + state.SystemTime(), megabytes: float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

func (c cost) secondsPerCase() float64 { return c.wall.Seconds() / float64(c.cases) }

// BenchmarkFeatures times each feature through each interface: at its default size and, where it
// has a size, at ten times that.
func BenchmarkFeatures(b *testing.B) {
	needs.Program(b, "node")
	needs.Program(b, "python3")
	c := command{buildConform(b), b.TempDir()}
	adapters := [][2]string{{"builtin", "builtin:qa"}, {"go", goAdapter}, {"node", c.scaffold(b, "js")}, {"python", c.scaffold(b, "python")}}
	// That leaves Go's build in its cache, as on any run but the first.
	c.use(b, "replay", goAdapter, "send/short/direct/clean")

	for _, adapter := range adapters {
		compare(b, "run/"+adapter[0], func(b *testing.B, more int) cost {
			args := []string{adapter[1], "--schedules", strconv.Itoa(conformance.DefaultSchedules + more)}
			took := c.use(b, "run", args...)
			if more > 0 {
				// Random plans are heavier than the catalogue's cases. A shard has the same mix of both.
				tenth := c.use(b, "run", append(args, "--shard", "1/10")...)
				b.ReportMetric(10*took.secondsPerCase()/tenth.secondsPerCase(), "x-time-of-a-tenth")
			}
			return took
		})
		once(b, "replay/"+adapter[0], func(b *testing.B) cost {
			return c.use(b, "replay", adapter[1], "send/short/direct/crash-after-post.u0.a1")
		})
		once(b, "parity/"+adapter[0], func(b *testing.B) cost { return c.use(b, "parity", adapter[1], "--against", adapter[1]) })
	}
	for _, bot := range [][]string{{"go", "../examples/bot"}, {"node", "--", "node", "testdata/bots/bot.mjs"}, {"python", "--", "python3", "testdata/bots/bot.py"}} {
		once(b, "bot/"+bot[0], func(b *testing.B) cost {
			return c.use(b, "bot", append([]string{"--platform", "telegram"}, bot[1:]...)...)
		})
	}
	compare(b, "report", c.render)
	compare(b, "serve", c.serve)
	compare(b, "library", certifyHere)
}

func once(b *testing.B, name string, use func(*testing.B) cost) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			use(b).report(b)
		}
	})
}

// compare uses a feature with no more cases than it has by default, and then with nine times as many more.
func compare(b *testing.B, name string, use func(b *testing.B, more int) cost) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			small := use(b, 0)
			large := use(b, 9*small.cases)
			small.report(b)
			b.ReportMetric(float64(large.cases)/float64(small.cases), "x-cases")
			if small.crashes > 0 {
				b.ReportMetric(float64(large.crashes)/float64(small.crashes), "x-crashes")
			}
			b.ReportMetric(large.wall.Seconds()/small.wall.Seconds(), "x-time")
			b.ReportMetric(large.megabytes/small.megabytes, "x-memory")
			b.ReportMetric(large.cpu.Seconds()/large.wall.Seconds(), "large-cores")
		}
	})
}

func (c cost) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(c.cases), "cases")
	b.ReportMetric(c.wall.Seconds(), "s")
	b.ReportMetric(c.cpu.Seconds()/c.wall.Seconds(), "cores")
	b.ReportMetric(c.megabytes, "MB")
}

// command is the built conform, with a folder for its files.
type command struct{ path, dir string }

func (c command) exec(b *testing.B, args ...string) cost {
	forgetPeak(b)
	process, began := exec.CommandContext(b.Context(), c.path, args...), time.Now()
	output, err := process.CombinedOutput()
	NewWithT(b).Expect(err).NotTo(HaveOccurred(), string(output))
	return costOf(process.ProcessState, began)
}

func (c command) scaffold(b *testing.B, language string) string {
	folder := filepath.Join(c.dir, language)
	c.exec(b, "init", "--lang", language, folder)
	return folder
}

func (c command) lastReport() string { return filepath.Join(c.dir, "report.json") }

// use runs a subcommand that must pass.
func (c command) use(b *testing.B, name string, args ...string) cost {
	took := c.exec(b, append([]string{name, "--report", c.lastReport()}, args...)...)
	report, err := reports.ReadFile(c.lastReport())
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	took.cases, took.crashes = report.Stats.Cases, report.Stats.Crashes
	return took
}

// render reads a run's report, with its cases repeated, and writes it in each other format.
func (c command) render(b *testing.B, more int) cost {
	g := NewWithT(b)
	c.use(b, "run", "builtin:qa")
	report, err := reports.ReadFile(c.lastReport())
	g.Expect(err).NotTo(HaveOccurred())
	for i, repeated := range slices.Repeat(report.Cases, more/len(report.Cases)) {
		repeated.ID = "copy" + strconv.Itoa(i/len(report.Cases)) + "-" + repeated.ID
		report.Cases = append(report.Cases, repeated)
	}
	file, err := os.Create(c.lastReport())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(reports.WriteJSON(file, report)).To(Succeed())
	g.Expect(file.Close()).To(Succeed())
	stem := filepath.Join(c.dir, "again")
	took := c.exec(b, "report", c.lastReport(), "--report", stem+".html", "--report", stem+".xml", "--report", stem+".md")
	took.cases = len(report.Cases)
	return took
}

// serve counts a post as a case. Its client runs beside it, and is not counted.
func (c command) serve(b *testing.B, more int) cost {
	forgetPeak(b)
	posts := 50_000 + more
	process, began := exec.CommandContext(b.Context(), c.path, "serve", "--json", "--platform", "telegram"), time.Now()
	s := startServer(b, process)
	connect(b, s.Connection["baseUrl"], connections).rate(b, posts, s.send(s.Targets["group"]))
	s.stop()
	took := costOf(process.ProcessState, began)
	took.cases = posts
	return took
}

// forgetPeak resets this process's peak of memory, which a child would start from.
func forgetPeak(b *testing.B) {
	debug.FreeOSMemory()
	NewWithT(b).Expect(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)).To(Succeed())
}

// certifyHere calls the library in this process.
func certifyHere(b *testing.B, more int) cost {
	g := NewWithT(b)
	usage := func() (cpu time.Duration, megabytes float64) {
		var used syscall.Rusage
		g.Expect(syscall.Getrusage(syscall.RUSAGE_SELF, &used)).To(Succeed())
		return time.Duration(used.Utime.Nano() + used.Stime.Nano()), float64(used.Maxrss) / 1024
	}
	forgetPeak(b)
	began := time.Now()
	before, _ := usage()
	adapter, err := launcher.Prepare(b.Context(), "builtin:qa", launcher.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	defer adapter.Close()
	report, err := conformance.Run(b.Context(), adapter, conformance.Options{Schedules: conformance.DefaultSchedules + more})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Verdict).To(Equal(reports.Certified))
	after, megabytes := usage()
	return cost{report.Stats.Cases, report.Stats.Crashes, time.Since(began), after - before, megabytes}
}
