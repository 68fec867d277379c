package lifecycle

import (
	"context"
	"errors"
)

func (t *lease) commit(ctx context.Context) error {
	if ran, err := t.hook(ctx, t.adapter.AfterSendSuccess); !ran {
		return err
	}
	t.intent.Status, t.intent.AfterCommitDue = StatusSent, t.capabilities.Delivery.Hooks
	return t.save(Synced)
}

func (t *lease) afterCommit(ctx context.Context) error {
	if ran, err := t.hook(ctx, t.adapter.AfterCommit); !ran {
		return err
	}
	t.intent.AfterCommitDue = false
	// If this write is lost, the hook only runs again.
	return t.save(Unsynced)
}

// hook counts a hook that failed as run. One that was cut short, by ctx or by the
// end of the adapter, has to run again.
func (t *lease) hook(ctx context.Context, run func(context.Context, HookRequest) error) (ran bool, err error) {
	t.intent.NextAttemptAt = 0
	if !t.capabilities.Delivery.Hooks {
		return true, nil
	}
	err = run(ctx, HookRequest{Message: t.intent.Message, Receipt: *t.intent.Receipt})
	switch {
	case err == nil || errors.Is(err, errors.ErrUnsupported):
	case ctx.Err() != nil:
		return false, context.Cause(ctx)
	case errors.Is(err, ErrAdapterGone):
		t.backOff(FailureOf(err))
		return false, t.save(Unsynced)
	case t.engine.config.OnHookError != nil:
		t.engine.config.OnHookError(t.intent, err)
	}
	return true, nil
}
