package protocol

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/conform/conform/lifecycle"
)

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
	"live.begin": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return asState(streaming(ctx, params, a.BeginStream))
	},
	"live.update": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return asState(streaming(ctx, params, a.UpdateStream))
	},
	"live.finalize": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return asParts(streaming(ctx, params, a.FinalizeStream))
	},
	"live.cancel": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return streaming(ctx, params, func(ctx context.Context, request lifecycle.StreamRequest) (struct{}, error) {
			return struct{}{}, a.CancelStream(ctx, request)
		})
	},
	"deliver": func(ctx context.Context, a lifecycle.Adapter, params json.RawMessage) (any, error) {
		return asParts(with(ctx, params, a.Deliver))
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

func asState(state json.RawMessage, err error) (any, error) { return stateResult{orAbsent(state)}, err }

// streaming gives a stream method no state where the wire has null.
func streaming[Result any](ctx context.Context, params json.RawMessage, method func(context.Context, lifecycle.StreamRequest) (Result, error)) (Result, error) {
	return with(ctx, params, func(ctx context.Context, request lifecycle.StreamRequest) (Result, error) {
		request.State = orAbsent(request.State)
		return method(ctx, request)
	})
}
