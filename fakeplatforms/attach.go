package fakeplatforms

import (
	"slices"
	"strings"
)

// Attacher is a Dialect that can announce the Files of a message from [World.Say].
type Attacher interface {
	// FileID makes the id under which [Call.File] finds one.
	FileID(serial int64) string
}

// IsImage goes by the file's type.
func (f File) IsImage() bool { return strings.HasPrefix(f.MimeType, "image/") }

// attach lets a bot download the files of a message that no request made.
func (w *World) attach(message *Message) {
	attacher, ok := w.server.dialect.(Attacher)
	if !ok {
		return
	}
	message.Files = slices.Clone(message.Files)
	for i := range message.Files {
		file := &message.Files[i]
		file.ID, file.URL = attacher.FileID(serials.Add(1)), w.host(*file)
		w.files.Put(file.ID, *file, len(file.Data), Retained)
	}
}
