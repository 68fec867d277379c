package discord

import (
	"slices"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// applicationFlags grants the privileged intents: presences, members and message content.
	applicationFlags = 1<<13 | 1<<15 | 1<<19
	// everyonePermissions lets a member read, send, react, attach, mention everyone, and use
	// threads and voice messages.
	everyonePermissions = 1<<6 | 1<<10 | 1<<11 | 1<<14 | 1<<15 | 1<<16 | 1<<17 | 1<<35 | 1<<38 | 1<<46
)

func getUser(r *request) (any, *fake.Refusal) {
	id := r.path[0]
	if id == "@me" {
		id = r.Account.UserID
	}
	if !r.Account.IsHuman(id) && !slices.Contains(r.Bots(), id) {
		return nil, unknownUser
	}
	return userOnWire(r.Account, id), nil
}

func openDirect(r *request) (any, *fake.Refusal) {
	if chat := r.DirectWith(r.field("recipient_id").String()); chat != nil {
		return channel{chat: chat}.onWire(r.Account), nil
	}
	return nil, badRecipient
}

func guildOnWire(bot *fake.Account) object {
	everyone := object{"id": guildID, "name": "@everyone", "position": 0, "permissions": strconv.FormatInt(everyonePermissions, 10)}
	return object{
		"id": guildID, "name": "conform", "icon": nil, "owner_id": bot.Human(), "preferred_locale": "en-US",
		"roles": []object{everyone}, "emojis": []object{}, "stickers": []object{}, "features": []string{},
	}
}

func getGuild(r *request) (any, *fake.Refusal) { return guildOnWire(r.Account), nil }

func getGuildMember(r *request) (any, *fake.Refusal) {
	id := r.path[1]
	if !r.Account.IsHuman(id) && !slices.Contains(r.Bots(), id) {
		return nil, unknownUser
	}
	member := membership()
	member["user"] = userOnWire(r.Account, id)
	return member, nil
}

func getGuildChannels(r *request) (any, *fake.Refusal) {
	channels, _ := guildChannels(r.Account)
	return channels, nil
}

func getApplication(r *request) (any, *fake.Refusal) {
	bot := userOnWire(r.Account, r.Account.UserID)
	return object{
		"id": bot.ID, "name": bot.Username, "icon": nil, "description": "", "flags": applicationFlags, "verify_key": publicKey(bot.ID),
		"bot": bot, "bot_public": false, "bot_require_code_grant": false, "owner": userOnWire(r.Account, r.Human()),
	}, nil
}

func getCommands(*request) (any, *fake.Refusal) { return []object{}, nil }

// setCommands answers as if it had stored them.
func setCommands(r *request) (any, *fake.Refusal) {
	commands := []object{}
	for _, given := range r.json.Array() {
		command, isObject := given.Value().(object)
		if !isObject {
			return nil, badJSON
		}
		command["id"], command["application_id"] = newID(r.NewSerial(), otherDigit), r.Account.UserID
		commands = append(commands, command)
	}
	return commands, nil
}

func typing(*request, channel) (any, *fake.Refusal) { return nil, nil }

func react(*request, channel, *fake.Message) (any, *fake.Refusal) { return nil, nil }

func getGateway(r *request) (any, *fake.Refusal) { return object{"url": r.SocketURL()}, nil }

func getBotGateway(r *request) (any, *fake.Refusal) {
	limit := object{"total": 1000, "remaining": 1000, "reset_after": 86_400_000, "max_concurrency": 1}
	return object{"url": r.SocketURL(), "shards": 1, "session_start_limit": limit}, nil
}
