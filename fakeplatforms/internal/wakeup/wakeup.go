// Package wakeup has [Signal], a condition that can be waited for in a select.
package wakeup

// Signal costs nothing while no one waits. Its owner's lock guards it.
type Signal struct{ fired chan struct{} }

// Next is closed by the next Fire.
func (s *Signal) Next() <-chan struct{} {
	if s.fired == nil {
		s.fired = make(chan struct{})
	}
	return s.fired
}

// Fire wakes all who wait.
func (s *Signal) Fire() {
	if s.fired != nil {
		close(s.fired)
		s.fired = nil
	}
}
