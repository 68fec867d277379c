package imessageadapter

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// reflectionLag is how far from its send a reflection may be dated.
const reflectionLag = 2 * time.Minute

func echoKey(chat, text string) string {
	return fmt.Sprintf("%s %.16x", chat, sha256.Sum256([]byte(text)))
}

// expectEcho comes before the send, and goes to disk: the reflection may overtake the answer, or
// come to the next process. An account that does not receive needs none of this.
func (r *receiver) expectEcho(chat, text string) error {
	if r == nil {
		return nil
	}
	return r.echoes.Put(echoKey(chat, text), time.Now())
}

// isReflection knows the second row of a send to the owner's own chat. Nothing but its text sets
// that apart from what the owner writes there.
func (r *receiver) isReflection(m row) bool {
	sent, known := r.echoes.Get(echoKey(m.ChatID.String(), m.Text))
	return known && m.Sender == m.Destination && m.CreatedAt.Sub(sent).Abs() < reflectionLag
}
