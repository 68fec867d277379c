package feishuadapter

import (
	"context"
	"encoding/json"
	"net/url"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// body is a message's type, and its content as JSON inside a string.
func body(kind string, content object) object {
	return object{"msg_type": kind, "content": inString(content)}
}

func inString(value object) string {
	// Maps of strings and numbers cannot fail.
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// textBody is a rich text even for plain words, since the type "text" reads tags into them.
func textBody(content units.Content) object {
	element := object{"tag": "text", "text": content.Text}
	if content.Markup != "" {
		element = object{"tag": "md", "text": content.Markup}
	}
	return body("post", object{"zh_cn": object{"content": [][]object{{element}}}})
}

func plainText(text string) object { return object{"tag": "plain_text", "content": text} }

func card(elements ...object) object {
	return object{"schema": "2.0", "body": object{"elements": elements}}
}

func cardBody(content units.Content) object {
	elements := []object{{"tag": "div", "text": plainText(content.Text)}}
	if content.Markup != "" {
		elements[0] = object{"tag": "markdown", "content": content.Markup}
	}
	for _, button := range content.Buttons {
		behavior := object{"type": "callback", "value": object{"value": button.Value}}
		if button.URL != "" {
			behavior = object{"type": "open_url", "default_url": button.URL}
		}
		elements = append(elements, object{"tag": "button", "text": plainText(button.Label), "behaviors": []object{behavior}})
	}
	return body("interactive", card(elements...))
}

// bodyOf uploads the unit's file, if it has one.
func (a *adapter) bodyOf(ctx context.Context, unit lifecycle.Unit) (object, error) {
	switch content, err := units.Read(unit); {
	case err != nil:
		return nil, err
	case content.File != nil:
		return a.fileBody(ctx, *content.File)
	case len(content.Buttons) > 0:
		return cardBody(content), nil
	default:
		return textBody(content), nil
	}
}

func (a *adapter) fileBody(ctx context.Context, source lifecycle.Attachment) (object, error) {
	file, err := attachment.Load(ctx, a.Client, source)
	if err != nil {
		return nil, err
	}
	kind, upload := "file", transport.Call{
		Path: "/im/v1/files", Form: url.Values{"file_type": {"stream"}, "file_name": {file.Name}},
		File: &transport.File{Field: "file", Name: file.Name, MimeType: file.MimeType, Data: file.Data},
	}
	switch source.Kind {
	case lifecycle.AttachmentImage:
		kind, upload.Path, upload.Form, upload.File.Field = "image", "/im/v1/images", url.Values{"image_type": {"message"}}, "image"
	case lifecycle.AttachmentVoice:
		kind, upload.Form["file_type"] = "audio", []string{"opus"}
	default:
	}
	// The answer holds the file's key under the name that a message wants.
	var uploaded struct{ Data object }
	_, err = a.api.Do(ctx, upload, &uploaded)
	return body(kind, uploaded.Data), err
}
