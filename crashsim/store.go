package crashsim

import (
	"fmt"

	"github.com/conform/conform/lifecycle"
)

// tappedStore records each write of the engine, and crashes around it.
type tappedStore struct {
	lifecycle.Store
	x *execution
}

func (s tappedStore) Put(intent lifecycle.Intent, sync lifecycle.Sync) error {
	x := s.x
	step := x.stepOf(intent)
	record := &x.history.Steps[step]
	op, text := describeWrite(record.Intent, intent)
	place := Place{Step: step, Fallback: intent.Fallback, Unit: intent.Unit}
	if intent.Receipt != nil {
		place.Unit = 0
	}
	point, err := x.arrive(Point{Op: op, Place: place, Attempt: intent.Attempt})
	if err != nil {
		return err
	}
	if err := s.Store.Put(intent, sync); err != nil {
		return err
	}
	record.Intent = intent
	x.history.Notes = append(x.history.Notes, Note{
		Moment: x.stage.world.Mark(), Actor: "engine", Text: fmt.Sprintf(text, step+1),
		Routine: intent.Open() && intent.Status != lifecycle.StatusUnknown,
	})
	return x.leave(point)
}

// stepOf is the current step, unless recovery is finishing an earlier one's hook.
func (x *execution) stepOf(intent lifecycle.Intent) int {
	for i := range x.step {
		if x.history.Steps[i].Message.ID == intent.Message.ID {
			return i
		}
	}
	return x.step
}

// describeWrite names a write for a point, and words it with a %d for its step.
func describeWrite(before, after lifecycle.Intent) (Op, string) {
	switch {
	case before.ID == "":
		return "record", "records intent i%d"
	case after.Parked:
		return "park", "parks i%d: its outcome is unknown"
	case after.Status == lifecycle.StatusPending && after.Batch == nil && after.Fallback:
		return "store-fallback", "turns to the fallback for i%d"
	case after.Status == lifecycle.StatusPending && after.Batch != nil && after.Attempt == 0 && after.Unit == before.Unit:
		return "store-batch", "stores the units of i%d"
	case after.Status == lifecycle.StatusPending && after.Unit > before.Unit:
		return "store-parts", "stores what has landed of i%d"
	case before.AfterCommitDue:
		return "store-hooked", "stores that the hooks of i%d have run"
	case after.Status == lifecycle.StatusUnknown:
		return "mark-unknown", "marks i%d unknown_after_send"
	default:
		return Op("mark-" + after.Status), "marks i%d " + string(after.Status)
	}
}
