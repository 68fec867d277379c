package registry_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/registry"
)

func TestRegistry(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Registry")
}

func rigOf(platform string) *rig.Rig {
	GinkgoHelper()
	dialect, err := registry.Find(platform)
	Expect(err).NotTo(HaveOccurred())
	return rig.New(dialect)
}

// secondHuman gives a world with one more direct chat, and what fills in $CHAT and $USER for that.
func secondHuman(platform string) (*rig.Rig, *strings.Replacer) {
	GinkgoHelper()
	world := rigOf(platform)
	chat := world.AddChat(fake.Direct)
	world.Say(fake.Message{Chat: chat, Text: "hi"})
	human := world.LastMessage().Sender
	Expect(human).NotTo(Equal(world.Bot.Human()))
	return world, strings.NewReplacer("$CHAT", chat, "$USER", human, "$BOT", world.Bot.UserID, "$TOKEN", world.Bot.Token)
}

var _ = DescribeTable("a platform knows a world's second human",
	func(platform, path, body, field, want string) {
		world, names := secondHuman(platform)
		method, scheme := http.MethodPost, "Bearer "
		if body == "" {
			method = http.MethodGet
		}
		if platform == "discord" {
			scheme = "Bot "
		}
		header := http.Header{"Authorization": {scheme + world.Bot.Token}, "Content-Type": {"application/json"}, "Client-Id": {world.Bot.Connection["clientId"]}}
		answer := world.Do(method, names.Replace(path), header, []byte(names.Replace(body)))
		Expect(answer.Text(field)).To(ContainSubstring(names.Replace(want)), answer.Body)
	},
	EntryDescription("%[1]s, at %[2]s"),
	Entry(nil, "discord", "/api/v10/users/$USER", "", "[username,bot]", `["alice2"`),
	Entry(nil, "discord", "/api/v10/users/@me/channels", `{"recipient_id":"$USER"}`, "[id,recipients.0.id]", `["$CHAT","$USER"]`),
	Entry(nil, "feishu", "/open-apis/contact/v3/users/$USER", "", "data.user.open_id", "$USER"),
	Entry(nil, "googlechat", "/v1/spaces:findDirectMessage?name=$USER", "", "name", "$CHAT"),
	Entry(nil, "line", "/v2/bot/profile/$USER", "", "userId", "$USER"),
	Entry(nil, "matrix", "/_matrix/client/v3/user/$BOT/account_data/m.direct", "", "@this", `"$USER":["$CHAT"]`),
	Entry(nil, "matrix", "/_matrix/client/v3/rooms/$CHAT/joined_members", "", "joined", "$USER"),
	Entry(nil, "mattermost", "/api/v4/users/$USER", "", "is_bot", "false"),
	Entry(nil, "mattermost", "/api/v4/channels/direct", `["$USER","$BOT"]`, "id", "$CHAT"),
	Entry(nil, "signal", "/api/v1/rpc", `{"id":1,"method":"send","params":{"account":"$BOT","recipient":"$USER","message":"a"}}`, "result.results", "$USER"),
	Entry(nil, "slack", "/api/users.info?user=$USER", "", "user.[name,is_bot]", `["alice2",false]`),
	Entry(nil, "slack", "/api/conversations.open", `{"users":"$USER"}`, "channel.[id,user]", `["$CHAT","$USER"]`),
	Entry(nil, "slack", "/api/conversations.members?channel=$CHAT", "", "members", `["$USER","$BOT"]`),
	Entry(nil, "synology-chat", "/webapi/entry.cgi?api=SYNO.Chat.External&method=user_list&version=2&token=$TOKEN", "", "data.users.1.user_id", "$USER"),
	Entry(nil, "teams", "/amer/v3/conversations/$CHAT/members/$USER", "", "id", "$USER"),
	Entry(nil, "teams", "/amer/v3/conversations", `{"members":[{"id":"$USER"}]}`, "id", "$CHAT"),
	Entry(nil, "telegram", "/bot$TOKEN/getChatMember?chat_id=$CHAT&user_id=$USER", "", "result.user.is_bot", "false"),
	Entry(nil, "twitch", "/helix/users?id=$USER", "", "data.0.login", "user$USER"),
	Entry(nil, "whatsapp", "/v23.0/10$BOT/messages", `{"messaging_product":"whatsapp","to":"+$USER","text":{"body":"a"}}`, "contacts.0.wa_id", "$USER"),
)
