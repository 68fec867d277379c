package fakeplatforms

import (
	"net"
	"net/http"
	"slices"
	"time"
)

// Fault is trouble for one request. The zero Fault is none.
type Fault struct {
	Kind FaultKind `json:"kind"`
	// Error names one of the profile's Refusals, for NativeError. One that has a
	// Form stays in force for every later post of that form.
	Error string `json:"error,omitempty"`
	// Wait is the wait that Throttle asks for, or how long Hang and Slow take.
	Wait time.Duration `json:"wait,omitempty"`
}

// FaultKind is a way to fail. Real clients treat each of them differently.
type FaultKind string

// "Before" faults leave the request unapplied, and "after" faults apply it first.
// To refuse connections altogether, see [World.Unplug].
const (
	CloseBefore       FaultKind = "close-before"
	CloseAfter        FaultKind = "close-after"
	ResetBefore       FaultKind = "reset-before"
	ResetAfter        FaultKind = "reset-after"
	ServerErrorBefore FaultKind = "5xx-before"
	ServerErrorAfter  FaultKind = "5xx-after"
	// The proxy faults answer 502 with an HTML page. ProxyTimeout answers 504 with one,
	// after the request is applied, and Portal 200, before.
	ProxyBefore  FaultKind = "proxy-before"
	ProxyAfter   FaultKind = "proxy-after"
	ProxyTimeout FaultKind = "proxy-timeout"
	Portal       FaultKind = "portal"
	// CutBody applies the request, and closes halfway through the answer.
	CutBody FaultKind = "cut-body"
	// Hang applies the request, and answers late.
	Hang FaultKind = "hang"
	// Slow applies the request late, so one sent beside it overtakes it.
	Slow FaultKind = "slow"
	// Throttle answers with a rate limit, and again until its wait is over.
	Throttle    FaultKind = "rate-limit"
	NativeError FaultKind = "error"
	// Swallow and Pretend leave the request unapplied. The one never answers, and the other as if all were well.
	Swallow FaultKind = "swallow"
	Pretend FaultKind = "pretend"
	// The freeze faults never answer, and freeze the world. See [World.Freeze].
	FreezeBefore FaultKind = "freeze-before"
	FreezeAfter  FaultKind = "freeze-after"
)

// Known reports whether k is one of the kinds above.
func (k FaultKind) Known() bool {
	return k != "" && k.applies() ||
		slices.Contains([]FaultKind{CloseBefore, ResetBefore, ServerErrorBefore, ProxyBefore, Portal, Throttle, NativeError, FreezeBefore}, k)
}

// applies reports whether a request that meets the fault still takes effect.
func (k FaultKind) applies() bool {
	switch k {
	case "", CloseAfter, ResetAfter, ServerErrorAfter, ProxyAfter, ProxyTimeout, CutBody, Hang, Slow, FreezeAfter:
		return true
	default:
		return false
	}
}

func (k FaultKind) freezes() bool { return k == FreezeBefore || k == FreezeAfter }

// deliver puts a response on the wire, as far as the fault lets it.
func (f Fault) deliver(w http.ResponseWriter, r *http.Request, response Response) {
	switch f.Kind {
	case CloseBefore, CloseAfter:
		hangUp(w, false)
	case ResetBefore, ResetAfter:
		hangUp(w, true)
	case ProxyBefore, ProxyAfter:
		write(w, HTMLPage(http.StatusBadGateway, "502 Bad Gateway"))
	case ProxyTimeout:
		write(w, HTMLPage(http.StatusGatewayTimeout, "504 Gateway Time-out"))
	case Portal:
		write(w, HTMLPage(http.StatusOK, "Sign in to this network"))
	case CutBody:
		if len(response.Body) == 0 {
			// That answer is whole, so the client would keep the connection, and the close hit another request.
			w.Header().Set("Connection", "close")
		}
		writeHeader(w, response)
		_, _ = w.Write(response.Body[:len(response.Body)/2])
		_ = http.NewResponseController(w).Flush()
		hangUp(w, false)
	case Hang:
		writeAfter(f.Wait, w, r, response)
	case Swallow, FreezeBefore, FreezeAfter:
		<-r.Context().Done()
		hangUp(w, true)
	default:
		write(w, response)
	}
}

func writeAfter(wait time.Duration, w http.ResponseWriter, r *http.Request, response Response) {
	if wait > 0 {
		select {
		case <-time.After(wait):
		case <-r.Context().Done():
			hangUp(w, false)
			return
		}
	}
	write(w, response)
}

// HTMLPage is what a proxy or a web server answers in place of an API.
func HTMLPage(status int, title string) Response {
	page := "<html><head><title>" + title + "</title></head><body><h1>" + title + "</h1></body></html>\n"
	return Response{Status: status, ContentType: "text/html", Body: []byte(page)}
}

func hangUp(w http.ResponseWriter, reset bool) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err == nil {
		disconnect(conn, reset)
	}
}

func disconnect(conn net.Conn, reset bool) {
	switch wrapped := conn.(type) {
	case *tunnel:
		conn = wrapped.unwrap(reset)
	case *unsorted:
		conn = wrapped.Conn
	}
	if reset {
		abort(conn)
	} else {
		_ = conn.Close()
	}
}
