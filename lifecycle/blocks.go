package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Block sends a finished part of the message now, as [Engine.Send] does. The final may
// repeat it, and does not deliver it again. Once a block cannot be recorded, later ones get
// the same error, and are left to the final. After the final or a cancel, no new one is sent.
func (l *Live) Block(ctx context.Context, payloads ...Payload) (Receipt, error) {
	if len(payloads) == 0 {
		return Receipt{}, errors.New("the block has no payloads")
	}
	c, err := l.recordBlock(ctx, payloads)
	if c == nil {
		return Receipt{}, err
	}
	return l.engine.awaitReceipt(ctx, c)
}

// recordBlock leaves no gap in the blocks' keys, since blocksOf stops at the first.
func (l *Live) recordBlock(ctx context.Context, payloads []Payload) (*caller, error) {
	e := l.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	if l.blockErr != nil {
		return nil, l.blockErr
	}
	request := Request{Message: l.request.Message, IdempotencyKey: blockKey(l.request.IdempotencyKey, l.blocks)}
	request.Message.ID, request.Message.Payloads = blockKey(cmp.Or(request.Message.ID, l.request.IdempotencyKey), l.blocks), payloads
	l.blocks++
	j, fresh, err := e.find(ctx, request)
	if live := e.jobs[l.id]; fresh && (live == nil || live.intent.Live.Stage != StageWriting) {
		return nil, nil
	} else if fresh {
		err = e.change(j, func(*Intent) {})
	}
	if l.blockErr = err; err != nil {
		return nil, err
	}
	return e.enlist(j), nil
}

func blockKey(key string, n int) string { return key + "-block-" + strconv.Itoa(n) }

// block is one payload of a block. One that is refused will never show.
type block struct {
	Payload
	refused bool
}

// blocksOf reads the store, since an earlier life may have sent the blocks. The engine is locked.
func (e *Engine) blocksOf(live Intent) (blocks []block, err error) {
	for n := 0; ; n++ {
		sent, found, err := e.config.Store.Get(WriteKey(live.Channel, live.AccountID, blockKey(live.IdempotencyKey, n)))
		if err != nil {
			return nil, storeError("looking up a block", err)
		} else if !found {
			return blocks, nil
		}
		refused := sent.Finished() && sent.Status != StatusSent && !sent.InDoubt && sent.PartialReceipt() == nil
		for _, payload := range sent.Message.Payloads {
			blocks = append(blocks, block{payload, refused})
		}
	}
}

// without takes from a final what its blocks show: the text that it starts with, and each
// attachment and card once.
func without(final []Payload, blocks []block) []Payload {
	final = slices.Clone(final)
	// passed is how far into each text the blocks have come. Only refused ones leave any of it.
	passed := make([]int, len(final))
	for _, block := range blocks {
		for i := range final {
			text := final[i].Text
			if rest, found := cutWords(text[passed[i]:], block.Text); found {
				if block.refused {
					passed[i] = len(text) - len(rest)
				} else {
					final[i].Text = text[:passed[i]] + rest
				}
				break
			}
		}
		if !block.refused {
			dropMedia(final, block.Payload)
		}
	}
	return slices.DeleteFunc(final, func(p Payload) bool { return p.Text == "" && len(p.Attachments) == 0 && p.Card == nil })
}

// cutWords takes prefix from the start of text, unless that would split a word.
func cutWords(text, prefix string) (rest string, found bool) {
	prefix = strings.TrimSpace(prefix)
	rest, found = strings.CutPrefix(strings.TrimSpace(text), prefix)
	last, _ := utf8.DecodeLastRuneInString(prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	// Scripts without case mostly put no space between words.
	inWord := func(r rune) bool { return unicode.In(r, unicode.Lower, unicode.Upper, unicode.Digit) }
	if !found || prefix == "" || inWord(last) && inWord(next) {
		return "", false
	}
	// The line after a block keeps its indentation.
	_, rest, _ = strings.Cut(text, prefix)
	if space := len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace)); space < len(rest) && strings.Contains(rest[:space], "\n") {
		return rest[strings.LastIndexByte(rest[:space], '\n')+1:], true
	}
	return strings.TrimLeftFunc(rest, unicode.IsSpace), true
}

func dropMedia(final []Payload, shown Payload) {
	for _, attachment := range shown.Attachments {
		if i := slices.IndexFunc(final, func(p Payload) bool { return slices.Contains(p.Attachments, attachment) }); i >= 0 {
			at := slices.Index(final[i].Attachments, attachment)
			final[i].Attachments = slices.Delete(slices.Clone(final[i].Attachments), at, at+1)
		}
	}
	if i := slices.IndexFunc(final, func(p Payload) bool { return p.Card != nil && reflect.DeepEqual(p.Card, shown.Card) }); i >= 0 {
		final[i].Card = nil
	}
}
