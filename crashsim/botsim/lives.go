package botsim

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// mostExits is how often a bot that exits by itself is started again.
const mostExits = 3

// start runs a copy until it listens. What keeps any bot from being run goes into s.err.
func (s *sitting) start(c *botCopy) error {
	s.starting <- struct{}{}
	// Starts take turns only while they compute.
	yield := sync.OnceFunc(func() { <-s.starting })
	defer yield()
	setting := Setting{Variables: c.variables(s), StateDir: c.stateDir, Server: s.server, Model: s.model.Handler, Log: c.logged}
	process, err := s.bot.Start(s.ctx, setting)
	if err != nil {
		s.err = err
		return err
	}
	began := time.Now()
	c.process, c.spent, c.sampledAt = process, 0, began
	for workedAt := began; s.err == nil && !s.listens(c); s.pause() {
		if c.working() {
			workedAt = time.Now()
		}
		s.mu.Lock()
		// One that greets its chats first is not idle either.
		stalled := min(time.Since(workedAt), time.Since(s.appliedAt))
		s.mu.Unlock()
		switch {
		case c.exited():
			return fmt.Errorf("the bot exited (%s) before it asked for messages", c.process.Kill())
		case stalled > s.Patience+2*s.startTime || time.Since(began) > 2*longestWatch*s.Patience:
			c.process.Kill()
			return s.neverConnected()
		case time.Since(workedAt) > noticeTime:
			yield()
		}
	}
	if s.habit == nil {
		s.startTime, s.startWork = time.Since(began), c.process.Usage().Spent
	}
	return s.err
}

// listens reports whether a copy would be given a message. A webhook counts once its port is open.
func (s *sitting) listens(c *botCopy) bool {
	var address string
	s.world.Look(func([]*fake.Chat) { address = c.account.Webhook().URL })
	if address == "" && s.Webhook != "" {
		address = c.webhookURL(s.Webhook)
	}
	if parsed, err := url.Parse(address); err == nil && address != "" {
		if parsed.Scheme == "https" {
			parsed.Host = c.address()
		}
		conn, err := new(net.Dialer).DialContext(s.ctx, "tcp", parsed.Host)
		if err != nil {
			return false
		}
		_ = conn.Close()
		s.awaitSetWebhook(c)
	} else if !c.account.Listening() {
		return false
	}
	if err := c.account.Reach(address); err != nil {
		s.err = fmt.Errorf("cannot push to the bot: %w", err)
	}
	return c.account.Listening()
}

// awaitSetWebhook gives a bot that set its webhook before a kill a moment to do so again. A real
// platform's next push would seldom beat that call, which may drop what waits.
func (s *sitting) awaitSetWebhook(c *botCopy) {
	s.mu.Lock()
	sets := s.setsWebhook
	s.mu.Unlock()
	began, moment := time.Now(), 3*noticeTime+s.startTime
	for workedAt := began; sets && s.err == nil && !c.account.Listening() && time.Since(workedAt) < moment && time.Since(began) < s.Patience; s.pause() {
		if c.working() {
			workedAt = time.Now()
		}
	}
}

// supervise starts a bot again that has exited, as whatever runs it in production would.
func (s *sitting) supervise() {
	i := slices.IndexFunc(s.copies, (*botCopy).exited)
	if i < 0 {
		return
	}
	s.reason = cmp.Or(s.reason, s.copies[i].lastWords())
	s.end("bot", "exits")
	if s.exits++; s.habit == nil || !s.greeted || len(s.trials) > 1 || s.exits > mostExits {
		s.ending = crashsim.Died
		return
	}
	s.sleep(noticeTime * time.Duration(s.exits*s.exits-1))
	s.restart()
}

// awaitRest lets the bot finish what it can do by itself, so that a kill does not race with that.
func (s *sitting) awaitRest() {
	c := s.copies[0]
	c.working()
	s.sleep(noticeTime)
	for end := time.Now().Add(3 * noticeTime); s.err == nil && c.working() && time.Now().Before(end); {
		s.sleep(4 * tick)
	}
}

// end kills every copy. Nothing that one has sent is applied afterwards.
func (s *sitting) end(actor, event string) {
	s.world.Freeze()
	for _, c := range s.copies {
		c.process.Kill()
	}
	s.world.Cut()
	s.server.CutConnections()
	s.stops = append(s.stops, s.note(actor, event))
	s.world.Thaw()
}

func (s *sitting) restart() {
	for _, c := range s.copies {
		// A lock or a port may outlast its holder for a moment.
		for try, began := 1, time.Now(); s.err == nil; try++ {
			err := s.start(c)
			if err == nil {
				break
			} else if try >= startTries && time.Since(began) > s.Patience/3 {
				s.ending, s.reason = crashsim.CannotOpen, err.Error()
				return
			}
			s.sleep(time.Second)
		}
	}
	s.note(harness, "has started the bot again")
	s.stirNow()
}
