package nostradapter

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/btcsuite/btcd/btcec/v2/schnorr"
	"github.com/coder/websocket"
	"github.com/nbd-wtf/go-nostr"
	"github.com/nbd-wtf/go-nostr/nip04"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// refusals reads the word before the colon of a relay's reason.
var refusals = map[string]lifecycle.FailureKind{
	"rate-limited": lifecycle.KindRateLimit, "auth-required": lifecycle.KindAuth, "invalid": lifecycle.KindInvalidPayload,
	"blocked": lifecycle.KindPermission, "restricted": lifecycle.KindPermission, "pow": lifecycle.KindPermission,
}

// Render encrypts and signs each unit, which the engine then stores. To do so at each attempt
// would make a new id, and so a second message.
func (a *adapter) Render(ctx context.Context, request lifecycle.RenderRequest) (sealed lifecycle.Batch, err error) {
	plain, err := a.Adapter.Render(ctx, request)
	if err != nil {
		return sealed, err
	}
	sealed.Atomicity = plain.Atomicity
	for _, unit := range plain.Units {
		event, err := a.seal(lifecycle.SendRequest{Message: request.Message, Unit: unit})
		if err != nil {
			return lifecycle.Batch{}, units.Invalid(err.Error())
		} else if err := sealed.Add(unit.Kind, event); err != nil {
			return lifecycle.Batch{}, err
		}
	}
	return sealed, nil
}

func (a *adapter) seal(request lifecycle.SendRequest) (*nostr.Event, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	} else if content.File != nil {
		return nil, errors.New("a NIP-04 message cannot hold a file; send a link to it")
	}
	peer := request.Message.Target.ID
	key, err := a.keyFor(peer)
	if err != nil {
		return nil, err
	}
	event := &nostr.Event{CreatedAt: nostr.Now(), Kind: nostr.KindEncryptedDirectMessage, Tags: nostr.Tags{{"p", peer}}}
	if answered := units.ReplyToID(request); answered != "" {
		event.Tags = append(event.Tags, nostr.Tag{"e", answered})
	}
	if event.Content, err = nip04.Encrypt(content.Text, key); err != nil {
		return nil, err
	}
	return event, event.Sign(a.privateKey, schnorr.FastSign())
}

// Send takes the relay's "duplicate" for the success that it is.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	var event nostr.Event
	if json.Unmarshal(request.Unit.Payload, &event) != nil || event.ID == "" {
		return nil, units.Invalid("the unit was not rendered by this adapter")
	}
	conn, err := a.link.Conn(ctx)
	if err != nil {
		return nil, err
	}
	var answer *nostr.OKEnvelope
	if err := conn.Ask(ctx, func(frame string) bool {
		answer, _ = nostr.ParseMessage([]byte(frame)).(*nostr.OKEnvelope)
		return answer != nil && answer.EventID == event.ID
	}, `["EVENT",`+string(request.Unit.Payload)+`]`); err != nil {
		return nil, err
	}
	prefix, _, _ := strings.Cut(answer.Reason, ":")
	switch kind, refused := refusals[prefix]; {
	case answer.OK || prefix == "duplicate":
		return []lifecycle.Part{{PlatformMessageID: event.ID, Kind: request.Unit.Kind}}, nil
	case refused:
		return nil, transport.Refused(kind, errors.New(answer.Reason))
	default:
		return nil, transport.Unanswered(errors.New(answer.Reason))
	}
}

func (a *adapter) dial(ctx context.Context) (io.ReadWriteCloser, error) {
	conn, _, err := websocket.Dial(ctx, a.relayURL, &websocket.DialOptions{HTTPClient: a.Client})
	if err != nil {
		return nil, err
	}
	return &frames{conn: conn}, nil
}

// frames makes a line of each frame that is read, and a frame of each write.
type frames struct {
	conn   *websocket.Conn
	unread bytes.Buffer
}

func (f *frames) Read(into []byte) (int, error) {
	if f.unread.Len() == 0 {
		_, frame, err := f.conn.Read(context.Background())
		if err != nil {
			return 0, err
		}
		f.unread.Write(append(bytes.ReplaceAll(frame, []byte("\n"), nil), '\n'))
	}
	return f.unread.Read(into)
}

func (f *frames) Write(frame []byte) (int, error) {
	return len(frame), f.conn.Write(context.Background(), websocket.MessageText, frame)
}

func (f *frames) Close() error { return f.conn.CloseNow() }
