package fakeplatforms

import (
	"net/http"
	"net/url"
	"strings"
)

// Encloser is a Pusher whose platform lets a webhook enclose a call in its answer to a push.
// The bot never learns what comes of that call.
type Encloser interface {
	// Enclosed reads an answer as Route does a request, and reports whether it holds a call.
	Enclosed(call *Call) (Endpoint, bool)
}

// pushAnswer is what a webhook has said to a push.
type pushAnswer struct {
	header http.Header
	body   []byte
}

// runEnclosed makes the call in an answer that has just acknowledged an event. The two are one
// act: the world stays locked, and a freeze that the acknowledgement has met comes after both.
func (w *World) runEnclosed(bot *Account, answer pushAnswer) {
	encloser, encloses := w.server.dialect.(Encloser)
	if !encloses {
		return
	}
	request := &http.Request{Method: http.MethodPost, URL: &url.URL{}, Host: strings.TrimPrefix(w.url(), "http://"), Header: answer.header}
	call := &Call{HTTP: request, Body: answer.body, Account: bot, server: w.server, enclosed: true}
	if endpoint, found := encloser.Enclosed(call); found {
		w.meet(call, endpoint)
	}
}

// whenEnclosed is the fault as it befalls a call that cannot be parted from its acknowledgement.
func (f Fault) whenEnclosed() Fault {
	switch {
	case f.Kind.freezes():
		return Fault{Kind: FreezeAfter}
	case f.Kind.applies():
		// There is no answer to spoil, and no way of its own on which to hold it up.
		return Fault{}
	default:
		return f
	}
}
