package conformance

import (
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/reports"
)

const (
	// A failure shows the last shownMessages of its chats, and shownRunes of each.
	shownMessages = 30
	shownRunes    = 240
)

// chatOf is what a case left for humans to read.
func chatOf(h *crashsim.History) (chat []reports.ChatMessage) {
	messages := h.Ledger.Messages
	for _, m := range messages[max(0, len(messages)-shownMessages):] {
		shown := reports.ChatMessage{
			ID: m.ID, Chat: m.Chat, From: "user", Text: withoutMiddle(withoutSecrets(m.Text, h)),
			Thread: m.Thread, ReplyTo: m.ReplyTo, Silent: m.Silent, Edited: m.Edited, Deleted: m.Deleted,
		}
		if account := slices.Index(h.Bots, m.Sender); account > 0 {
			shown.From = "bot " + strconv.Itoa(account+1)
		} else if m.FromBot {
			shown.From = "bot"
		}
		for _, file := range m.Files {
			shown.Files = append(shown.Files, withoutMiddle(withoutSecrets(file.Name, h)))
		}
		chat = append(chat, shown)
	}
	return chat
}

func withoutSecrets(text string, h *crashsim.History) string {
	for _, secret := range h.Secrets {
		text = strings.ReplaceAll(text, secret, "<secret>")
	}
	return text
}

func withoutMiddle(text string) string {
	runes := []rune(text)
	if len(runes) <= shownRunes {
		return text
	}
	return string(runes[:shownRunes*2/3]) + " […] " + string(runes[len(runes)-shownRunes/3:])
}
