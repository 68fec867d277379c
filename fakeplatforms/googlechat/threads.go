package googlechat

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

var (
	threadName  = regexp.MustCompile(`^(spaces/[\w-]+)/threads/([\w-]+)$`)
	messageName = regexp.MustCompile(`^(spaces/[\w-]+)/messages/([\w-]+)\.[\w-]+$`)

	threadIDs = &fake.ThreadIDs{
		FromFirst: func(id string) string { return messageName.ReplaceAllString(id, "$1/threads/$2") },
		ToFirst:   func(id string) string { return threadName.ReplaceAllString(id, "$1/messages/$2.$2") },
	}
)

// threadOf names the thread that a message is in, or starts.
func threadOf(m *fake.Message) string { return threadIDs.Of(cmp.Or(m.Thread, m.ID)) }

func threadKeyOf(call *fake.Call) string {
	return cmp.Or(gjson.Get(call.Params().Get("thread"), "threadKey").Str, call.Params().Get("threadKey"))
}

// chooseThread gives the first message of the thread that a new one joins, or "" if it starts its own.
func chooseThread(call *fake.Call, space *fake.Chat) (first string, _ *fake.Refusal) {
	name, key := gjson.Get(call.Params().Get("thread"), "name").Str, threadKeyOf(call)
	option := call.Params().Get("messageReplyOption")
	switch {
	case name != "" && !threadName.MatchString(name):
		return "", badThread
	case space.Kind == fake.Direct || option == "" || option == "MESSAGE_REPLY_OPTION_UNSPECIFIED":
		return "", nil
	case name != "":
		if m := space.Message(threadIDs.First(name)); m != nil && m.Thread == "" {
			return m.ID, nil
		} else if option == "REPLY_MESSAGE_OR_FAIL" {
			return "", threadNotFound
		}
	case key != "":
		if i := slices.IndexFunc(space.Timeline(), func(m *fake.Message) bool {
			return m.Sender == call.Account.UserID && storedIn(m).threadKey == key
		}); i >= 0 {
			return space.Timeline()[i].ID, nil
		}
	}
	return "", nil
}
