package imessageadapter

import (
	"context"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/lines"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// maxText is what still reads well, since imsg has no limit.
const maxText = 4000

// A file and its text are two messages, so each is a unit.
var layout = units.Layout{FitsText: richtext.FitsIn(maxText, utf8.RuneCountInString, richtext.Text.Plain)}

// Channel opens the Messages account of a Mac. A connection needs cliPath, and may have dbPath.
// Its bots lists the handles of other bots. A chat's id is its rowid.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "imessage-reference",
		Platform: "imessage",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true},
			Delivery:    lifecycle.DeliveryCapabilities{Direct: true},
			Origin:      lifecycle.OriginRegistry,
			Receive:     lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open starts imsg only to receive. Otherwise the first send does.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a := &adapter{}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to use iMessage", "cliPath"); err != nil {
		return nil, err
	}
	a.link.Dial, a.link.Hear = a.start, a.hear
	a.OnClose(a.link.Close)
	return a.Start(ctx, a.receive)
}

type adapter struct {
	*base.Adapter
	link lines.Link[struct{}]
	// receiver is nil unless the account receives.
	receiver *receiver
}

// Send gives a part with no id where imsg has not found the row, as for every file.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	chat := request.Message.Target.ID
	params := object{"chat_id": chat, "transport": "applescript"}
	if content.File == nil {
		params["text"] = content.Text
		err = a.receiver.expectEcho(chat, content.Text)
	} else {
		var remove func()
		params["file"], remove, err = a.stage(ctx, *content.File)
		defer remove()
	}
	if err != nil {
		return nil, transport.BeforePost(err)
	}
	var sent struct{ GUID string }
	conn, err := a.link.Conn(ctx)
	if err == nil {
		err = call(ctx, conn, "send", params, &sent)
	}
	if err != nil {
		return nil, err
	}
	return []lifecycle.Part{{PlatformMessageID: sent.GUID, Kind: request.Unit.Kind}}, nil
}

// stage puts a file on disk under the name that the chat is to show.
func (a *adapter) stage(ctx context.Context, source lifecycle.Attachment) (path string, remove func(), err error) {
	var dir string
	remove = func() { _ = os.RemoveAll(dir) }
	file, err := attachment.Load(ctx, a.Client, source)
	if err != nil {
		return "", remove, err
	}
	if dir, err = os.MkdirTemp("", "imessage-"); err != nil {
		return "", remove, err
	}
	path = filepath.Join(dir, filepath.Base(file.Name))
	return path, remove, os.WriteFile(path, file.Data, 0o600)
}
