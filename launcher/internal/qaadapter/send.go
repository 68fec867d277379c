package qaadapter

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"strconv"

	"github.com/segmentio/encoding/json"

	"github.com/conform/conform/lifecycle"
)

type params struct {
	content
	Chat     string                   `json:"chat"`
	ID       string                   `json:"id,omitempty"`
	Key      string                   `json:"key,omitempty"`
	File     string                   `json:"file,omitempty"`
	FileKind lifecycle.AttachmentKind `json:"fileKind,omitempty"`
	Thread   string                   `json:"thread,omitempty"`
	ReplyTo  string                   `json:"replyTo,omitempty"`
	Quote    string                   `json:"quote,omitempty"`
	Silent   bool                     `json:"silent,omitempty"`
	Metadata *metadata                `json:"metadata,omitempty"`
	Stream   bool                     `json:"stream,omitempty"`
	Before   string                   `json:"before,omitempty"`
}

func contentsOf(unit lifecycle.Unit) (contents []content, err error) {
	if _, err := json.Parse(unit.Payload, &contents, json.ZeroCopy); err != nil {
		return nil, invalid(err)
	}
	return contents, nil
}

func keyOf(request lifecycle.SendRequest, position int) string {
	return request.IdempotencyKey + "-" + strconv.Itoa(position)
}

func (m message) part(position int) lifecycle.Part {
	return lifecycle.Part{PlatformMessageID: m.ID, Index: position, ThreadID: m.Thread, ReplyToID: m.ReplyTo}
}

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	contents, err := contentsOf(request.Unit)
	if err != nil {
		return nil, err
	}
	parts := slices.Clone(request.Landed)
	for position := len(parts); position < len(contents); position++ {
		posted, failure := a.post(ctx, request, position, contents[position])
		if failure != nil {
			failure.Parts = parts
			return nil, failure
		}
		parts = append(parts, posted.part(position))
	}
	return parts, nil
}

// placed is all of a post but its content. Only a message's first post is a reply.
func placed(m lifecycle.Message, key string, first bool) params {
	p := params{Chat: m.Target.ID, Key: key, Thread: m.ThreadID(), Silent: m.Silent, Metadata: &metadata{Key: key}}
	if first && m.Relation != nil {
		p.ReplyTo, p.Quote = m.Relation.ReplyToID, m.Relation.Quote
	}
	if m.Origin != nil {
		p.Metadata.Origin, _ = json.Marshal(m.Origin)
	}
	return p
}

func (a *adapter) post(ctx context.Context, request lifecycle.SendRequest, position int, c content) (answer, *lifecycle.Failure) {
	p := placed(request.Message, keyOf(request, position), request.Unit.Index == 0 && position == 0)
	p.content = c
	if file := c.Attachment; file != nil {
		p.Attachment, p.File, p.FileKind = nil, file.URL, file.Kind
		if file.Path != "" {
			uploaded, failure := a.upload(ctx, file)
			if failure != nil {
				// Whatever became of the upload, it shows in no chat.
				failure.Sent = lifecycle.SentNo
				return answer{}, failure
			}
			p.File = uploaded.ID
		}
	}
	return a.call(ctx, "post", p)
}

func (a *adapter) upload(ctx context.Context, file *lifecycle.Attachment) (answer, *lifecycle.Failure) {
	data, err := os.ReadFile(file.Path)
	if err != nil {
		return answer{}, invalid(err)
	}
	return a.request(ctx, "upload?name="+url.QueryEscape(file.Name), file.MimeType, bytes.NewReader(data))
}

func (a *adapter) Reconcile(ctx context.Context, request lifecycle.ReconcileRequest) (finding lifecycle.Finding, err error) {
	contents, err := contentsOf(request.Unit)
	if err != nil {
		return finding, err
	}
	byKey := map[string]message{}
	for query, more := (params{Chat: request.Message.Target.ID}), true; more; {
		page, failure := a.call(ctx, "history", query)
		if failure != nil {
			return finding, failure
		}
		for _, m := range page.Messages {
			byKey[m.Metadata.Key], query.Before = m, m.ID
		}
		more = page.More
	}
	finding.Parts = slices.Clone(request.Landed)
	for position := len(finding.Parts); position < len(contents); position++ {
		if m, found := byKey[keyOf(request.SendRequest, position)]; found {
			finding.Parts = append(finding.Parts, m.part(position))
		}
	}
	switch len(finding.Parts) {
	case len(contents):
		finding.Status = lifecycle.FoundSent
	case 0:
		finding.Status = lifecycle.FoundNothing
	default:
		finding.Status = lifecycle.FoundPartial
	}
	return finding, nil
}

func soleText(unit lifecycle.Unit) (content, error) {
	contents, err := contentsOf(unit)
	if err != nil {
		return content{}, err
	}
	if len(contents) != 1 || contents[0].Attachment != nil {
		return content{}, invalid(errors.New("an edit must be one message of text"))
	}
	return contents[0], nil
}

func (a *adapter) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	text, err := soleText(request.Unit)
	if err != nil {
		return nil, err
	}
	edit := params{content: text, Chat: request.Message.Target.ID, ID: request.Part.PlatformMessageID, Key: request.IdempotencyKey}
	if _, failure := a.call(ctx, "edit", edit); failure != nil {
		return nil, failure
	}
	return []lifecycle.Part{request.Part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	if _, failure := a.call(ctx, "delete", params{Chat: request.Target.ID, ID: request.Part.PlatformMessageID, Key: request.IdempotencyKey}); failure != nil {
		return failure
	}
	return nil
}
