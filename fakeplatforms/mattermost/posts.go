package mattermost

import (
	"encoding/json"
	"net/http"

	fake "github.com/conform/conform/fakeplatforms"
)

func createPost(call *fake.Call) fake.Response {
	var p post
	if json.Unmarshal(call.Body, &p) != nil {
		return call.Refuse(badBody)
	}
	chat := call.Chat(p.ChannelID)
	if chat == nil {
		return call.Refuse(forbidden)
	}
	if p.PendingPostID != "" {
		call.UseKey(p.PendingPostID, "", keyWindow)
	}
	draft := &fake.Message{Thread: p.RootID, Silent: call.HTTP.URL.Query().Get("silent") == "true"}
	if refusal := p.write(call, draft, chat); refusal != nil && !call.Repeated() {
		return call.Refuse(refusal)
	}
	created := onWire(call.Post(chat, draft)[0])
	created.PendingPostID = p.PendingPostID
	return fake.JSON(http.StatusCreated, created)
}

func (p post) write(call *fake.Call, draft *fake.Message, chat *fake.Chat) *fake.Refusal {
	refusal := stored{message: p.Message, props: p.Props, fileIDs: attach(call, draft, chat, p.FileIDs)}.show(draft, chat)
	switch root := chat.Visible(p.RootID); {
	case p.RootID != "" && (root == nil || root.Thread != ""):
		return badRoot
	case len(p.FileIDs) > filesLimit:
		return tooManyFiles
	default:
		return refusal
	}
}

// findPost gives nil for a post that is unknown or deleted.
func findPost(call *fake.Call) (*fake.Message, *fake.Chat) {
	for _, chat := range call.Chats() {
		if m := chat.Visible(call.HTTP.PathValue("post")); m != nil {
			return m, call.Chat(chat.ID)
		}
	}
	return nil, nil
}

func getPost(call *fake.Call) fake.Response {
	m, _ := findPost(call)
	if m == nil {
		return call.Refuse(unknownPost)
	}
	return fake.JSON(http.StatusOK, onWire(m))
}

// onOwnPost does not tell a post that is gone from one of someone else's.
func onOwnPost(handle func(*fake.Call, *fake.Message, *fake.Chat) fake.Response) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		m, chat := findPost(call)
		if m == nil || m.Sender != call.Account.UserID {
			return call.Refuse(forbidden)
		}
		return handle(call, m, chat)
	}
}

func updatePost(call *fake.Call, m *fake.Message, chat *fake.Chat) fake.Response {
	var p post
	if json.Unmarshal(call.Body, &p) != nil || p.ID != m.ID {
		return call.Refuse(badBody)
	}
	return rewrite(call, m, chat, p.Message, p.Props)
}

func patchPost(call *fake.Call, m *fake.Message, chat *fake.Chat) fake.Response {
	patch := post{Message: storedOf(m).message}
	if json.Unmarshal(call.Body, &patch) != nil {
		return call.Refuse(badBody)
	}
	return rewrite(call, m, chat, patch.Message, patch.Props)
}

// rewrite replaces all the props, or keeps them if none are given.
func rewrite(call *fake.Call, m *fake.Message, chat *fake.Chat, message string, props props) fake.Response {
	if props == nil {
		props = storedOf(m).props
	}
	changed := *m
	if refusal := (stored{message: message, props: props, fileIDs: storedOf(m).fileIDs}).show(&changed, chat); refusal != nil {
		return call.Refuse(refusal)
	}
	// An edit notifies no one.
	changed.Edited, changed.MassMention = true, m.MassMention
	markChanged(&changed)
	call.Edit(m, func(m *fake.Message) { *m = changed })
	return fake.JSON(http.StatusOK, onWire(m))
}

func deletePost(call *fake.Call, m *fake.Message, _ *fake.Chat) fake.Response {
	if call.Delete(m); m.Deleted {
		markChanged(m)
	}
	return done(call)
}
