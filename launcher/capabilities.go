package launcher

import (
	"context"
	"encoding/json"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

// declaring lays the manifest's capabilities over those that a subject declares.
func (m manifest) declaring(subject crashsim.Subject) crashsim.Subject {
	if m.capabilities == nil {
		return subject
	}
	return redeclared{subject, m.capabilities}
}

type redeclared struct {
	crashsim.Subject
	capabilities json.RawMessage
}

func (r redeclared) Start(ctx context.Context, watch crashsim.Watch) (crashsim.Instance, error) {
	instance, err := r.Subject.Start(ctx, watch)
	if err != nil {
		return nil, err
	}
	description := instance.Describe()
	// The manifest's reader has checked that they fit.
	_ = json.Unmarshal(r.capabilities, &description.Capabilities)
	return described{instance, description}, nil
}

type described struct {
	crashsim.Instance
	description lifecycle.Description
}

func (d described) Describe() lifecycle.Description { return d.description }
