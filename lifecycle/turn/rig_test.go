package turn_test

import (
	"context"
	"errors"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/memstore"
)

var (
	ctx  = context.Background()
	room = lifecycle.Target{Kind: lifecycle.TargetGroup, ID: "room"}
)

// twoPaths is an adapter that notes which of its paths each message takes.
type twoPaths struct {
	lifecycle.Unsupported
	paths     []string
	delivered []lifecycle.DeliverRequest
	err       error
}

func (a *twoPaths) take(path string) ([]lifecycle.Part, error) {
	if a.paths = append(a.paths, path); a.err != nil {
		return nil, a.err
	}
	return []lifecycle.Part{{PlatformMessageID: path}}, nil
}

func (a *twoPaths) Send(context.Context, lifecycle.SendRequest) ([]lifecycle.Part, error) {
	return a.take("durable")
}

func (a *twoPaths) Deliver(_ context.Context, request lifecycle.DeliverRequest) ([]lifecycle.Part, error) {
	a.delivered = append(a.delivered, request)
	return a.take("direct")
}

// uncommitting fails the first commit of a record, so that its event is dispatched again.
type uncommitting struct {
	*memstore.Store
	failed bool
}

func (s *uncommitting) PutRecord(record lifecycle.Record) error {
	if record.Status == lifecycle.RecordHandled && !s.failed {
		s.failed = true
		return errors.New("the disk is full")
	}
	return s.Store.PutRecord(record)
}
