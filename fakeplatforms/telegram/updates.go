package telegram

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// An update's id is its number above updateBase. A forged one is numbered from
	// forgedBase, which no real one reaches.
	updateBase = 700_000_000
	forgedBase = 900_000_000
	// offsetSlack is how far past the next update an offset still counts.
	offsetSlack = 10

	updateLimit        = 100
	longestPollSeconds = 50
)

var (
	updateFields = map[fake.EventKind]string{fake.Posted: "message", fake.Edited: "edited_message"}
	updateType   = regexp.MustCompile(`^((edited_)?(message|channel_post|business_message)|\w+_query|(my_)?chat_member|poll(_answer)?|` +
		`message_reaction(_count)?|chat_join_request|(removed_)?chat_boost|chosen_inline_result|business_connection|` +
		`deleted_business_messages|purchased_paid_media)$`)

	webhookIsActive = conflict("can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first")
	endedByPoll     = conflict("terminated by other getUpdates request; make sure that only one bot instance is running")
	endedByWebhook  = conflict("terminated by setWebhook request")
)

func conflict(text string) *fake.Refusal {
	return &fake.Refusal{Name: "conflict", Class: fake.Conflict, Status: http.StatusConflict, Text: "Conflict: " + text}
}

// Announce implements [fake.Announcer]. Telegram tells of no deletion, and of nothing
// that the bot wrote itself.
func (Dialect) Announce(event fake.Event) []fake.Event {
	field, told := updateFields[event.Kind]
	if !told || event.Own() || event.Message.FromBot && !event.Bot.HearsBots() {
		return nil
	}
	if allowed := allowedUpdates(event.Bot); len(allowed) > 0 && !slices.Contains(allowed, field) {
		return nil
	}
	return []fake.Event{event}
}

// allowedUpdates is the bot's Native. Empty means the default types.
func allowedUpdates(bot *fake.Account) []string {
	allowed, _ := bot.Native.([]string)
	return allowed
}

// readAllowedUpdates leaves the setting as it is, unless the request has a list.
func readAllowedUpdates(call *fake.Call) {
	list := gjson.Parse(call.Params().Get("allowed_updates"))
	if !list.IsArray() {
		return
	}
	var allowed []string
	for _, entry := range list.Array() {
		if name := strings.ToLower(entry.Str); updateType.MatchString(name) {
			allowed = append(allowed, name)
		}
	}
	call.Account.Native = allowed
}

func getUpdates(call *fake.Call) fake.Response {
	if call.Account.Webhook().URL != "" {
		return call.Refuse(webhookIsActive)
	}
	readAllowedUpdates(call)
	params := call.Params()
	poll := fake.Poll{
		After:     confirmedBy(call.Account, number(params.Get("offset"))),
		Limit:     updateLimit,
		Wait:      time.Duration(min(max(number(params.Get("timeout")), 0), longestPollSeconds)) * time.Second,
		Exclusive: true,
	}
	if limit := params.Get("limit"); limit != "" {
		poll.Limit = int(min(max(number(limit), 1), updateLimit))
	}
	call.Acknowledge(poll.After)
	events, displaced := call.Poll(poll)
	switch {
	case displaced && call.Account.Webhook().URL != "":
		return call.Refuse(endedByWebhook)
	case displaced:
		return call.Refuse(endedByPoll)
	}
	updates := make([]object, len(events))
	for i, event := range events {
		updates[i] = updateOnWire(event)
	}
	return succeed(updates)
}

// confirmedBy is the number of the last event that an offset confirms.
func confirmedBy(bot *fake.Account, offset int64) int {
	if offset < 0 {
		pending := bot.Unacknowledged()
		if dropped := int64(len(pending)) + offset; dropped > 0 {
			return pending[dropped-1].Number
		}
		return 0
	}
	last := offset - 1 - updateBase
	if last < 0 || last > int64(bot.LastEvent())+offsetSlack {
		return 0
	}
	return int(last)
}

func updateOnWire(event *fake.Event) object {
	message := onWire(event.Chat, &event.Message)
	message.Entities = withDetected(message.Entities, message.Text)
	message.CaptionEntities = withDetected(message.CaptionEntities, message.Caption)
	if event.Kind == fake.Edited {
		message.EditDate = event.At.Unix()
	}
	id := updateBase + event.Number
	if event.Number == 0 {
		id = forgedBase + event.Message.Serial
	}
	return object{"update_id": id, updateFields[event.Kind]: message}
}
