package lifecycle

import (
	"encoding/json"
	"slices"
)

// Receipt names every platform message that one Message became.
type Receipt struct {
	PrimaryPlatformMessageID string          `json:"primaryPlatformMessageId,omitempty"`
	PlatformMessageIDs       []string        `json:"platformMessageIds"`
	Parts                    []Part          `json:"parts"`
	ThreadID                 string          `json:"threadId,omitempty"`
	ReplyToID                string          `json:"replyToId,omitempty"`
	EditToken                string          `json:"editToken,omitempty"`
	DeleteToken              string          `json:"deleteToken,omitempty"`
	URL                      string          `json:"url,omitempty"`
	SentAt                   Millis          `json:"sentAt"`
	Raw                      json.RawMessage `json:"raw,omitempty"`
}

// Part is one platform message. PlatformMessageID is empty where the platform
// gives none.
type Part struct {
	PlatformMessageID string          `json:"platformMessageId,omitempty"`
	Kind              UnitKind        `json:"kind,omitempty"`
	Index             int             `json:"index"`
	ThreadID          string          `json:"threadId,omitempty"`
	ReplyToID         string          `json:"replyToId,omitempty"`
	EditToken         string          `json:"editToken,omitempty"`
	DeleteToken       string          `json:"deleteToken,omitempty"`
	URL               string          `json:"url,omitempty"`
	Raw               json.RawMessage `json:"raw,omitempty"`
}

// newReceipt numbers the parts, and takes its own fields from the first.
func newReceipt(parts []Part, sentAt Millis) *Receipt {
	receipt := &Receipt{PlatformMessageIDs: []string{}, Parts: append([]Part{}, parts...), SentAt: sentAt}
	for i, part := range parts {
		receipt.Parts[i].Index = i
		if part.PlatformMessageID != "" {
			receipt.PlatformMessageIDs = append(receipt.PlatformMessageIDs, part.PlatformMessageID)
		}
	}
	if len(receipt.PlatformMessageIDs) > 0 {
		receipt.PrimaryPlatformMessageID = receipt.PlatformMessageIDs[0]
	}
	if len(parts) > 0 {
		first := parts[0]
		receipt.ThreadID, receipt.ReplyToID = first.ThreadID, first.ReplyToID
		receipt.EditToken, receipt.DeleteToken = first.EditToken, first.DeleteToken
		receipt.URL, receipt.Raw = first.URL, first.Raw
	}
	return receipt
}

// mergeParts joins what a call reported to what had landed before it. An
// adapter may name the earlier parts again or leave them out.
func mergeParts(landed, reported []Part, kind UnitKind) []Part {
	merged := slices.Clone(landed)
	for _, part := range reported {
		if part.Kind == "" {
			part.Kind = kind
		}
		// Each earlier part can be named again once.
		if i := slices.IndexFunc(landed, part.same); i >= 0 {
			landed = slices.Delete(slices.Clone(landed), i, i+1)
			merged = slices.Delete(merged, i, i+1)
		}
		merged = append(merged, part)
	}
	return merged
}

// same goes by position where an id is missing: a look-up may find the id of an
// upload that the send was not given.
func (p Part) same(other Part) bool {
	if p.PlatformMessageID != "" && other.PlatformMessageID != "" {
		return p.PlatformMessageID == other.PlatformMessageID
	}
	return p.Index == other.Index && (p.PlatformMessageID == other.PlatformMessageID || p.Kind == other.Kind)
}
