package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/crashsim/botsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/model"
	"github.com/conform/conform/launcher/internal/npm"
	"github.com/conform/conform/launcher/internal/program"
)

// BotOptions configures PrepareBot. What is set here takes the place of the manifest's.
type BotOptions struct {
	Options
	Command []string
	// Env holds NAME=value, and is added to the manifest's.
	Env             []string
	Prompt, Webhook string
}

// Bot is a whole bot that is ready to be started, as a [botsim.Bot]. Close it when done.
type Bot struct {
	Platform, Prompt, Webhook string
	// Require is what the manifest says that the certificate must show.
	Require []string

	host *Adapter
	dir  string
	// command, env and files may hold placeholders.
	command, env []string
	files        map[string]string
}

// PrepareBot reads a folder's manifest, if it has one, and runs its build. The bot is run in that folder.
func PrepareBot(ctx context.Context, folder string, options BotOptions) (*Bot, error) {
	m, err := manifestOfFolder(folder, options.Manifest)
	if err != nil {
		return nil, err
	}
	b := &Bot{
		Prompt: cmp.Or(options.Prompt, m.prompt), Webhook: cmp.Or(options.Webhook, m.webhook), Require: m.require,
		host: newAdapter(options.Options), dir: folder, command: options.Command, env: slices.Concat(m.env, options.Env), files: m.files,
	}
	if err := b.prepare(ctx, m, options.Platform); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Bot) prepare(ctx context.Context, m manifest, platform string) (err error) {
	if len(b.command) == 0 {
		b.command = m.command
	}
	switch {
	case m.container != nil || m.config != nil || m.capabilities != nil:
		return fmt.Errorf("%s: container, config and capabilities are only for an adapter: give the bot a manifest of its own, with --manifest", m.path)
	case len(b.command) == 0 && !isGoMain(b.dir):
		return errors.New("name the bot's command after --, as in: conform bot --platform telegram -- node bot.js")
	case cmp.Or(platform, m.platform) == "":
		return errors.New("say which platform the bot is for, as in --platform telegram. conform list platforms shows them")
	case b.Webhook != "" && !strings.HasPrefix(b.Webhook, "/"):
		return fmt.Errorf("the webhook %q is no path: write one such as /events, and have the bot listen on CONFORM_WEBHOOK_PORT", b.Webhook)
	}
	a := b.host
	if err := a.settle(m, platform); err != nil {
		return err
	}
	if a.proxies, err = newProxies(a.TempDir()); err != nil {
		return err
	}
	// Most clients for Node.js ignore the proxy variables.
	confinement, err := npm.Confinement(a.TempDir())
	if err != nil {
		return err
	}
	b.Platform, a.env = a.Platform, a.environment(append(confinement, "CONFORM_HOSTS="+servedHosts()+","+model.Host))
	m.command = b.command
	b.command, err = a.build(ctx, b.dir, m)
	return err
}

// Name implements [botsim.Bot]. It is the command or, if that is long or was built, the folder.
func (b *Bot) Name() string {
	const longest = 60
	name := strings.Join(append([]string{filepath.Base(b.command[0])}, b.command[1:]...), " ")
	if len(name) > longest || strings.HasPrefix(b.command[0], b.TempDir()) {
		dir, _ := filepath.Abs(b.dir)
		return filepath.Base(dir)
	}
	return name
}

// TempDir implements [botsim.Bot].
func (b *Bot) TempDir() string { return b.host.TempDir() }

// RefusedHosts lists the hosts outside this machine that the bot tried to reach.
func (b *Bot) RefusedHosts() []string { return b.host.RefusedHosts() }

// Close ends all that was started, and removes what was made.
func (b *Bot) Close() { b.host.Close() }

// Start implements [botsim.Bot].
func (b *Bot) Start(ctx context.Context, setting botsim.Setting) (botsim.Process, error) {
	place := placeholders{values: setting.Variables}
	words, own := place.fillEach(b.command), place.fillEach(b.env)
	if err := errors.Join(place.writeFiles(setting.StateDir, b.files), place.err); err != nil {
		return nil, err
	}
	proxy, env, err := b.host.proxies.start(func() *fake.Server { return setting.Server }, map[string]http.Handler{model.Host: setting.Model})
	if err != nil {
		return nil, err
	}
	env = slices.Concat(env, b.host.env, place.variables(), []string{
		"OPENAI_BASE_URL=" + setting.Variables["CONFORM_MODEL_URL"], "OPENAI_API_KEY=" + model.Name,
		// A kill would take what Python has printed with it.
		"PYTHONUNBUFFERED=1",
	}, own)
	p := &botProcess{proxy: proxy, exited: make(chan struct{})}
	if err := p.start(ctx, localCommand{words: words, dir: b.dir, janitor: b.host.janitor}, env, setting.Log); err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

// botProcess is a running bot. Its stdin stays open, since some take the end of that for a stop.
type botProcess struct {
	running program.Process
	proxy   *fake.Proxy
	log     *logReader
	stdin   *os.File
	exited  chan struct{}
	status  string
	once    sync.Once
}

func (p *botProcess) start(ctx context.Context, command localCommand, env []string, log func(string)) (err error) {
	var stdio program.Stdio
	if p.log, err = newLogReader(log); err == nil {
		stdio.In, p.stdin, err = os.Pipe()
	}
	if err != nil {
		return fmt.Errorf("cannot make the bot's pipes: %w", err)
	}
	stdio.Out, stdio.Err = p.log.writeEnd, p.log.writeEnd
	if p.running, err = command.Start(ctx, env, stdio); err != nil {
		return err
	}
	go func() {
		p.status = p.running.Wait()
		close(p.exited)
	}()
	return nil
}

func (p *botProcess) Usage() crashsim.Usage { return usageOf(p.running) }

func (p *botProcess) Exited() <-chan struct{} { return p.exited }

func (p *botProcess) Kill() string {
	p.once.Do(func() {
		select {
		case <-p.exited:
		default:
			p.running.Kill()
			<-p.exited
		}
		p.release()
	})
	return p.status
}

func (p *botProcess) release() {
	_ = p.stdin.Close()
	if p.log != nil {
		p.log.closeLog()
	}
	p.proxy.Close()
}
