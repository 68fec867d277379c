package qqbotadapter

import (
	"cmp"
	"context"
	"hash/crc32"
	"net/http"
	"strings"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

type object = map[string]any

// The values of msg_type.
const (
	typeText     = 0
	typeMarkdown = 2
	typeMedia    = 7
)

var fileTypes = map[lifecycle.AttachmentKind]int{lifecycle.AttachmentImage: 1, lifecycle.AttachmentVoice: 3, lifecycle.AttachmentFile: 4}

func pathOf(target lifecycle.Target, rest ...string) string {
	scope := "groups"
	if target.Kind == lifecycle.TargetDirect {
		scope = "users"
	}
	return transport.Path(append([]string{"v2", scope, target.ID}, rest...)...)
}

// answered is the msg_id under which a message can be a passive reply, or "".
func answered(message lifecycle.Message) string {
	if message.Relation == nil {
		return ""
	}
	return cmp.Or(message.ReplyToID(), message.Relation.InboundMessageID)
}

// seqOf is the same at each attempt, so that QQ refuses a passive reply that it already has.
func seqOf(key string) uint32 { return crc32.ChecksumIEEE([]byte(key))>>2 + 1 }

// Send falls back on a proactive message once the message that it answers is too old, or has
// had all its replies.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	target := request.Message.Target
	body, err := a.bodyOf(ctx, target, request.Unit)
	if err != nil {
		return nil, transport.BeforePost(err)
	}
	if quoted := units.ReplyToID(request); quoted != "" {
		body["message_reference"] = object{"message_id": quoted, "ignore_get_message_error": true}
	}
	asked := answered(request.Message)
	if asked != "" {
		body["msg_id"], body["msg_seq"] = asked, seqOf(request.IdempotencyKey)
	}
	id, answer, err := a.write(ctx, pathOf(target, "messages"), body)
	if asked != "" && kindOf(answer) == lifecycle.KindNotFound {
		delete(body, "msg_id")
		id, _, err = a.write(ctx, pathOf(target, "messages"), body)
	}
	if err != nil {
		return nil, err
	}
	return []lifecycle.Part{{PlatformMessageID: id, Kind: request.Unit.Kind}}, nil
}

func (a *adapter) write(ctx context.Context, path string, body object) (id string, answer transport.Answer, err error) {
	var written struct{ ID string }
	if answer, err = a.api.Do(ctx, transport.Call{Path: path, JSON: body}, &written); err == nil && written.ID == "" {
		err = transport.Unanswered(transport.ErrNoID)
	}
	return written.ID, answer, err
}

// bodyOf uploads the unit's file, if it has one.
func (a *adapter) bodyOf(ctx context.Context, target lifecycle.Target, unit lifecycle.Unit) (object, error) {
	content, err := units.Read(unit)
	switch {
	case err != nil:
		return nil, err
	case content.Markup != "":
		return object{"msg_type": typeMarkdown, "markdown": object{"content": content.Markup}}, nil
	case content.File == nil:
		return object{"msg_type": typeText, "content": content.Text}, nil
	}
	file, err := attachment.Load(ctx, a.Client, *content.File)
	if err != nil {
		return nil, err
	}
	var media struct {
		Info string `json:"file_info"`
	}
	_, err = a.api.Do(ctx, transport.Call{Path: pathOf(target, "files"), JSON: object{
		"file_type": fileTypes[content.File.Kind], "file_data": file.Data, "file_name": file.Name, "srv_send_msg": false,
	}}, &media)
	return object{"msg_type": typeMedia, "media": media}, err
}

// Delete recalls a message, which QQ allows for two minutes.
func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	answer, err := a.api.Do(ctx, transport.Call{Method: http.MethodDelete, Path: pathOf(request.Target, "messages", request.Part.PlatformMessageID)}, nil)
	if kindOf(answer) == lifecycle.KindNotFound {
		return nil
	} else if err == nil && strings.Contains(answer.Header.Get("Content-Type"), "html") {
		// The answer has no body to check, but a page is none of QQ's.
		return answer.Unclear()
	}
	return err
}
