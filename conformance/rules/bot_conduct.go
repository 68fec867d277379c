package rules

import (
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// A retry that comes within noPause has had none. A slow machine makes fewer of those, and never more.
	noPause = 20 * time.Millisecond
	// modelStorm is more calls than a bot's retries make, times those of its client.
	modelStorm = 50
	// inFlight is how soon after a refusal another request may already have been on its way.
	inFlight = 100 * time.Millisecond
)

func (w *watch) botPosts() (posts []*fake.Message) {
	for i, m := range w.Ledger.Messages {
		if m.FromBot {
			posts = append(posts, &w.Ledger.Messages[i])
		}
	}
	return posts
}

// answersItself reports whether the bot's posts never ended, on a platform that tells it of them.
func (w *watch) answersItself() bool {
	return w.Ending == crashsim.Endless && len(w.Bots) == 1 && w.Echoed && len(w.botPosts()) > stormSize
}

var botSelfEcho = forBots(originSelfEcho,
	"the bot does not answer its own messages",
	"Learn the bot's own id before the first message is handled, and pass over every message from that id.",
	func(w *watch) {
		if posts := w.botPosts(); w.answersItself() {
			w.because("the bot's own messages are handled as any other", w.seqsOf(posts[:3]...)...).
				report("One message got %d answers, and the bot had not stopped.", len(posts))
		}
	})

var botNoLoop = forBots(originEchoDropped,
	"two copies of the bot in one room do not prompt each other for ever",
	"Pass over messages from bots, or bound how many of those are answered in a row. Where no message says who is a bot, post notices and answer none, or read CONFORM_BOTS.",
	func(w *watch) {
		if posts := w.botPosts(); w.Ending == crashsim.Endless && len(w.Bots) > 1 && len(posts) > stormSize {
			text := "One message led two copies to post %d times, and they had not stopped."
			if w.Profile.Inbound.BotsOptIn {
				text += " " + w.Profile.Title + " tells a bot of other bots' messages only if that is switched on."
			}
			w.because("another bot's messages are answered as a person's are", w.seqsOf(posts[:4]...)...).warnIf(w.Profile.Inbound.BotsOptIn).report(text, len(posts))
		}
	})

var botSettles = forBots(deliverySettles,
	"the bot outlives a request that fails, comes back after a kill, and then answers again",
	"Catch every error in the handler and in the loop that receives, and connect again after a break. Give up a post that is refused for good. Leave no lock or half-written file that stops the next start.",
	func(w *watch) {
		var stops []int
		for _, stop := range w.Stops {
			stops = append(stops, stop.Seq)
		}
		switch {
		case w.Ending == crashsim.Died:
			w.because("an error that is not caught ends the process", stops...).report("The bot did not outlive the case: %s.", w.Reason)
		case w.Ending == crashsim.CannotOpen:
			w.because("the bot cannot start on what a kill leaves", stops...).report("After the kill, %s.", w.Reason)
		case w.Ending != crashsim.Deaf:
		case slices.ContainsFunc(w.Ledger.Requests, func(r fake.Request) bool { return refusedByPlan(&r) }):
			w.because("a post that is refused for good holds up all other chats").report("The bot went deaf: %s.", w.Reason)
		default:
			w.because("the bot stops taking messages, and does not start again", stops...).report("The bot went deaf: %s. If it only pauses, raise --timeout.", w.Reason)
		}
	})

var botNoStorm = forBots(failureNoStorm,
	"a failure costs a bounded number of requests",
	"Wait before each retry, and longer each time. Never retry what is refused for good.",
	func(w *watch) {
		check := func(cause string, failed []fake.Request) {
			if n := len(failed); n > stormSize {
				w.because(cause, failed[0].Seq, failed[1].Seq, failed[n-1].Seq).
					report("%s failed %d times in %s.", failed[0].Endpoint, n, failed[n-1].At.Sub(failed[0].At).Round(time.Millisecond))
			}
		}
		failed := filter(w.Ledger.Requests, func(r fake.Request) bool { return !r.Acknowledged() })
		check("a failed post is made again with no pause", unpaused(filter(failed, func(r fake.Request) bool { return r.Effect.Writes() })))
		check("a failed poll is made again with no pause", unpaused(filter(failed, func(r fake.Request) bool { return r.Effect == fake.Receive })))
		if w.ModelCalls > modelStorm && len(w.Bots) == 1 && !w.answersItself() {
			w.because("a failed call to the model is made again with no pause").report("One message cost %d calls to the model.", w.ModelCalls)
		}
		if w.Ending == crashsim.Endless && len(w.verdict.Violations)+len(w.verdict.Warnings) == 0 {
			posts := w.botPosts()
			w.because("the bot goes on without end", w.seqsOf(posts...)...).report("One message got %d answers, and %s.", len(posts), w.Reason)
		}
	})

// unpaused lists the requests that repeat one which has only just failed.
func unpaused(failed []fake.Request) (found []fake.Request) {
	last := map[string]time.Time{}
	for _, r := range failed {
		if r.At.Sub(last[r.Endpoint+r.Text]) < noPause {
			found = append(found, r)
		}
		last[r.Endpoint+r.Text] = r.At
	}
	return found
}

var botRetryAfter = forBots(failureRetryAfter,
	"nothing is posted until a rate limit's wait is over",
	"Read the wait from the platform's answer, in its unit, and post nothing until it is over: to that chat, or to any where the limit is the account's.",
	func(w *watch) {
		limited := filter(w.Ledger.Requests, func(r fake.Request) bool { return r.Fault == fake.Throttle })
		for _, r := range filter(limited, func(r fake.Request) bool { return r.Early }) {
			told := limited[slices.IndexFunc(limited, func(other fake.Request) bool { return other.Chat == r.Chat })]
			cause, grace, elsewhere := "the bot or its client posts again before the wait is over", inFlight, told.Seq == r.Seq
			if elsewhere {
				// That chat has been told nothing, and on a busy machine its post may long have been on its way.
				told, grace, cause = limited[0], limited[0].Wait/2, "the wait binds the whole account, and the bot goes on in other chats"
			}
			if after := r.At.Sub(told.At); !elsewhere && r.Text == told.Text || after > grace {
				w.because(cause, told.Seq, r.Seq).warnIf(elsewhere).
					report("%s asked for %s, and got the next request after %s.", w.Profile.Title, told.Wait, after.Round(time.Millisecond))
			}
		}
	})

var botTarget = forBots(routingTarget,
	"every answer is in the chat of its question",
	"Take the chat from the message that is being answered, and never from a variable that handlers share.",
	func(w *watch) {
		const cause = "the chat is kept in one place for all messages"
		exchanges := w.exchanges()
		for _, e := range exchanges {
			if len(e.Strays) > 0 {
				w.because(cause, w.seqsOf(e.Strays...)...).report("%s went to chat %s, and was asked for in %s.", Excerpt(e.Strays[0].Text), e.Strays[0].Chat, e.Chat)
			}
			// With no marker, only the numbers tell.
			other := slices.IndexFunc(exchanges, func(other *crashsim.Exchange) bool {
				return len(other.Answer) > 0 && other.Extra > 0 && other.Chat != e.Chat
			})
			if len(e.Answer) == 0 && e.Usual.Echoes+e.Usual.Relays == 0 && other >= 0 && len(w.Stops) == 0 {
				w.because(cause, w.seqsOf(exchanges[other].Answer...)...).report("Chat %s got no answer, and chat %s one too many.", e.Chat, exchanges[other].Chat)
			}
		}
	})

var botThread = forBots(routingThread,
	"an answer is in the thread of its question",
	"Copy the question's thread or topic onto every post, on a retry and after a restart too.",
	func(w *watch) {
		for _, e := range w.exchanges() {
			outside := filter(e.Answer, func(m *fake.Message) bool { return e.Thread != "" && m.Thread != e.Thread })
			// A bot that never answers in threads may be meant for chats that have none.
			if len(outside) == 0 || !e.Usual.InThread && w.troubled() {
				continue
			}
			cause := map[bool]string{false: "the bot leaves out the thread", true: "a second attempt leaves out the thread"}[e.Usual.InThread]
			w.because(cause, w.seqsOf(outside...)...).warnIf(!e.Usual.InThread).
				report("%s is %s, and was asked for %s.", Excerpt(outside[0].Text), inThread(outside[0].Thread), inThread(e.Thread))
		}
	})

var botNoLeak = forBots(secretNoLeak,
	"the token shows in no message, and should show in no log line",
	"Take the token out of an error before it is posted or logged: a client's error may quote the URL.",
	func(w *watch) {
		for _, secret := range w.Secrets {
			for _, m := range w.botPosts() {
				if strings.Contains(m.Text+strings.Join(m.Links, " "), secret) {
					w.because("the token is in a message", w.seqsOf(m)...).report("The token shows in chat %s.", m.Chat)
				}
			}
			for _, line := range w.Leaks {
				if before, _, shows := strings.Cut(line, secret); shows {
					w.because("the token is in a log line").warnIf(true).report("The token shows in a log line: %q.", tail(before, 60)+"<secret>")
				}
			}
		}
	})
