package crashsim

import (
	"fmt"

	fake "github.com/conform/conform/fakeplatforms"
)

// recover undoes what a crash undoes. The process is gone, and its connections cut.
func (x *execution) recover(kill int64) {
	x.process.release(x)
	x.store.Crash()
	for i := range x.history.Steps {
		if record := &x.history.Steps[i]; record.Intent.ID != "" && x.plan.Steps[i].Do != Deliver {
			record.Intent, _, _ = x.store.Get(record.Intent.ID)
		}
	}
	x.stage.world.Thaw()
	x.mu.Lock()
	crash := x.crashed
	x.crashed = Crash{}
	x.history.Kills = append(x.history.Kills, kill)
	x.mu.Unlock()

	if crash.At.Op == "" {
		x.note("harness", "kills the process")
	} else {
		x.note("harness", "kills the process ("+crash.String()+")")
	}
	x.meanwhile(crash)
	x.stage.world.Skip(crash.Downtime)
	x.note("engine", "restarts")
}

// meanwhile has the human write while the gateway is down.
func (x *execution) meanwhile(crash Crash) {
	if crash.Chatter == 0 && !crash.Parrot || x.history.Steps[crash.At.Step].Message.Target.ID == "" {
		return
	}
	message := x.history.Steps[crash.At.Step].Message
	if crash.Chatter > 0 {
		x.note("human", fmt.Sprintf("writes %d more messages", crash.Chatter))
	}
	for range crash.Chatter {
		if x.plan.Listens {
			x.remark(message.Target, "And another thing.")
		} else {
			x.stage.chatter(message.Target, 1)
		}
	}
	if crash.Parrot && len(message.Payloads) > 0 {
		x.stage.world.Say(fake.Message{Chat: message.Target.ID, Thread: message.ThreadID(), Text: message.Payloads[0].Text})
		x.note("human", "writes the same text")
	}
}
