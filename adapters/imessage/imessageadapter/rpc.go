package imessageadapter

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"strings"

	"github.com/conform/conform/adapters/lines"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const internalError = -32603

type (
	object     = map[string]any
	connection = lines.Conn[struct{}]
)

// child is a running imsg.
type child struct {
	io.Reader
	io.Writer
	command *exec.Cmd
}

// Close has nothing to wait for: a send that was still open has an unknown outcome either way.
func (c child) Close() error {
	_ = c.command.Process.Kill()
	return c.command.Wait()
}

func (a *adapter) start(context.Context) (io.ReadWriteCloser, error) {
	args := []string{"rpc"}
	if db := a.Account.Connection["dbPath"]; db != "" {
		args = append(args, "--db", db)
	}
	// The program outlives the call that first needs it.
	command := exec.CommandContext(context.Background(), a.Account.Connection["cliPath"], args...) //nolint:gosec // The owner names it.
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return child{stdout, stdin, command}, command.Start()
}

type rpcError struct {
	Code    int
	Message string
	Data    any
}

// call needs no more than one id, since one question is open at a time.
func call(ctx context.Context, conn *connection, method string, params object, result any) error {
	request, err := json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	if err != nil {
		return transport.Refused(lifecycle.KindInvalidPayload, err)
	}
	var answer struct {
		Result json.RawMessage
		Error  *rpcError
	}
	err = conn.Ask(ctx, func(line string) bool {
		return json.Unmarshal([]byte(line), &answer) == nil && (answer.Result != nil || answer.Error != nil)
	}, string(request)+"\n")
	switch {
	case err != nil:
		return err
	case answer.Error != nil:
		return answer.Error.failure()
	}
	if err := json.Unmarshal(answer.Result, result); err != nil {
		return transport.Unanswered(err)
	}
	return nil
}

// failure goes by the reason, since imsg has one code for all that goes wrong inside it. A script
// that fails may have sent the message.
func (e *rpcError) failure() *lifecycle.Failure {
	reason, _ := e.Data.(string)
	err := errors.New(e.Message + ": " + reason)
	switch {
	case strings.Contains(reason, "Full Disk Access"):
		return transport.Refused(lifecycle.KindPermission, err)
	case strings.HasPrefix(reason, "unknown chat_id") || strings.Contains(reason, "(-1728)"):
		return transport.Refused(lifecycle.KindNotFound, err)
	case e.Code == internalError:
		return transport.Unanswered(err)
	default:
		return transport.Refused(lifecycle.KindInvalidPayload, err)
	}
}
