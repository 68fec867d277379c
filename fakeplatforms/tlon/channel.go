package tlon

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// channel is one of Eyre's: a queue of answers and updates, each kept until it is acknowledged.
type channel struct {
	queue []*entry
	// The entries from unsentID to before nextID are yet to be sent.
	unsentID, nextID int
	// watches gives the agent that each subscription follows, by the id of its action.
	watches map[int64]string
	socket  *fake.Socket
	usedAt  time.Time
}

type entry struct {
	id   int
	data json.RawMessage
	// event is the number of the bot's event that it tells of, or 0 for an answer.
	event int
}

func channelsOf(bot *fake.Account) map[string]*channel {
	if bot.Native == nil {
		bot.Native = map[string]*channel{}
	}
	return bot.Native.(map[string]*channel)
}

// openChannel finds or makes the channel that a request names.
func openChannel(call *fake.Call) *channel {
	channels, uid := channelsOf(call.Account), call.HTTP.PathValue("uid")
	maps.DeleteFunc(channels, func(_ string, c *channel) bool { return c.socket == nil && time.Since(c.usedAt) > channelLife })
	if channels[uid] == nil {
		channels[uid] = &channel{watches: map[int64]string{}}
	}
	channels[uid].usedAt = time.Now()
	return channels[uid]
}

func (c *channel) add(event int, data fake.Object) {
	c.queue = append(c.queue[max(0, len(c.queue)-fake.Retained):], &entry{id: c.nextID, data: fake.Encode(data), event: event})
	c.nextID++
}

func (c *channel) answer(data fake.Object) {
	c.add(0, data)
	c.flush()
}

// flush sends the answers that wait behind no update.
func (c *channel) flush() {
	if c.socket == nil {
		return
	}
	if frame := c.take(0); frame != nil {
		c.socket.Send(frame)
	}
}

// take gives what is unsent, up to the first update of an event above that number.
func (c *channel) take(number int) []byte {
	var frames [][]byte
	for _, e := range c.from(c.unsentID) {
		if e.event > number {
			break
		}
		c.unsentID, frames = e.id+1, append(frames, fmt.Appendf(nil, "id: %d\ndata: %s", e.id, e.data))
	}
	if frames == nil {
		return nil
	}
	return bytes.Join(frames, []byte("\n\n"))
}

// from gives the entries with that id or a later one.
func (c *channel) from(id int) []*entry {
	return c.queue[max(0, len(c.queue)-(c.nextID-min(max(id, 0), c.nextID))):]
}

func (c *channel) acknowledge(id int) { c.queue = c.from(min(id, c.nextID) + 1) }

// hangUp ends the stream, of which a channel has one at a time.
func (c *channel) hangUp() {
	if c.socket != nil {
		c.socket.Close(0, "")
		c.socket = nil
	}
}

func openStream(call *fake.Call) fake.Response {
	c := channelsOf(call.Account)[call.HTTP.PathValue("uid")]
	if c == nil {
		return call.Refuse(unknownChannel)
	}
	if id, err := strconv.Atoi(call.HTTP.Header.Get("Last-Event-ID")); err == nil {
		call.Change(func() { c.acknowledge(id) })
	}
	return fake.Response{Socket: &fake.SocketDialect{
		EventStream: true, PingEvery: heartbeat, Opened: c.replay, Hears: c.hears,
		Frame: func(_ *fake.Socket, event *fake.Event) []byte { return c.take(event.Number) },
		Closed: func(socket *fake.Socket, _ int) {
			if c.socket == socket {
				c.socket, c.usedAt = nil, time.Now()
			}
		},
	}}
}

// replay sends all that is unacknowledged, and then goes on with what is new.
func (c *channel) replay(socket *fake.Socket) {
	c.hangUp()
	c.socket, c.unsentID = socket, 0
	after := socket.Account.LastEvent()
	for _, e := range c.queue {
		if e.event > 0 {
			after = min(after, e.event-1)
		}
	}
	c.flush()
	socket.Subscribe(after)
}

func (c *channel) hears(socket *fake.Socket) bool {
	watched := slices.Collect(maps.Values(c.watches))
	return !slices.ContainsFunc(socket.Account.Chats(), func(chat *fake.Chat) bool { return !slices.Contains(watched, agentOf(chat)) })
}

// Announce implements [fake.Announcer]. A ship is told of its own messages too, and a channel
// only of what happens while it is subscribed.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Chat.Kind == fake.Direct && (event.Kind == fake.Edited || event.Requested && !event.Own()) {
		return nil
	}
	for _, c := range channelsOf(event.Bot) {
		for _, id := range slices.Sorted(maps.Keys(c.watches)) {
			if c.watches[id] == agentOf(event.Chat) {
				c.add(event.Bot.LastEvent()+1, fake.Object{"id": id, "response": "diff", "json": updateOf(&event)})
			}
		}
	}
	return []fake.Event{event}
}
