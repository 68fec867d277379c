package googlechat

import (
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	chatAccount = "chat@system.gserviceaccount.com"
	botName     = "Bot"
)

// Announce implements [fake.Announcer]. In a space an app is told only of what people write to it.
// Google does not say whether it hears other apps, so that is left to [fake.Account.HearBots].
func (Dialect) Announce(event fake.Event) []fake.Event {
	heard := event.Chat.Kind == fake.Direct || event.Mentioned()
	if event.Message.FromBot {
		heard = event.Bot.HearsBots() && !event.Own()
	}
	if event.Kind != fake.Posted || !heard {
		return nil
	}
	return []fake.Event{event}
}

// Push implements [fake.Pusher]. The fragment of the webhook's URL stands for what an app's owner
// picks in Google's console: the token's audience, and whether the app is an add-on.
func (Dialect) Push(event *fake.Event, _ string, proof fake.Proof) (http.Header, []byte) {
	message, space := heardOnWire(event), spaceOnWire(event.Chat)
	body := fake.Object{"type": "MESSAGE", "eventTime": event.At.UTC(), "space": space, "user": message["sender"], "message": message}
	project, now := event.Bot.Connection["projectNumber"], proof.Time()
	address, setting, _ := strings.Cut(event.Bot.Webhook().URL, "#")
	claims := fake.Object{"iss": "https://accounts.google.com", "aud": address, "email": chatAccount, "email_verified": true}
	switch setting {
	case "app-url":
	case "add-on":
		claims["email"] = "service-" + project + "@gcp-sa-gsuiteaddons.iam.gserviceaccount.com"
		body = fake.Object{
			"commonEventObject": fake.Object{"hostApp": "CHAT"},
			"chat":              fake.Object{"user": message["sender"], "eventTime": event.At.UTC(), "messagePayload": fake.Object{"space": space, "message": message}},
		}
	default:
		claims = fake.Object{"iss": chatAccount, "aud": project}
	}
	claims["iat"], claims["exp"] = now.Unix(), now.Add(time.Hour).Unix()
	header := http.Header{"Content-Type": {"application/json"}}
	if token := proof.JWT(claims); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return header, fake.Encode(body)
}

func heardOnWire(event *fake.Event) fake.Object {
	message := onWire(&event.Message, event.Chat)
	delete(message, "clientAssignedMessageId")
	if message["argumentText"] = message["text"]; event.Mentioned() {
		mention := "@" + botName
		message["text"], message["argumentText"] = mention+" "+event.Message.Text, " "+event.Message.Text
		message["annotations"] = []fake.Object{{
			"type": "USER_MENTION", "startIndex": 0, "length": len(mention),
			"userMention": fake.Object{"type": "MENTION", "user": userOnWire(event.Bot.UserID, true)},
		}}
	}
	return message
}
