package crashsim

import (
	"context"
	"strconv"
	"strings"

	"github.com/conform/conform/lifecycle"
)

// tappedStore records each write of the engine, and crashes around it.
type tappedStore struct {
	lifecycle.RecordStore
	x *execution
}

func (s tappedStore) Put(intent lifecycle.Intent, sync lifecycle.Sync) error {
	x := s.x
	if intent.AccountID == strangerID {
		return s.RecordStore.Put(intent, sync)
	}
	step := x.stepOf(intent.Message)
	record := &x.history.Steps[step]
	op, text := describeWrite(record.Intent, intent)
	place := placeOf(step, intent)
	if intent.Receipt != nil {
		place.Unit = 0
	}
	point, err := x.arrive(Point{Op: op, Place: place, Attempt: intent.Attempt})
	if err != nil {
		return err
	}
	if err := s.RecordStore.Put(intent, sync); err != nil {
		return err
	}
	record.Intent = intent
	x.history.Notes = append(x.history.Notes, Note{
		Moment: x.stage.world.Mark(), Actor: "engine", Text: strings.Replace(text, "%d", strconv.Itoa(step+1), 1),
		Routine: !intent.Finished() && !intent.Parked && intent.Status != lifecycle.StatusUnknown && intent.Status != lifecycle.StatusFailed,
	})
	return x.leave(point)
}

func (s tappedStore) PutRecord(record lifecycle.Record) error {
	x := s.x
	op, stage := map[lifecycle.RecordStatus]Op{lifecycle.RecordOpen: OpRecordEvent, lifecycle.RecordHandled: OpCommitEvent}[record.Status]
	var point Point
	var marked bool
	if stage {
		point, marked = x.stageOf(op, x.heardAs(record.Event))
	}
	if x.life.Err() != nil {
		return context.Cause(x.life)
	}
	if err := s.RecordStore.PutRecord(record); err != nil || !marked {
		return err
	}
	if op == OpRecordEvent {
		x.note("engine", "records the message")
	}
	return x.leave(point)
}

// stepOf finds a message's step. The engine names a block, and a dispatcher what it submits.
func (x *execution) stepOf(message lifecycle.Message) int {
	for i := range x.history.Steps {
		if record := &x.history.Steps[i]; record.Message.ID == message.ID || record.Intent.Message.ID == message.ID && message.ID != "" {
			return i
		}
	}
	return x.acting
}

// placeOf is the work that an intent is at.
func placeOf(step int, intent lifecycle.Intent) Place {
	live := intent.Live
	removing := live.Shows() && (intent.Status == lifecycle.StatusSent && !intent.AfterCommitDue || intent.Status == lifecycle.StatusCancelled)
	if live.Opening != nil || live.Stage == lifecycle.StageWriting {
		return Place{Step: step, Preview: live.Round, Unit: live.Writes}
	} else if removing {
		return Place{Step: step, Preview: live.Round}
	}
	return Place{Step: step, Fallback: intent.Fallback, Unit: intent.Unit}
}

// describeWrite names a write for a point, and words it with a %d for its step.
func describeWrite(before, after lifecycle.Intent) (Op, string) {
	switch {
	case before.ID == "":
		return OpRecord, "records intent i%d"
	case after.Live.Stage == lifecycle.StageAbandoned && before.Live.Stage == lifecycle.StageWriting:
		return "abandon", "gives up the preview of i%d"
	case after.Live.Stage == lifecycle.StageEnded && before.Live.Stage != lifecycle.StageEnded:
		return OpStoreFinal, "stores how i%d ends"
	case after.Live.Stage == lifecycle.StageWriting || before.Live.Opening != nil || before.Live.Shows() && before.Status == after.Status && after.Batch == before.Batch && !before.AfterCommitDue:
		return "store-preview", "stores the preview of i%d"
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
		return OpMarkUnknown, "marks i%d unknown_after_send"
	default:
		return Op("mark-" + after.Status), "marks i%d " + string(after.Status)
	}
}
