package crashsim

// crew runs functions on goroutines that have run others. A new goroutine's stack grows
// several times on its way into the engine or an HTTP client, at a cost that shows in a
// small case.
type crew struct {
	work      chan func()
	dismissed <-chan struct{}
}

// run never waits: it adds a goroutine if none is free.
func (c *crew) run(do func()) {
	select {
	case c.work <- do:
	default:
		go c.serve(do)
	}
}

func (c *crew) serve(do func()) {
	for {
		do()
		select {
		case do = <-c.work:
		case <-c.dismissed:
			return
		}
	}
}
