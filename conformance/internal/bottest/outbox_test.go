package bottest_test

import (
	"slices"
	"strings"
)

// keepOutbox polls, stores each message, and then tries once to answer each that is stored.
func (l *life) keepOutbox() {
	for l.ctx.Err() == nil {
		updates, next, err := l.poll(l.load("position"))
		if err != nil {
			l.pause()
			continue
		}
		outbox := slices.Collect(strings.Lines(l.load("outbox")))
		for _, u := range updates {
			outbox = append(outbox, u.chat+" "+u.text+"\n")
		}
		l.save("outbox", strings.Join(outbox, ""))
		if l.save("position", next); len(updates) == 0 && l.waitsForMessage {
			continue
		}
		outbox = slices.DeleteFunc(outbox, func(line string) bool {
			chat, text, _ := strings.Cut(line, " ")
			_, err := l.post(update{chat: chat}, "", "You said: "+text)
			return err == nil
		})
		l.save("outbox", strings.Join(outbox, ""))
	}
}
