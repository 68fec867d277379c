package nostr

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/btcec/v2/schnorr"

	fake "github.com/conform/conform/fakeplatforms"
)

// The kinds of event.
const (
	profileUpdate = 0
	directMessage = 4
)

type event struct {
	ID        string     `json:"id"`
	PubKey    string     `json:"pubkey"`
	CreatedAt int64      `json:"created_at"`
	Kind      int        `json:"kind"`
	Tags      [][]string `json:"tags"`
	Content   string     `json:"content"`
	Sig       string     `json:"sig"`

	// signer is the human's key. Signing is slow, and waits until the event is asked for.
	signer *btcec.PrivateKey
}

// NIP-01 escapes these in what it hashes, and nothing else.
var escaper = strings.NewReplacer("\n", `\n`, `"`, `\"`, `\`, `\\`, "\r", `\r`, "\t", `\t`, "\b", `\b`, "\f", `\f`)

func quoted(texts ...string) string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = `"` + escaper.Replace(text) + `"`
	}
	return strings.Join(texts, ",")
}

func (e *event) hash() []byte {
	tags := make([]string, len(e.Tags))
	for i, tag := range e.Tags {
		tags[i] = "[" + quoted(tag...) + "]"
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "[0,%s,%d,%d,[%s],%s]", quoted(e.PubKey), e.CreatedAt, e.Kind, strings.Join(tags, ","), quoted(e.Content)))
	return sum[:]
}

func (e *event) signed() *event {
	if e.Sig == "" {
		signature, _ := schnorr.Sign(e.signer, e.hash(), schnorr.FastSign())
		e.Sig = hex.EncodeToString(signature.Serialize())
	}
	return e
}

func (e *event) check() *fake.Refusal {
	switch age := time.Since(time.Unix(e.CreatedAt, 0)); {
	case e.Tags == nil:
		return malformed
	case e.ID != hex.EncodeToString(e.hash()):
		return badID
	case !e.genuine():
		return badSignature
	case len(fake.Encode(e)) > eventLimit:
		return tooLarge
	case age < -mostAhead:
		return tooLate
	case age > mostBehind:
		return tooEarly
	default:
		return nil
	}
}

func (e *event) genuine() bool {
	author, keyErr := parsePublic(e.PubKey)
	raw, hexErr := hex.DecodeString(e.Sig)
	signature, err := schnorr.ParseSignature(raw)
	return keyErr == nil && hexErr == nil && err == nil && signature.Verify(e.hash(), author)
}

// tagged lists the values of the tags of that name.
func (e *event) tagged(name string) (values []string) {
	for _, tag := range e.Tags {
		if len(tag) > 1 && tag[0] == name {
			values = append(values, tag[1])
		}
	}
	return values
}

// lastBy is an author's latest event in a chat, or nil.
func lastBy(chat *fake.Chat, author string) *event {
	for _, m := range slices.Backward(chat.Timeline()) {
		if e, ok := m.Native.(*event); ok && e.PubKey == author {
			return e
		}
	}
	return nil
}
