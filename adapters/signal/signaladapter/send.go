package signaladapter

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

var styles = []struct {
	style richtext.Style
	name  string
}{{richtext.Bold, "BOLD"}, {richtext.Italic, "ITALIC"}, {richtext.Strike, "STRIKETHROUGH"}, {richtext.Code | richtext.CodeBlock, "MONOSPACE"}}

// styleRanges stands for markup. It lists, with spaces between, the ranges of the plain text that
// have a style, in UTF-16 code units.
func styleRanges(text richtext.Text) string {
	var ranges []string
	start := 0
	for _, label := range text.Links() {
		next := start + richtext.UTF16(label.Plain())
		for _, span := range label {
			length := richtext.UTF16(span.Text)
			for _, s := range styles {
				if span.Style.Has(s.style) {
					ranges = append(ranges, fmt.Sprintf("%d:%d:%s", start, length, s.name))
				}
			}
			start += length
		}
		start = next
	}
	return strings.Join(ranges, " ")
}

// Send quotes a message only if its author is known, since that is half of its id.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	params := object{"message": content.Text, "textStyle": strings.Fields(content.Markup), "noUrgent": request.Message.Silent}
	if quoted, err := strconv.ParseInt(units.ReplyToID(request), 10, 64); err == nil && answered(request.Message) != "" {
		params["quoteTimestamp"], params["quoteAuthor"] = quoted, answered(request.Message)
	}
	if content.File != nil {
		file, err := attachment.Load(ctx, a.Client, *content.File)
		if err != nil {
			return nil, err
		}
		mimeType, _, _ := strings.Cut(file.MimeType, ";")
		params["attachment"] = []string{"data:" + mimeType + ";filename=" + url.QueryEscape(file.Name) + ";base64," + base64.StdEncoding.EncodeToString(file.Data)}
		params["voiceNote"] = content.File.Kind == lifecycle.AttachmentVoice
	}
	id, err := a.call(ctx, "send", request.Message.Target, params)
	if err != nil {
		return nil, err
	}
	return []lifecycle.Part{{PlatformMessageID: id, Kind: request.Unit.Kind}}, nil
}

// answered is whom a reply is to, or "".
func answered(message lifecycle.Message) string {
	switch {
	case message.Sender != nil:
		return message.Sender.ID
	case message.Target.Kind == lifecycle.TargetDirect:
		return message.Target.ID
	default:
		return ""
	}
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	timestamp, err := strconv.ParseInt(request.Part.PlatformMessageID, 10, 64)
	if err != nil {
		return units.Invalid("the part's id is no timestamp")
	}
	_, err = a.call(ctx, "remoteDelete", request.Target, object{"targetTimestamp": timestamp})
	return err
}
