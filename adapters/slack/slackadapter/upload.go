package slackadapter

import (
	"bytes"
	"context"

	"github.com/slack-go/slack"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// sendFile takes the steps of an upload one by one, because only the last can
// show anything in the channel. Slack never names the message that it makes.
func (a *adapter) sendFile(ctx context.Context, request lifecycle.SendRequest, content units.Content) ([]lifecycle.Part, error) {
	file, err := attachment.Load(ctx, a.Client, *content.File)
	if err != nil {
		return nil, err
	}
	if len(file.Data) == 0 {
		return nil, units.Invalid("Slack does not take an empty file")
	}
	fileID, err := a.upload(ctx, file)
	if err != nil {
		return nil, transport.BeforePost(a.failure(err))
	}
	thread := threadOf(request.Message)
	shared, err := a.api.CompleteUploadExternalContext(ctx, slack.CompleteUploadExternalParameters{
		Files:   []slack.FileSummary{{ID: fileID, Title: file.Name}},
		Channel: request.Message.Target.ID, ThreadTimestamp: thread, InitialComment: textOf(content),
	})
	if err == nil && len(shared.Files) == 0 {
		err = transport.ErrNoID
	}
	if err != nil {
		return nil, a.failure(err)
	}
	return []lifecycle.Part{{Kind: request.Unit.Kind, ThreadID: thread}}, nil
}

func (a *adapter) upload(ctx context.Context, file attachment.File) (fileID string, err error) {
	slot, err := a.api.GetUploadURLExternalContext(ctx, slack.GetUploadURLExternalParameters{FileName: file.Name, FileSize: len(file.Data)})
	if err != nil {
		return "", err
	}
	if slot.FileID == "" {
		return "", transport.ErrNoID
	}
	return slot.FileID, a.api.UploadToURL(ctx, slack.UploadToURLParameters{
		UploadURL: slot.UploadURL, Filename: file.Name, Reader: bytes.NewReader(file.Data),
	})
}
