package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/conform/conform/lifecycle"
)

// Main serves a channel on stdin and stdout, and returns when stdin closes.
func Main(channel lifecycle.Channel) {
	if err := Serve(context.Background(), channel, os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Serve answers calls from in on out, each in a goroutine of its own. When in
// ends, it cancels the calls that are still open and waits for them.
func Serve(ctx context.Context, channel lifecycle.Channel, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	s := &server{channel: channel, out: outbox{w: out}}
	err := readFrames(in, func(f frame) { s.receive(ctx, f) }, func(string) {})
	cancel()
	s.calls.Wait()
	s.out.idle.Wait()
	return err
}

type server struct {
	channel  lifecycle.Channel
	out      outbox
	calls    sync.WaitGroup
	adapters sync.Map // account id to lifecycle.Adapter
	cancels  sync.Map // call id to context.CancelFunc
}

func (s *server) receive(ctx context.Context, f frame) {
	if f.Method == "cancel" {
		if cancel, open := s.cancels.Load(gjson.GetBytes(f.Params, "id").Raw); open {
			cancel.(context.CancelFunc)()
		}
		return
	}
	if f.Method == "" || !present(f.ID) {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	s.cancels.Store(string(f.ID), cancel)
	s.calls.Go(func() {
		defer cancel()
		defer s.cancels.Delete(string(f.ID))
		if result, err := s.answer(ctx, f.Method, f.Params); err != nil {
			s.out.respond(f.ID, nil, encodeError(err))
		} else {
			s.out.respond(f.ID, result, nil)
		}
	})
}

func (s *server) answer(ctx context.Context, method string, params json.RawMessage) (any, error) {
	switch method {
	case "initialize":
		return initializeResult{Version, s.channel.Describe()}, nil
	case "open":
		return withNoResult(ctx, params, s.open)
	}
	handle, known := accountMethods[method]
	if !known {
		return nil, errors.ErrUnsupported
	}
	accountID := gjson.GetBytes(params, "accountId").String()
	adapter, open := s.adapters.Load(accountID)
	if !open {
		return nil, fmt.Errorf("account %q is not open", accountID)
	}
	if method == "close" {
		s.adapters.Delete(accountID)
	}
	return handle(ctx, adapter.(lifecycle.Adapter), params)
}

func (s *server) open(ctx context.Context, account lifecycle.Account) error {
	adapter, err := s.channel.Open(ctx, account)
	if err == nil {
		s.adapters.Store(account.ID, adapter)
	}
	return err
}

var accountMethods = map[string]func(context.Context, lifecycle.Adapter, json.RawMessage) (any, error){
	"render": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		batch, err := with(ctx, params, a.Render)
		batch.Units = listed(batch.Units)
		return batch, err
	},
	"send": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return asParts(with(ctx, params, a.Send))
	},
	"reconcile": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return with(ctx, params, a.Reconcile)
	},
	"edit": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return asParts(with(ctx, params, a.Edit))
	},
	"delete": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return withNoResult(ctx, params, a.Delete)
	},
	"afterSendSuccess": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return withNoResult(ctx, params, a.AfterSendSuccess)
	},
	"afterCommit": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return withNoResult(ctx, params, a.AfterCommit)
	},
	"close": func(ctx context.Context, a lifecycle.Adapter, _ json.RawMessage) (any, error) {
		return struct{}{}, a.Close(ctx)
	},
}

func with[Request, Result any](ctx context.Context, params json.RawMessage, method func(context.Context, Request) (Result, error)) (result Result, err error) {
	var request Request
	if err := json.Unmarshal(params, &request); err != nil {
		return result, fmt.Errorf("cannot read the params: %w", err)
	}
	return method(ctx, request)
}

func withNoResult[Request any](ctx context.Context, params json.RawMessage, method func(context.Context, Request) error) (any, error) {
	return with(ctx, params, func(ctx context.Context, request Request) (struct{}, error) {
		return struct{}{}, method(ctx, request)
	})
}

func asParts(parts []lifecycle.Part, err error) (any, error) {
	return partsResult{listed(parts)}, err
}
