package qaadapter_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/launcher/internal/qaadapter"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func runSchedules(b *testing.B, channel crashsim.InProcess, options conformance.Options) {
	options.Focus = regexp.MustCompile("^random/")
	report, err := conformance.Run(b.Context(), channel, options)
	if err != nil {
		b.Fatal(err)
	}
	if report.Verdict != reports.Certified || report.Stats.Schedules != options.Schedules || report.Stats.PassedOnlyAlone > 0 {
		b.Fatalf("%+v of %d plans: %+v %+v", report.Summary, options.Schedules, report.Failures, report.Undecided)
	}
}

// BenchmarkSchedules times random plans in this process, and then the very requests that
// they make against a server that only writes an answer of the same size.
func BenchmarkSchedules(b *testing.B) {
	const plans = 10_000
	var tape recorder
	runSchedules(b, func() lifecycle.Channel { return qaadapter.Over(tape.over(newTransport())) }, conformance.Options{Schedules: plans})
	for b.Loop() {
		// The bare requests go before and after, since a machine's speed drifts.
		before, began := tape.play(b), time.Now()
		runSchedules(b, qaadapter.New, conformance.Options{Schedules: plans})
		whole := time.Since(began).Seconds()
		bare := (before + tape.play(b)).Seconds() / 2
		b.ReportMetric(plans/whole/float64(runtime.GOMAXPROCS(0)), "plans/s/core")
		b.ReportMetric(float64(len(tape.exchanges))/plans, "requests/plan")
		b.ReportMetric(bare/whole, "of-bare-rate")
	}
}

// BenchmarkSchedulesMemory compares the live heap late in a long run with that early in it.
func BenchmarkSchedulesMemory(b *testing.B) {
	const plans, every = 200_000, 5000
	for b.Loop() {
		var heaps []float64
		runSchedules(b, qaadapter.New, conformance.Options{Schedules: plans, Progress: func(done, _ int) {
			if done%every == 0 && done < plans {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				heaps = append(heaps, float64(stats.HeapAlloc)/1e6)
			}
		}})
		quarter := len(heaps) / 4
		early, late := mean(heaps[:quarter]), mean(heaps[len(heaps)-quarter:])
		b.ReportMetric(early, "early-MB")
		b.ReportMetric(late, "late-MB")
		b.ReportMetric(late/early, "late/early")
	}
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func newTransport() *http.Transport { return &http.Transport{MaxIdleConnsPerHost: 256} }

type exchange struct {
	path        string
	header      http.Header
	body        []byte
	answerBytes int64
}

type recorder struct {
	mu        sync.Mutex
	exchanges []exchange
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (t *recorder) over(next http.RoundTripper) roundTripper {
	return func(r *http.Request) (*http.Response, error) {
		body, err := io.ReadAll(r.Body)
		if _ = r.Body.Close(); err != nil {
			return nil, err
		}
		sent := r.Clone(r.Context())
		sent.Body = io.NopCloser(bytes.NewReader(body))
		response, err := next.RoundTrip(sent)
		e := exchange{path: r.URL.RequestURI(), header: r.Header, body: body}
		if err == nil {
			e.answerBytes = response.ContentLength
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		t.exchanges = append(t.exchanges, e)
		return response, err
	}
}

// play makes the requests from 64 clients, as many as a cohort has.
func (t *recorder) play(b *testing.B) time.Duration {
	filler := make([]byte, 1<<20)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		size, _ := strconv.Atoi(r.Header.Get("Answer-Bytes"))
		_, _ = w.Write(filler[:size])
	}))
	defer server.Close()
	client, began := &http.Client{Transport: newTransport()}, time.Now()
	var next atomic.Int64
	var clients sync.WaitGroup
	for range 64 {
		clients.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(t.exchanges); i = int(next.Add(1)) - 1 {
				e := t.exchanges[i]
				request, _ := http.NewRequestWithContext(b.Context(), http.MethodPost, server.URL+e.path, bytes.NewReader(e.body))
				request.Header = e.header
				request.Header.Set("Answer-Bytes", strconv.FormatInt(e.answerBytes, 10))
				response, err := client.Do(request)
				if err != nil {
					b.Error(err)
					return
				}
				_, _ = io.Copy(io.Discard, response.Body)
				_ = response.Body.Close()
			}
		})
	}
	clients.Wait()
	return time.Since(began)
}
