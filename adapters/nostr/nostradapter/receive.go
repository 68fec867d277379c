package nostradapter

import (
	"cmp"
	"context"
	"crypto/aes"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nbd-wtf/go-nostr"
	"github.com/nbd-wtf/go-nostr/nip04"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/lifecycle"
)

const (
	// skew, in seconds, is how far a sender's clock may be from ours. The sender dates an event.
	skew = 15 * 60
	// A relay need not ping, so a socket that has been quiet this long is made anew.
	longestSilence = 5 * time.Minute
)

// position says which events are new. First is when the account began to receive, and Old lists
// those that were there by then and are not dated earlier. Passed is the date of the latest that
// the engine has answered.
type position struct {
	First  nostr.Timestamp `json:"first"`
	Old    []string        `json:"old"`
	Passed nostr.Timestamp `json:"passed"`
}

type receiver struct {
	*adapter
	position *listen.Position[position]
	self     string
}

func (a *adapter) receive(ctx context.Context) (err error) {
	r := &receiver{adapter: a}
	if r.self, err = nostr.GetPublicKey(a.privateKey); err != nil {
		return err
	} else if r.position, err = listen.OpenPosition[position](a.Account); err != nil {
		return err
	}
	a.Loop(ctx, func(ctx context.Context) error {
		return listen.Socket{Client: a.Client, URL: a.relayURL, Silence: longestSilence}.Run(ctx, r.read)
	})
	return nil
}

func (r *receiver) read(ctx context.Context, conn *listen.Conn) error {
	if r.position.At().First == 0 {
		if err := r.begin(ctx, conn); err != nil {
			return err
		}
	}
	at := r.position.At()
	missed, err := r.subscribe(ctx, conn, max(at.First, at.Passed-skew), nil)
	slices.SortStableFunc(missed, func(a, b *nostr.Event) int { return cmp.Compare(a.CreatedAt, b.CreatedAt) })
	for err == nil {
		var event *nostr.Event
		if len(missed) > 0 {
			event, missed = missed[0], missed[1:]
		} else {
			event, err = next(ctx, conn)
		}
		if event != nil {
			err = r.pass(ctx, event)
		}
	}
	return err
}

// begin leaves out all that was written before the account's first start.
func (r *receiver) begin(ctx context.Context, conn *listen.Conn) error {
	at := position{First: nostr.Now()}
	old, err := r.subscribe(ctx, conn, at.First, new(at.First+skew))
	if err != nil {
		return err
	}
	for _, event := range old {
		at.Old = append(at.Old, event.ID)
	}
	return r.position.Save(at)
}

// subscribe gives the stored events, and takes the place of any earlier subscription.
func (r *receiver) subscribe(ctx context.Context, conn *listen.Conn, since nostr.Timestamp, until *nostr.Timestamp) (stored []*nostr.Event, err error) {
	filter := nostr.Filter{Kinds: []int{nostr.KindEncryptedDirectMessage}, Tags: nostr.TagMap{"p": {r.self}}, Since: &since, Until: until}
	if err := conn.Send(ctx, []any{"REQ", "inbox", filter}); err != nil {
		return nil, err
	}
	for {
		event, err := next(ctx, conn)
		if event == nil {
			return stored, err
		}
		stored = append(stored, event)
	}
}

// next gives nil at the end of the stored events.
func next(ctx context.Context, conn *listen.Conn) (*nostr.Event, error) {
	for {
		frame, err := conn.Frame(ctx)
		if err != nil {
			return nil, err
		}
		switch message := nostr.ParseMessage(frame).(type) {
		case *nostr.EventEnvelope:
			return &message.Event, nil
		case *nostr.EOSEEnvelope:
			return nil, nil
		case *nostr.ClosedEnvelope:
			return nil, errors.New("the relay ended the subscription: " + message.Reason)
		}
	}
}

// pass moves the position once the engine has answered.
func (r *receiver) pass(ctx context.Context, event *nostr.Event) error {
	at := r.position.At()
	text, readable := r.open(event)
	if !readable || slices.Contains(at.Old, event.ID) {
		return nil
	}
	message := lifecycle.Message{
		ID: event.ID, Target: lifecycle.Target{Kind: lifecycle.TargetDirect, ID: event.PubKey}, Timestamp: lifecycle.MillisOf(event.CreatedAt.Time()),
		Sender: &lifecycle.Sender{ID: event.PubKey, IsSelf: event.PubKey == r.self}, Payloads: []lifecycle.Payload{{Text: text}},
	}
	if answered := event.Tags.GetLast([]string{"e", ""}); answered != nil {
		message.Relation = &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: answered.Value()}
	}
	passed := min(event.CreatedAt, nostr.Now())
	if _, err := r.Account.Gateway.Inbound(ctx, lifecycle.Event{Message: message}); err != nil || passed <= at.Passed {
		return err
	}
	at.Passed = passed
	return r.position.Save(at)
}

// open checks an event, since a relay may pass on anything, and decrypts it.
func (r *receiver) open(event *nostr.Event) (text string, readable bool) {
	if signed, _ := event.CheckSignature(); !signed || event.GetID() != event.ID || !inBlocks(event.Content) ||
		event.Kind != nostr.KindEncryptedDirectMessage || !event.Tags.ContainsAny("p", []string{r.self}) {
		return "", false
	}
	key, err := r.keyFor(event.PubKey)
	if err == nil {
		text, err = nip04.Decrypt(event.Content, key)
	}
	return text, err == nil
}

// inBlocks checks the sizes on which nip04.Decrypt would panic.
func inBlocks(content string) bool {
	encodedData, encodedIV, _ := strings.Cut(content, "?iv=")
	data, _ := base64.StdEncoding.DecodeString(encodedData)
	iv, err := base64.StdEncoding.DecodeString(encodedIV)
	return err == nil && len(iv) == aes.BlockSize && len(data)%aes.BlockSize == 0
}
