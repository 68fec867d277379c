package tlonadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// Eyre drops a channel that has been idle for 12 hours.
const channelLife = 11 * time.Hour

func channelOf(request lifecycle.SendRequest) string {
	return lifecycle.WriteKey(request.IdempotencyKey, strconv.Itoa(request.Attempt))
}

// threadOf puts a reply into the thread of the message that it answers, which is all that Tlon has.
func threadOf(message lifecycle.Message) string {
	return cmp.Or(message.ThreadID(), message.ReplyToID())
}

// Send succeeds only once the message is in the chat, which the answer to a poke does not prove.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	} else if content.File != nil {
		return nil, units.Invalid("a ship stores no files; send a link")
	}
	c := change{chat: request.Message.Target.ID, thread: threadOf(request.Message)}
	sent, err := a.prepare(ctx, request.IdempotencyKey, c)
	if err != nil {
		return nil, transport.BeforePost(err)
	}
	if content.Markup == "" {
		content.Markup = storyOf(richtext.Literal(content.Text))
	}
	if c.memo = (object{"content": json.RawMessage(content.Markup), "author": a.ship, "sent": sent}); isDirect(c.chat) {
		c.id = directID(a.ship, sent)
	}
	if err := a.poke(ctx, channelOf(request), c); err != nil {
		return nil, err
	}
	return a.find(ctx, request, sent)
}

// prepare stores what must outlive a crash, and gives the date by which the message is known.
func (a *adapter) prepare(ctx context.Context, key string, c change) (sent int64, err error) {
	if c.thread != "" {
		// A reply to a message that is gone would be dropped in silence.
		if err := a.requireParent(ctx, c.chat, c.thread); err != nil {
			return 0, err
		}
		if a.FollowThreads {
			if err := a.threads.Put(c.thread, true); err != nil {
				return 0, err
			}
		}
	}
	a.dating.Lock()
	defer a.dating.Unlock()
	if sent, known := a.dates.Get(key); known {
		return sent, nil
	}
	a.lastDate = max(time.Now().UnixMilli(), a.lastDate+1)
	return a.lastDate, a.dates.Put(key, a.lastDate)
}

func (a *adapter) requireParent(ctx context.Context, chat, id string) error {
	path := repliesPath(chat, id) + "/newest/1.json"
	if isDirect(chat) {
		path = "/scry/chat/v3/dm/" + chat + "/writs/writ/id/" + id + ".json"
	}
	_, err := a.do(ctx, transport.Call{Method: http.MethodGet, Path: path}, &struct{}{})
	return err
}

// Reconcile goes by the answer to the attempt's poke, since a post that is absent may be on its way.
func (a *adapter) Reconcile(ctx context.Context, request lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	refusal, err := a.verdict(ctx, channelOf(request.SendRequest))
	gone := errors.Is(err, errNoChannel)
	sent, dated := a.dates.Get(request.IdempotencyKey)
	switch {
	case refusal != "" || gone && time.Since(request.Since.Time()) < channelLife:
		return lifecycle.Finding{Status: lifecycle.FoundNothing}, nil
	case err != nil || !dated:
		return transport.Unresolved(unknown(cmp.Or(err, errors.New("the message's date is no longer known"))))
	}
	parts, err := a.find(ctx, request.SendRequest, sent)
	if err != nil {
		return transport.Unresolved(err)
	}
	return lifecycle.Finding{Status: lifecycle.FoundSent, Parts: parts}, nil
}

// find gives the parts of a message that the bot's ship has taken.
func (a *adapter) find(ctx context.Context, request lifecycle.SendRequest, sent int64) (_ []lifecycle.Part, err error) {
	part := lifecycle.Part{PlatformMessageID: directID(a.ship, sent), Kind: request.Unit.Kind, ThreadID: threadOf(request.Message)}
	if chat := request.Message.Target.ID; !isDirect(chat) {
		if part.PlatformMessageID, err = a.awaitPost(ctx, chat, part.ThreadID, sent); err != nil {
			return nil, unknown(err)
		}
	}
	return []lifecycle.Part{part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	return a.poke(ctx, request.IdempotencyKey, change{chat: request.Target.ID, thread: request.Part.ThreadID, id: request.Part.PlatformMessageID})
}
