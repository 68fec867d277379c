package signaladapter

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

type object = map[string]any

// call makes a call that sends something to a chat, and gives the timestamp that it got.
func (a *adapter) call(ctx context.Context, method string, target lifecycle.Target, params object) (string, error) {
	if params["account"] = a.number; target.Kind == lifecycle.TargetDirect {
		params["recipient"] = []string{target.ID}
	} else {
		params["groupId"] = target.ID
	}
	var answer struct{ Result struct{ Timestamp int64 } }
	request := object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
	if _, err := a.api.Do(ctx, transport.Call{Path: "/rpc", JSON: request}, &answer); err != nil {
		return "", err
	} else if answer.Result.Timestamp == 0 {
		return "", transport.Unanswered(transport.ErrNoID)
	}
	return strconv.FormatInt(answer.Result.Timestamp, 10), nil
}

type rpcError struct {
	Code    int
	Message string
	Data    struct {
		Response struct {
			Results []struct {
				Type              string
				RetryAfterSeconds int
			}
		}
	}
}

// judge reads the body, since an error too has status 200.
func judge(answer transport.Answer) *lifecycle.Failure {
	var body struct{ Error *rpcError }
	if answer.Status != http.StatusOK || json.Unmarshal(answer.Body, &body) != nil {
		return answer.Unclear()
	} else if body.Error == nil {
		return nil
	}
	var wait time.Duration
	for _, result := range body.Error.Data.Response.Results {
		if result.Type == "NETWORK_FAILURE" {
			return answer.Unclear()
		}
		wait = max(wait, time.Duration(result.RetryAfterSeconds)*time.Second)
	}
	kind := body.Error.kind()
	if kind == lifecycle.KindTransient {
		return answer.Unclear()
	}
	failure := answer.Refused(kind)
	failure.RetryAfterMs = wait.Milliseconds()
	return failure
}

func (e *rpcError) kind() lifecycle.FailureKind {
	const userError, untrustedKey, rateLimit, invalidParams = -1, -4, -5, -32602
	says := func(words string) bool { return strings.Contains(e.Message, words) }
	switch {
	case e.Code == rateLimit:
		return lifecycle.KindRateLimit
	case e.Code == untrustedKey || says("not a member"):
		return lifecycle.KindPermission
	case e.Code == invalidParams && says("account"):
		return lifecycle.KindAuth
	case e.Code == userError && (len(e.Data.Response.Results) > 0 || says("not registered") || says("Group not found")):
		return lifecycle.KindNotFound
	case e.Code == userError && !says("Failed to send") || e.Code == invalidParams || says("AttachmentInvalidException"):
		return lifecycle.KindInvalidPayload
	default:
		return lifecycle.KindTransient
	}
}
