package matrixadapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const (
	pollMs  = 30_000
	gapPage = 100

	syncFilter = `{"presence":{"types":[]},"account_data":{"types":["m.direct"]},` +
		`"room":{"timeline":{"types":["m.room.message"]},"state":{"types":[]},"ephemeral":{"types":[]},"account_data":{"types":[]}}}`
)

// position is what outlives a restart. A sync names the direct rooms only when they change.
type position struct {
	Since  string      `json:"since"`
	Direct []id.RoomID `json:"direct"`
}

// syncer takes the place of the library's loop, which saves a token before its events
// are handled.
type syncer struct {
	*adapter
	saved *listen.Position[position]
	// position is ahead of what is saved by the direct rooms of a sync that is being read.
	position
}

func (a *adapter) sync(ctx context.Context) (err error) {
	if _, _, err := a.api.UserID.Parse(); err != nil {
		return fmt.Errorf("to receive, set the connection's userId to the bot's whole id, as in @bot:example.org: %w", err)
	}
	s := &syncer{adapter: a}
	if s.saved, err = listen.OpenPosition[position](a.Account); err != nil {
		return err
	}
	s.position = s.saved.At()
	a.Loop(ctx, s.round)
	return nil
}

func (s *syncer) round(ctx context.Context) error {
	answer, err := s.api.FullSyncRequest(ctx, mautrix.ReqSync{Since: s.Since, Timeout: pollMs, FilterID: syncFilter})
	if err == nil && (answer == nil || answer.NextBatch == "") {
		err = transport.ErrNoID
	}
	if err != nil {
		return s.failure(err)
	}
	s.readDirectRooms(answer.AccountData.Events)
	// The very first sync holds only what was said before the bot's time.
	if s.Since != "" {
		for _, room := range slices.Sorted(maps.Keys(answer.Rooms.Join)) {
			if err := s.readRoom(ctx, room, answer.Rooms.Join[room]); err != nil {
				return err
			}
		}
	}
	if answer.NextBatch == s.Since {
		return nil
	}
	if err := s.saved.Save(position{answer.NextBatch, s.Direct}); err != nil {
		return err
	}
	s.Since = answer.NextBatch
	return nil
}

func (s *syncer) readDirectRooms(accountData []*event.Event) {
	for _, e := range accountData {
		var byUser event.DirectChatsEventContent
		if e != nil && e.Type.Type == event.AccountDataDirectChats.Type && json.Unmarshal(e.Content.VeryRaw, &byUser) == nil {
			s.Direct = slices.Concat(slices.Collect(maps.Values(byUser))...)
		}
	}
}

func (s *syncer) readRoom(ctx context.Context, room id.RoomID, news *mautrix.SyncJoinedRoom) error {
	if news == nil {
		return nil
	}
	if news.Timeline.Limited {
		if err := s.fillGap(ctx, room, news.Timeline.PrevBatch); err != nil {
			return err
		}
	}
	return s.pass(ctx, room, news.Timeline.Events)
}

// fillGap passes on what lies between the last token and a timeline that was cut short.
func (s *syncer) fillGap(ctx context.Context, room id.RoomID, end string) error {
	for from := s.Since; ; {
		page, err := s.api.Messages(ctx, room, from, end, mautrix.DirectionForward, nil, gapPage)
		if err == nil && page == nil {
			err = errors.New("the homeserver's answer holds no page")
		}
		if err != nil {
			return unlessHidden(s.failure(err))
		}
		if err := s.pass(ctx, room, page.Chunk); err != nil {
			return err
		}
		if page.End == "" || page.End == from {
			return nil
		}
		from = page.End
	}
}

// unlessHidden forgives a failure to read what the bot will never be shown, so that one room
// cannot hold up the others for ever.
func unlessHidden(failure *lifecycle.Failure) error {
	if failure.Kind == lifecycle.KindNotFound || failure.Kind == lifecycle.KindPermission {
		return nil
	}
	return failure
}
