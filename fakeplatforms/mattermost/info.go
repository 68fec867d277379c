package mattermost

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	fake "github.com/conform/conform/fakeplatforms"
)

var (
	teamID       = newID("team")
	channelTypes = map[fake.ChatKind]string{fake.Direct: "D", fake.Group: "P", fake.Forum: "O"}
)

func usernameOf(id string) string { return "user-" + id[:min(len(id), 8)] }

func findUser(call *fake.Call, id string) fake.Object {
	if id == "me" {
		id = call.Account.UserID
	}
	isBot := slices.Contains(call.Bots(), id)
	if !isBot && !call.Account.IsHuman(id) {
		return nil
	}
	return fake.Object{"id": id, "username": usernameOf(id), "is_bot": isBot, "roles": "system_user", "create_at": 1, "update_at": 1, "delete_at": 0}
}

func getUser(call *fake.Call) fake.Response {
	user := findUser(call, call.HTTP.PathValue("user"))
	if user == nil {
		return call.Refuse(unknownUser)
	}
	return fake.JSON(http.StatusOK, user)
}

func getUsers(call *fake.Call) fake.Response {
	var ids []string
	if json.Unmarshal(call.Body, &ids) != nil {
		return call.Refuse(badBody)
	}
	users := []fake.Object{}
	for _, id := range ids {
		if user := findUser(call, id); user != nil {
			users = append(users, user)
		}
	}
	return fake.JSON(http.StatusOK, users)
}

func getTeams(*fake.Call) fake.Response {
	return fake.JSON(http.StatusOK, []fake.Object{{"id": teamID, "name": "team", "display_name": "Team", "type": "O"}})
}

type channel struct {
	ID          string `json:"id"`
	TeamID      string `json:"team_id"`
	Type        string `json:"type"`
	Name        string `json:"name"`
	DisplayName string `json:"display_name"`
	LastPostAt  int64  `json:"last_post_at"`
}

func channelOf(bot *fake.Account, chat *fake.Chat) channel {
	c := channel{ID: chat.ID, TeamID: teamID, Type: channelTypes[chat.Kind], Name: "room-" + chat.ID[:8], DisplayName: "Room"}
	if chat.Kind == fake.Direct {
		c.TeamID, c.DisplayName, c.Name = "", "", min(bot.UserID, chat.Human)+"__"+max(bot.UserID, chat.Human)
	}
	if timeline := chat.Timeline(); len(timeline) > 0 {
		c.LastPostAt = timeline[len(timeline)-1].SentAt.UnixMilli()
	}
	return c
}

func getChannel(call *fake.Call) fake.Response {
	chat := call.Chat(call.HTTP.PathValue("channel"))
	if chat == nil {
		return call.Refuse(unknownChannel)
	}
	return fake.JSON(http.StatusOK, channelOf(call.Account, chat))
}

func getChannels(call *fake.Call) fake.Response {
	channels := []channel{}
	for _, chat := range call.Chats() {
		channels = append(channels, channelOf(call.Account, chat))
	}
	return fake.JSON(http.StatusOK, channels)
}

func directChannel(call *fake.Call) fake.Response {
	var members []string
	if json.Unmarshal(call.Body, &members) != nil || len(members) != 2 {
		return call.Refuse(badBody)
	}
	if !slices.Contains(members, call.Account.UserID) {
		return call.Refuse(forbidden)
	}
	chat := cmp.Or(call.DirectWith(members[0]), call.DirectWith(members[1]))
	if chat == nil {
		return call.Refuse(badBody)
	}
	return fake.JSON(http.StatusCreated, channelOf(call.Account, chat))
}
