package whatsappadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

type object = map[string]any

// Send reports that WhatsApp has accepted the message. Its delivery can still fail.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	target, text := request.Message.Target, cmp.Or(content.Markup, asTyped(content.Text))
	kind, body := "text", object{"body": text}
	if content.File != nil {
		if kind, body, err = a.upload(ctx, *content.File, text); err != nil {
			return nil, err
		}
	}
	message := object{"messaging_product": "whatsapp", "recipient_type": "individual", "to": target.ID, "type": kind, kind: body}
	if target.Kind != lifecycle.TargetDirect {
		message["recipient_type"] = "group"
	}
	if replyTo := units.ReplyToID(request); replyTo != "" {
		message["context"] = object{"message_id": replyTo}
	}
	var accepted struct{ Messages []struct{ ID string } }
	if _, err := a.phone.Do(ctx, transport.Call{Path: "/messages", JSON: message}, &accepted); err != nil {
		return nil, err
	} else if len(accepted.Messages) == 0 {
		return nil, transport.Unanswered(transport.ErrNoID)
	}
	return []lifecycle.Part{{PlatformMessageID: accepted.Messages[0].ID, Kind: request.Unit.Kind}}, nil
}

// upload fetches a remote file too: WhatsApp would accept its link, and only later say that it failed.
func (a *adapter) upload(ctx context.Context, source lifecycle.Attachment, caption string) (kind string, media object, err error) {
	file, err := attachment.Load(ctx, a.Client, source)
	if err != nil {
		return "", nil, err
	}
	var uploaded struct{ ID string }
	_, err = a.phone.Do(ctx, transport.Call{
		Path: "/media", Form: url.Values{"messaging_product": {"whatsapp"}, "type": {file.MimeType}},
		File: &transport.File{Field: "file", Name: file.Name, MimeType: file.MimeType, Data: file.Data},
	}, &uploaded)
	if err != nil {
		return "", nil, transport.BeforePost(err)
	}
	if media = (object{"id": uploaded.ID}); caption != "" {
		media["caption"] = caption
	}
	switch source.Kind {
	case lifecycle.AttachmentImage:
		return "image", media, nil
	case lifecycle.AttachmentVoice:
		media["voice"] = true
		return "audio", media, nil
	default:
		media["filename"] = file.Name
		return "document", media, nil
	}
}

var codes = map[lifecycle.FailureKind][]int{
	lifecycle.KindAuth:       {190},
	lifecycle.KindPermission: {3, 10, 131030, 131047},
	lifecycle.KindRateLimit:  {4, 80007, 130429, 131048, 131056},
}

// judge goes by the error's code, since a rate limit and a bad request have the same status.
func judge(answer transport.Answer) *lifecycle.Failure {
	var refused struct{ Error struct{ Code int } }
	if answer.Status >= http.StatusBadRequest && json.Unmarshal(answer.Body, &refused) == nil {
		for kind, known := range codes {
			if slices.Contains(known, refused.Error.Code) {
				return answer.Refused(kind)
			}
		}
	}
	return answer.ByStatus()
}
