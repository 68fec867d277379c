package bottest_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/crashsim/botsim"
)

// ways is how a bot is built. The zero value is a sound echo bot that answers before it acknowledges.
type ways struct {
	// words gives the messages of an answer.
	words func(question string) []string
	// asksModel posts the model's words. previews shows them in a draft first. resumes has the
	// model go on after a kill, and does not put the question again.
	asksModel, previews, resumes bool
	// afresh posts the answer below the draft, and deletes that once all is known to have landed.
	afresh bool
	// dropsDoubts posts nothing twice. delay comes before each answer, gap between its messages
	// and backoff before each retry.
	dropsDoubts         bool
	delay, gap, backoff time.Duration
	// staggers comes before each answer, for one at a time.
	staggers time.Duration
	// idles comes before each poll, or before a webhook is set. announces greets every room on Matrix at each start.
	idles     time.Duration
	announces bool
	// queues has one post on its way at a time.
	queues bool
	// single has only one copy run at a time. apologizes says so when it gives up.
	single, apologizes, onlyInRooms bool
	// botsInDirect answers other bots, but not in rooms.
	botsInDirect bool
	// outbox stores each message, and answers what is stored between its polls.
	outbox bool
	// encloses takes Telegram's pushes, and posts the last message of an answer by its response.
	encloses bool
	// stumblesAt lists the starts, from 1, that fail.
	stumblesAt []int32

	acksFirst, marksFirst, sideBySide, piecesSideBySide, dropsWaiting, dropsWhenBusy, sharesChat, newKeys, forgetsPosition bool
	givesUp, ignoresWait, restless, retriesRefusals, startsOver, exits, stopsPolling, keepsLock, forgetsPreview            bool
	waitsForMessage, newestFirst, newKeysInThreads                                                                         bool
	hearsItself, hearsBots, dropsThread, dropsThreadLater, neverSplits, cutsShort, tellsToken                              bool
}

// testBot runs in this process. Its disk is a map, which a kill leaves as it is.
type testBot struct {
	ways
	dir             string
	disk            sync.Map
	running, starts atomic.Int32
}

func (b *testBot) Name() string    { return "test bot" }
func (b *testBot) TempDir() string { return b.dir }

func (b *testBot) Start(_ context.Context, setting botsim.Setting) (botsim.Process, error) {
	ctx, kill := context.WithCancel(context.Background())
	l := &life{testBot: b, wire: wire{ctx, setting.Variables, &http.Client{Transport: &http.Transport{}}}, exit: kill, exited: make(chan struct{})}
	go func() {
		defer close(l.exited)
		defer b.running.Add(-1)
		if (b.running.Add(1) == 1 || !b.single) && !slices.Contains(b.stumblesAt, b.starts.Add(1)) {
			l.run()
		}
		kill()
		l.handlers.Wait()
		l.client.CloseIdleConnections()
	}()
	return l, nil
}

type life struct {
	*testBot
	wire
	exit     func()
	exited   chan struct{}
	handlers sync.WaitGroup
	latest   atomic.Pointer[update]
	busy     atomic.Int32
	queue    sync.Mutex
}

func (l *life) Usage() crashsim.Usage   { return crashsim.Usage{} }
func (l *life) Exited() <-chan struct{} { return l.exited }
func (l *life) Kill() string            { l.exit(); <-l.exited; return "exit status 1" }

func (l *life) load(name string) string {
	value, _ := l.disk.Load(l.env["CONFORM_STATE_DIR"] + name)
	text, _ := value.(string)
	return text
}

func (l *life) save(name, value string) {
	if l.ctx.Err() == nil {
		l.disk.Store(l.env["CONFORM_STATE_DIR"]+name, value)
	}
}

func (l *life) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-l.ctx.Done():
	}
}

func (l *life) pause() {
	if !l.restless {
		l.sleep(cmp.Or(l.backoff, 200*time.Millisecond))
	}
}

func (l *life) run() {
	if l.keepsLock && l.load("lock") != "" {
		return
	}
	l.save("lock", "held")
	if l.encloses {
		l.takePushes()
		return
	} else if l.outbox {
		l.keepOutbox()
		return
	}
	if l.dropsWaiting {
		_, _ = l.call(http.MethodPost, "deleteWebhook", object{"drop_pending_updates": true})
	}
	if l.announces {
		joined, _ := l.call(http.MethodGet, "joined_rooms", nil)
		for _, room := range joined.Get("joined_rooms").Array() {
			_, _ = l.post(update{chat: room.Str}, rand.Text(), "I am here.")
		}
	}
	for position := l.load("position"); l.ctx.Err() == nil; {
		l.sleep(l.idles)
		updates, next, err := l.poll(position)
		if err != nil && l.stopsPolling {
			<-l.ctx.Done()
		} else if err != nil {
			l.pause()
			continue
		}
		if l.newestFirst {
			slices.Reverse(updates)
		}
		for _, u := range updates {
			if l.latest.Store(&u); l.acksFirst || l.sideBySide {
				l.handlers.Go(func() { l.handle(u) })
			} else {
				l.handle(u)
			}
		}
		if position = next; !l.forgetsPosition {
			l.save("position", position)
		}
	}
}

func (l *life) handle(u update) {
	defer l.busy.Add(-1)
	direct := !strings.HasPrefix(u.chat, "-")
	hearsBots := l.hearsBots || l.botsInDirect && direct
	ignored := u.own && !l.hearsItself || !u.own && u.fromBot && !hearsBots || l.onlyInRooms && direct
	if l.busy.Add(1) > 1 && l.dropsWhenBusy || ignored || l.marksFirst && l.load(u.id) != "" {
		return
	}
	l.save(u.id, "seen")
	if l.staggers > 0 {
		l.queue.Lock()
		l.sleep(l.staggers)
		l.queue.Unlock()
	}
	if l.sleep(l.delay); l.sharesChat {
		u.chat = l.latest.Load().chat
	}
	if l.dropsThread {
		u.thread = ""
	}
	texts := l.compose(u)
	if l.afresh {
		l.replacePreview(u, texts)
		return
	}
	for i := 0; i < len(texts); i++ {
		if l.piecesSideBySide {
			l.handlers.Go(func(i int) func() { return func() { l.deliver(u, fmt.Sprint(i), texts[i]) } }(i))
			l.sleep(20 * time.Millisecond)
		} else if _, retried := l.deliver(u, fmt.Sprint(i), texts[i]); retried && l.startsOver && i > 0 {
			i = -1
		} else if i < len(texts)-1 {
			l.sleep(l.gap)
		}
	}
}

func (l *life) replacePreview(u update, texts []string) {
	landed := true
	for i, text := range texts {
		id, _ := l.deliver(u, fmt.Sprint(i), text)
		landed = landed && id != ""
	}
	if landed {
		_, _ = l.call(http.MethodPost, "deleteMessage", object{"chat_id": u.chat, "message_id": l.load(u.id + "preview")})
	}
}

func (l *life) compose(u update) []string {
	if l.words != nil {
		return l.words(u.text)
	} else if l.asksModel {
		return l.consult(u)
	}
	return []string{fmt.Sprintf("You said: %.40s", u.text)}
}

// consult gives what is left to post of the model's answer.
func (l *life) consult(u update) (texts []string) {
	preview := l.load(u.id + "preview")
	turns := []string{u.text}
	if l.resumes && l.load(u.id+"asked") != "" {
		turns = append(turns, "(interrupted)", "Go on.")
	}
	l.save(u.id+"asked", "yes")
	text, err := l.think(turns, func(sofar string) {
		if l.previews && preview == "" {
			if preview, _ = l.deliver(u, "preview", fmt.Sprintf("%.20s…", sofar)); !l.forgetsPreview {
				l.save(u.id+"preview", preview)
			}
		}
	})
	if err != nil {
		return []string{"Sorry, I cannot think."}
	}
	for chunk := range slices.Chunk([]byte(text), map[bool]int{false: 4000, true: 1 << 20}[l.neverSplits]) {
		texts = append(texts, string(chunk))
	}
	if l.cutsShort {
		texts = texts[:1]
	}
	if preview != "" && !l.afresh {
		l.retry(u, func(update) error { return l.edit(u, preview, texts[0]) })
		return texts[1:]
	}
	return texts
}

func (l *life) deliver(u update, piece, text string) (id string, retried bool) {
	key := u.id + "." + piece
	retried = l.retry(u, func(to update) (err error) {
		if l.dropsDoubts && l.load(key) != "" {
			return nil
		}
		if l.save(key, "sending"); l.queues {
			l.queue.Lock()
			defer l.queue.Unlock()
		}
		if id, err = l.post(to, key+map[bool]string{true: rand.Text()}[l.newKeys || l.newKeysInThreads && u.thread != ""], text); errors.As(err, new(*refusal)) {
			l.save(key, "")
		}
		return err
	})
	return id, retried
}

func (l *life) retry(u update, write func(update) error) (retried bool) {
	for ; l.ctx.Err() == nil; retried = true {
		err := write(u)
		refused, isRefusal := errors.AsType[*refusal](err)
		switch {
		case err == nil:
			return retried
		case l.exits:
			l.exit()
		case l.tellsToken:
			_, _ = l.post(u, rand.Text(), err.Error())
		case l.givesUp || isRefusal && refused.wait == 0 && !l.retriesRefusals:
			return retried
		case isRefusal && refused.wait > 0 && !l.ignoresWait:
			l.sleep(refused.wait)
		case l.apologizes && l.dropsDoubts:
			_, _ = l.post(u, rand.Text(), "Sorry, I may have failed to answer "+u.text)
		default:
			l.pause()
		}
		if l.dropsThreadLater {
			u.thread = ""
		}
	}
	return retried
}
