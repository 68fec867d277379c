package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/conform/conform/lifecycle"
)

var errClosed = errors.New("the account is closed")

// session is an account from the moment that open is written until close is.
type session struct {
	gateway lifecycle.Gateway
	// open ends with the session, and receiving also with the context that was given to Open.
	open, receiving context.Context
	end             context.CancelCauseFunc
	// begun is closed once the latest event is on its way into the gateway, and charged counts
	// the bytes that came for the account. They belong to the read loop.
	begun   chan struct{}
	charged int
}

func newSession(ctx context.Context, gateway lifecycle.Gateway) *session {
	open, endOpen := context.WithCancelCause(context.WithoutCancel(ctx))
	receiving, endReceiving := context.WithCancelCause(ctx)
	return &session{gateway: gateway, open: open, receiving: receiving, end: func(cause error) {
		endOpen(cause)
		endReceiving(cause)
	}}
}

func (c *Client) endSession(accountID string, s *session) {
	c.sessions.CompareAndDelete(accountID, s)
	s.end(errClosed)
}

// serve takes an inbound or a submit. It runs on the read loop.
func (c *Client) serve(request frame) {
	accountID := gjson.GetBytes(request.Params, "accountId")
	c.charge(accountID.Str, request)
	found, _ := c.sessions.Load(accountID.Str)
	s, _ := found.(*session)
	if accountID.Type == gjson.String && (s == nil || s.gateway == nil) {
		err := refused("account %.80q is not open, or takes no %s", accountID.Str, request.Method)
		c.options.Log("conform refused a call: " + err.Error())
		c.callee.refuse(request, encodeError(err))
		return
	}
	// Without an accountId the params do not fit, so s is there from here on.
	event, err := decodeEvent(request)
	switch {
	case err != nil:
		c.options.Malformed(err)
		c.callee.refuse(request, &wireError{Code: codeInvalidParams, Message: err.Error()})
	case request.Method == "submit":
		c.callee.start(s.open, request, s.submit(event.Message))
	case s.receiving.Err() != nil:
		c.callee.refuse(request, encodeError(refused("account %q has stopped receiving", accountID.Str)))
	default:
		wait := s.accept(event)
		c.callee.start(s.receiving, request, func(ctx context.Context) (any, error) {
			outcome, err := wait(ctx)
			return inboundResult{outcome}, asFailure(err, nil)
		})
	}
}

type inboundResult struct {
	Outcome lifecycle.Outcome `json:"outcome"`
}

func (s *session) accept(event lifecycle.Event) func(context.Context) (lifecycle.Outcome, error) {
	if ordered, ok := s.gateway.(lifecycle.OrderedGateway); ok {
		return ordered.Accept(event)
	}
	previous, begun := s.begun, make(chan struct{})
	s.begun = begun
	return func(ctx context.Context) (lifecycle.Outcome, error) {
		if previous != nil {
			<-previous
		}
		close(begun)
		return s.gateway.Inbound(ctx, event)
	}
}

func (s *session) submit(message lifecycle.Message) work {
	return func(ctx context.Context) (any, error) {
		receipt, err := s.gateway.Submit(ctx, message)
		return withLists(receipt), asFailure(err, receipt.Parts)
	}
}

// decodeEvent reads the params of an inbound, or those of a submit, which have the message alone.
func decodeEvent(request frame) (lifecycle.Event, error) {
	var params struct {
		lifecycle.Event
		Message struct {
			lifecycle.Message
			// Anyone in the chat may have written the tag, so a bad one is not the adapter's fault.
			Origin json.RawMessage `json:"origin"`
		} `json:"message"`
	}
	raw := request.Params
	if len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	if err := decode(request.Method+".params", raw, &params); err != nil {
		if gjson.GetBytes(raw, "class").Str == string(lifecycle.ClassIgnore) && Validate(request.Method+".params", raw) == nil {
			// The schema asks nothing of an ignored event's message.
			return lifecycle.Event{Class: lifecycle.ClassIgnore}, nil
		}
		return lifecycle.Event{}, badParams{request.Method, err}
	}
	event := params.Event
	event.Message = params.Message.Message
	event.Message.Raw = orAbsent(event.Message.Raw)
	var origin lifecycle.Origin
	if tag := params.Message.Origin; present(tag) && decode("origin", tag, &origin) == nil {
		event.Message.Origin = &origin
	}
	return event, nil
}

// badParams wraps lifecycle.ErrMalformed without its words, which speak of an answer.
type badParams struct {
	method string
	cause  error
}

func (b badParams) Error() string {
	return fmt.Sprintf("%s has malformed params%s", b.method, strings.TrimPrefix(b.cause.Error(), lifecycle.ErrMalformed.Error()))
}

func (b badParams) Unwrap() error { return b.cause }
