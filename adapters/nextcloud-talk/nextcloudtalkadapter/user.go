package nextcloudtalkadapter

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const (
	// clockSkew is how far the server's clock may lag behind ours.
	clockSkew = 5 * time.Minute
	// kindTimeout leaves most of a push's five seconds to the engine.
	kindTimeout = 2 * time.Second
)

// directTypes are a one-to-one room, one whose other member has gone, and a note to oneself.
var directTypes = []int{1, 5, 6}

func asUser(api transport.API, name, password string) transport.API {
	api.Secret, api.Credential = password, transport.Fixed("Basic", base64.StdEncoding.EncodeToString([]byte(name+":"+password)))
	return api
}

type listed struct {
	ID          int
	Timestamp   int64
	ActorType   string
	ReferenceID string
}

// Reconcile reads back through the room, and answers not_sent only once it is past the send's time.
func (a *adapter) Reconcile(ctx context.Context, request lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	reference, since := a.referenceOf(request.SendRequest), request.Since.Time().Add(-clockSkew).Unix()
	read := transport.Call{
		Method: http.MethodGet, Path: transport.Path("v1", "chat", request.Message.Target.ID),
		Query: url.Values{"lookIntoFuture": {"0"}, "limit": {"200"}, "setReadMarker": {"0"}},
	}
	for {
		var page answered[[]listed]
		answer, err := a.user.Do(ctx, read, &page)
		last := answer.Header.Get("X-Chat-Last-Given")
		switch {
		case answer.Status == http.StatusNotModified:
			return lifecycle.Finding{Status: lifecycle.FoundNothing}, nil
		case err != nil:
			return transport.Unresolved(err)
		case last == "" || last == read.Query.Get("lastKnownMessageId"):
			return transport.Unresolved(transport.Unanswered(errNotTalk))
		}
		for _, m := range page.OCS.Data {
			if m.ActorType == "bots" && m.ReferenceID == reference {
				return lifecycle.Finding{Status: lifecycle.FoundSent, Parts: []lifecycle.Part{{PlatformMessageID: strconv.Itoa(m.ID), Kind: request.Unit.Kind}}}, nil
			} else if m.Timestamp < since {
				return lifecycle.Finding{Status: lifecycle.FoundNothing}, nil
			}
		}
		read.Query.Set("lastKnownMessageId", last)
	}
}

// kindOf takes a room that it cannot ask about for a group, where a bot is trusted less.
func (a *adapter) kindOf(ctx context.Context, room string) lifecycle.TargetKind {
	if kind, known := a.kinds.Load(room); known {
		return kind.(lifecycle.TargetKind)
	}
	kind := lifecycle.TargetGroup
	ctx, cancel := context.WithTimeout(ctx, kindTimeout)
	defer cancel()
	var details answered[struct{ Type int }]
	if _, err := a.user.Do(ctx, transport.Call{Method: http.MethodGet, Path: transport.Path("v4", "room", room)}, &details); err != nil {
		return kind
	}
	if slices.Contains(directTypes, details.OCS.Data.Type) {
		kind = lifecycle.TargetDirect
	}
	a.kinds.Store(room, kind)
	return kind
}
