package discord

import (
	"slices"

	fake "github.com/conform/conform/fakeplatforms"
)

// Announce implements [fake.Announcer]. Every bot is told of everything, its own messages
// too. A twin tells of a new thread, before any message in it.
func (Dialect) Announce(event fake.Event) []fake.Event {
	m, twin := &event.Message, event
	twin.Twin = true
	opener := threadOf(event.Chat, m).opener()
	switch {
	case event.Kind != fake.Posted || event.Again || opener == nil || opener.ID != m.ID:
		return []fake.Event{event}
	case m.Hidden:
		return []fake.Event{twin}
	case m.OpensThread:
		return []fake.Event{event, twin}
	default:
		return []fake.Event{twin, event}
	}
}

// frame is nil for an event that the session's intents leave out.
func (s *session) frame(event *fake.Event) []byte {
	m := &event.Message
	in := channel{event.Chat, m.Thread}
	switch {
	case event.Twin && s.wants(guildsIntent):
		thread := threadOf(event.Chat, m).onWire(event.Bot)
		thread["newly_created"] = true
		return dispatch(s.seqOf(event), "THREAD_CREATE", thread)
	case event.Twin, in.inGuild() && !s.wants(guildMessagesIntent), !in.inGuild() && !s.wants(directMessagesIntent):
		return nil
	case event.Kind == fake.Deleted:
		gone := object{"id": m.ID, "channel_id": in.id()}
		if in.inGuild() {
			gone["guild_id"] = guildID
		}
		return dispatch(s.seqOf(event), "MESSAGE_DELETE", gone)
	case event.Kind == fake.Edited:
		wire := onWire(event.Bot, event.Chat, m)
		if !m.FromBot {
			wire.EditedTimestamp = new(timestamp(event.At))
		}
		return dispatch(s.seqOf(event), "MESSAGE_UPDATE", s.forGateway(event.Bot, in, wire))
	default:
		return dispatch(s.seqOf(event), "MESSAGE_CREATE", s.forGateway(event.Bot, in, newOnWire(event.Bot, event.Chat, m)))
	}
}

func (s *session) forGateway(bot *fake.Account, in channel, wire *wireMessage) *wireMessage {
	wire.ChannelType = new(in.kind())
	if !in.inGuild() {
		return wire
	}
	wire.GuildID, wire.Member = guildID, membership()
	isBot := func(user wireUser) bool { return user.ID == bot.UserID }
	if !s.wants(messageContentIntent) && !isBot(wire.Author) && !slices.ContainsFunc(wire.Mentions, isBot) {
		wire.Content, wire.Attachments, wire.Embeds, wire.Components = "", wire.Attachments[:0], wire.Embeds[:0], wire.Components[:0]
	}
	return wire
}

func guildCreate(seq int, bot *fake.Account) []byte {
	guild, self := guildOnWire(bot), membership()
	self["user"] = userOnWire(bot, bot.UserID)
	guild["channels"], guild["threads"] = guildChannels(bot)
	guild["members"], guild["member_count"], guild["joined_at"] = []object{self}, 2, self["joined_at"]
	guild["unavailable"], guild["large"] = false, false
	for _, list := range []string{"voice_states", "presences", "stage_instances", "guild_scheduled_events", "soundboard_sounds"} {
		guild[list] = []object{}
	}
	return dispatch(seq, "GUILD_CREATE", guild)
}
