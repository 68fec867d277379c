package inspector

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	fake "github.com/conform/conform/fakeplatforms"
)

const maxFaults = 10_000

// faultQueue holds the faults that wait for a request, in the order in which they were armed.
type faultQueue struct {
	mu    sync.Mutex
	armed []armedFault
}

func (q *faultQueue) next(request fake.Request) (fault fake.Fault) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.IndexFunc(q.armed, func(a armedFault) bool { return a.effect == request.Effect }); i >= 0 {
		fault = q.armed[i].fault
		q.armed = slices.Delete(q.armed, i, i+1)
	}
	return fault
}

func (q *faultQueue) clear() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.armed = nil
}

// Arm has the next requests meet faults, after any that still wait. Each is written as
// EFFECT=KIND, such as post=close-after or post=rate-limit:5s. If one is wrong, none is armed.
func (p *Platform) Arm(faults ...string) (err error) {
	parsed := make([]armedFault, len(faults))
	for i, text := range faults {
		if parsed[i], err = parseFault(text, p.profile); err != nil {
			return err
		}
	}
	p.faults.mu.Lock()
	defer p.faults.mu.Unlock()
	if len(p.faults.armed)+len(parsed) > maxFaults {
		return fmt.Errorf("at most %d faults can wait: arm fewer, or clear them first", maxFaults)
	}
	p.faults.armed = append(p.faults.armed, parsed...)
	return nil
}

type faultList struct {
	Faults []string `json:"faults"`
}

func (p *Platform) listFaults() faultList {
	p.faults.mu.Lock()
	defer p.faults.mu.Unlock()
	texts := make([]string, len(p.faults.armed))
	for i, armed := range p.faults.armed {
		texts[i] = armed.text
	}
	return faultList{texts}
}

func (p *Platform) armFaults(body faultList) (faultList, error) {
	if len(body.Faults) == 0 {
		return faultList{}, errors.New(`there is no fault to arm: send some, as in {"faults": ["post=close-after"]}`)
	}
	err := p.Arm(body.Faults...)
	return p.listFaults(), err
}

func (p *Platform) clearFaults() faultList {
	p.faults.clear()
	p.world.Heal()
	return p.listFaults()
}
