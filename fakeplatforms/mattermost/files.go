package mattermost

import (
	"cmp"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// uploadFile takes one file: in a multipart form, or as the body under a name in the query.
func uploadFile(call *fake.Call) fake.Response {
	params := call.Params()
	file, inForm := params.OnlyFile()
	if _, some := params.File("files"); some && !inForm {
		return call.NotModelled()
	} else if !inForm {
		file = fake.File{Name: params.Get("filename"), Data: call.Body}
	}
	if file.Name == "" || params.Get("channel_id") == "" {
		return call.Refuse(badBody)
	}
	if call.Chat(params.Get("channel_id")) == nil {
		return call.Refuse(forbidden)
	}
	// The server goes by the name, whatever the upload says.
	file.MimeType = mime.TypeByExtension(path.Ext(file.Name))
	id := newID("file", call.NewSerial())
	call.SaveFile(id, file)
	return fake.JSON(http.StatusCreated, fake.Object{"file_infos": []fake.Object{infoOf(id, file)}, "client_ids": []string{}})
}

func infoOf(id string, file fake.File) fake.Object {
	return fake.Object{"id": id, "name": file.Name, "extension": strings.TrimPrefix(path.Ext(file.Name), "."), "size": len(file.Data), "mime_type": file.MimeType}
}

// attach passes over a file that is unknown or already has a post, as the server does without a word.
func attach(call *fake.Call, draft *fake.Message, chat *fake.Chat, ids []string) (attached []string) {
	for _, id := range ids {
		file, found := call.File(id)
		if !found || slices.ContainsFunc(chat.Timeline(), func(m *fake.Message) bool { return slices.Contains(storedOf(m).fileIDs, id) }) {
			continue
		}
		form := fake.FormFile
		if strings.HasPrefix(file.MimeType, "image/") {
			form = fake.FormImage
		}
		draft.Files, draft.Forms, attached = append(draft.Files, file), draft.Forms|form, append(attached, id)
	}
	return attached
}

func onFile(answer func(id string, file fake.File) fake.Response) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		id := call.HTTP.PathValue("file")
		file, found := call.File(id)
		if !found {
			return call.Refuse(unknownFile)
		}
		return answer(id, file)
	}
}

var (
	getFile = onFile(func(_ string, file fake.File) fake.Response {
		return fake.Response{ContentType: cmp.Or(file.MimeType, "application/octet-stream"), Body: file.Data}
	})
	getFileInfo = onFile(func(id string, file fake.File) fake.Response { return fake.JSON(http.StatusOK, infoOf(id, file)) })
)
