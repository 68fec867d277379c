package botsim

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	keptLogLines = 12
	logLineRunes = 300
	// Systems hand out no port of this range by themselves, so one stays free across a restart.
	firstPort, ports = 20_000, 10_000
)

var (
	lastPort     atomic.Int64
	tellsOfError = regexp.MustCompile(`(?i)error|exception|panic|fatal`)
)

// botCopy is a bot with its account, its state folder and its port, all of which survive a kill.
type botCopy struct {
	account  *fake.Account
	stateDir string
	port     int
	process  Process
	// spent is the processor time that the process had had at sampledAt.
	spent     time.Duration
	sampledAt time.Time

	mu    sync.Mutex
	log   []string
	leaks []string
	// complaint is the first line that tells of an error.
	complaint string
}

func newCopy(s *sitting) (c *botCopy, err error) {
	c = &botCopy{account: s.world.AddAccount()}
	if s.trials[0].plan.Accounts() > 1 {
		c.account.HearBots()
	}
	parent, err := filepath.Abs(s.bot.TempDir())
	if err == nil {
		c.stateDir, err = os.MkdirTemp(parent, "state-")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a state folder: %w", err)
	}
	lastPort.CompareAndSwap(0, rand.Int64N(ports))
	for range ports {
		c.port = firstPort + int(lastPort.Add(1)%ports)
		if socket, err := new(net.ListenConfig).Listen(s.ctx, "tcp", c.address()); err == nil {
			c.account.Front(c.address())
			return c, socket.Close()
		}
	}
	return nil, errors.New("cannot find a free port on loopback")
}

func (c *botCopy) address() string { return "127.0.0.1:" + strconv.Itoa(c.port) }

func (c *botCopy) webhookURL(path string) string { return "http://" + c.address() + cmp.Or(path, "/") }

func (c *botCopy) logged(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.leaks) == 0 && slices.Contains(fake.FindSecrets(line), c.account.Secret) {
		c.leaks = []string{line}
	}
	line = fmt.Sprintf("%.*s", logLineRunes, withoutSecrets(line))
	if c.log = append(c.log[max(0, len(c.log)+1-keptLogLines):], line); c.complaint == "" && tellsOfError.MatchString(line) {
		c.complaint = line
	}
}

// lastWords says how a copy has exited. The last lines of a stack trace seldom say why.
func (c *botCopy) lastWords() string {
	words := "it exited (" + c.process.Kill() + ")"
	if c.complaint != "" {
		words += fmt.Sprintf(" after it logged %.160q", strings.TrimSpace(c.complaint))
	}
	return words
}

func (c *botCopy) exited() bool {
	select {
	case <-c.process.Exited():
		return true
	default:
		return false
	}
}

// working reports whether the process has lately been using a core, or in line for one.
func (c *botCopy) working() bool {
	if time.Since(c.sampledAt) < 4*tick {
		return false
	}
	usage, before, since := c.process.Usage(), c.spent, time.Since(c.sampledAt)
	c.spent, c.sampledAt = usage.Spent, time.Now()
	return usage.Spent-before > since/4 || usage.Computing && usage.Spent > before
}

func (c *botCopy) close() {
	if c.process != nil {
		c.process.Kill()
	}
	_ = os.RemoveAll(c.stateDir)
}
