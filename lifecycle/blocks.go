package lifecycle

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

func blockKey(key string, n int) string { return key + "-block-" + strconv.Itoa(n) }

// blocksOf lists the payloads that a live intent's blocks have taken on. It reads the
// store, since an earlier life may have sent them. The engine is locked.
func (e *Engine) blocksOf(live Intent) (payloads []Payload, err error) {
	for n := 0; ; n++ {
		block, found, err := e.config.Store.Get(WriteKey(live.Channel, live.AccountID, blockKey(live.IdempotencyKey, n)))
		if err != nil {
			return nil, storeError("looking up a block", err)
		} else if !found {
			return payloads, nil
		}
		if block.Status != StatusFailed || !block.Finished() || len(block.Parts)+len(block.Landed) > 0 {
			payloads = append(payloads, block.Message.Payloads...)
		}
	}
}

// without takes from a final what its blocks hold: the text that it starts with, and each
// attachment and card once.
func without(final, blocks []Payload) []Payload {
	final = slices.Clone(final)
	for _, block := range blocks {
		text := strings.TrimSpace(block.Text)
		if i := slices.IndexFunc(final, func(p Payload) bool { return strings.HasPrefix(strings.TrimSpace(p.Text), text) }); i >= 0 && text != "" {
			final[i].Text = strings.TrimLeft(strings.TrimSpace(final[i].Text)[len(text):], " \r\n")
		}
		for _, attachment := range block.Attachments {
			if i := slices.IndexFunc(final, func(p Payload) bool { return slices.Contains(p.Attachments, attachment) }); i >= 0 {
				at := slices.Index(final[i].Attachments, attachment)
				final[i].Attachments = slices.Delete(slices.Clone(final[i].Attachments), at, at+1)
			}
		}
		if i := slices.IndexFunc(final, func(p Payload) bool { return p.Card != nil && reflect.DeepEqual(p.Card, block.Card) }); i >= 0 {
			final[i].Card = nil
		}
	}
	return slices.DeleteFunc(final, func(p Payload) bool { return p.Text == "" && len(p.Attachments) == 0 && p.Card == nil })
}
