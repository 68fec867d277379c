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
//
// The context given to Channel.Open lasts until the account is closed or in ends.
// Account.Gateway makes requests on out, and is a [lifecycle.OrderedGateway].
func Serve(ctx context.Context, channel lifecycle.Channel, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	lines := &outbox{w: out}
	s := &server{serving: ctx, channel: channel, caller: newCaller(lines), callee: callee{out: lines}}
	err := readLines(in, func(line []byte) error {
		if f, ok := frameOf(line); ok {
			s.receive(f)
		}
		return nil
	})
	cancel()
	s.caller.end(errors.New("conform has closed the adapter's stdin"))
	s.callee.calls.Wait()
	lines.close()
	return err
}

type server struct {
	serving  context.Context
	channel  lifecycle.Channel
	caller   *caller
	callee   callee
	accounts sync.Map // account id to served
}

// served is an open account, and the way to end the context that it was opened with.
type served struct {
	adapter lifecycle.Adapter
	end     context.CancelFunc
}

func (s *server) receive(f frame) {
	switch {
	case f.Method == "":
		s.caller.settle(f)
	case f.Method == "cancel":
		s.callee.cancel(f)
	case present(f.ID):
		s.callee.start(s.serving, f, func(ctx context.Context) (any, error) { return s.answer(ctx, f.Method, f.Params) })
	}
}

func (s *server) answer(ctx context.Context, method string, params json.RawMessage) (any, error) {
	switch method {
	case "initialize":
		return initializeResult{Version, s.channel.Describe()}, nil
	case "open":
		return with(ctx, params, s.open)
	}
	handle, known := accountMethods[method]
	if !known {
		return nil, errors.ErrUnsupported
	}
	accountID := gjson.GetBytes(params, "accountId").String()
	account, open := s.accounts.Load(accountID)
	if !open {
		return nil, fmt.Errorf("account %q is not open", accountID)
	}
	if method == "close" {
		s.accounts.Delete(accountID)
		account.(served).end()
	}
	return handle(ctx, account.(served).adapter, params)
}

func (s *server) open(call context.Context, account lifecycle.Account) (openResult, error) {
	ctx, end := context.WithCancel(s.serving)
	// A cancel of the call ends the account only while it is being opened.
	defer context.AfterFunc(call, end)()
	account.Gateway = gateway{s.caller, account.ID}
	adapter, err := s.channel.Open(ctx, account)
	if err != nil {
		end()
		return openResult{}, err
	}
	if earlier, open := s.accounts.Swap(account.ID, served{adapter, end}); open {
		earlier.(served).end()
	}
	return openResult{adapter.WebhookURL()}, nil
}
