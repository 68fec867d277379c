package slack

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const filePath = "/files/"

// upload is a file at any of its three steps. The world keeps it by value, so a
// step that a fault blocks leaves it as it was.
type upload struct {
	id, name, title, owner, permalink string
	created                           time.Time
	data                              []byte
	completed                         bool
}

func findUpload(call *fake.Call, id string) *upload {
	file, found := call.File(id)
	if !found {
		return nil
	}
	return uploadOf(file)
}

// uploadOf also speaks for a file that no request made.
func uploadOf(file fake.File) *upload {
	if u, uploaded := file.Native.(upload); uploaded {
		return &u
	}
	return &upload{id: file.ID, name: file.Name, permalink: file.URL, created: time.Now(), data: file.Data, completed: true}
}

func (u *upload) save(call *fake.Call) { call.SaveFile(u.id, fake.File{Native: *u}) }

// file takes its type from the bytes or else the name, never from the client.
func (u *upload) file() fake.File {
	mimeType := http.DetectContentType(u.data)
	if !strings.HasPrefix(mimeType, "image/") {
		mimeType = cmp.Or(mime.TypeByExtension(path.Ext(u.name)), mimeType)
	}
	mimeType, _, _ = strings.Cut(mimeType, ";")
	return fake.File{Name: u.name, MimeType: mimeType, Data: u.data}
}

func (u *upload) onWire() object {
	return object{
		"id": u.id, "name": u.name, "title": cmp.Or(u.title, u.name), "user": u.owner, "size": len(u.data),
		"mimetype": u.file().MimeType, "created": u.created.Unix(), "timestamp": u.created.Unix(),
		"permalink": u.permalink, "url_private": u.permalink, "url_private_download": u.permalink, "shares": object{},
	}
}

// fileIDIn gives the id in a file's permalink.
func fileIDIn(permalink string) string {
	_, rest, _ := strings.Cut(permalink, filePath)
	id, _, _ := strings.Cut(rest, "/")
	return id
}

func issueUploadURL(call *fake.Call) (any, *fake.Refusal) {
	name := call.Params().Get("filename")
	size, err := strconv.Atoi(call.Params().Get("length"))
	switch {
	case name == "":
		return nil, missingField("filename")
	case err != nil:
		return nil, missingField("length")
	case size <= 0:
		return nil, invalid("missing_argument")
	}
	u := upload{id: newID("F", call.NewSerial()), name: name, owner: call.Account.UserID, created: time.Now()}
	u.permalink = call.BaseURL() + filePath + u.id + "/" + url.PathEscape(name)
	u.save(call)
	return object{"file_id": u.id, "upload_url": call.BaseURL() + uploadPath + call.Account.Handle + "/" + u.id}, nil
}

// transfer takes the bytes as the whole body, or as a file part of any name.
func transfer(call *fake.Call, id string) fake.Response {
	if call.Account == nil {
		return call.Refuse(noSuchPage)
	}
	u := findUpload(call, id)
	if u == nil || u.completed {
		return call.Refuse(noSuchPage)
	}
	u.data = call.Body
	if strings.HasPrefix(strings.ToLower(call.HTTP.Header.Get("Content-Type")), "multipart/form-data") {
		part, _ := call.Params().OnlyFile()
		u.data = part.Data
	}
	if len(u.data) == 0 {
		return call.Refuse(badTransfer)
	}
	u.save(call)
	return fake.Response{ContentType: "text/plain", Body: []byte("OK - " + strconv.Itoa(len(u.data)))}
}

func shareTarget(params *fake.Params) string {
	return cmp.Or(params.Get("channel_id"), params.Get("channels"))
}

// completeUpload works once for a file. Its answer does not name the message that it posts.
func completeUpload(call *fake.Call) (any, *fake.Refusal) {
	listed := gjson.Parse(call.Params().Get("files"))
	if !listed.IsArray() || len(listed.Array()) == 0 {
		return nil, missingField("files")
	}
	var uploads []*upload
	var files []object
	for _, item := range listed.Array() {
		u := findUpload(call, item.Get("id").String())
		if u == nil || u.owner != call.Account.UserID || u.data == nil || u.completed {
			return nil, fileNotFound
		}
		u.title, u.completed = item.Get("title").String(), true
		uploads, files = append(uploads, u), append(files, u.onWire())
	}
	if target := shareTarget(call.Params()); target != "" {
		if refusal := share(call, target, uploads); refusal != nil {
			return nil, refusal
		}
	}
	for _, u := range uploads {
		u.save(call)
	}
	return object{"files": files}, nil
}

func share(call *fake.Call, target string, uploads []*upload) *fake.Refusal {
	params := call.Params()
	if strings.Contains(target, ",") {
		return fake.Unmodelled
	}
	if call.Account.IsHuman(params.Get("channel_id")) {
		return explained("invalid_arguments", "input must match regex pattern: ^[CGDZ][A-Z0-9]{8,}$ [json-pointer:/channel_id]")
	}
	chat := call.ChatOrDirect(target)
	if chat == nil {
		return channelNotFound
	}
	c := &content{text: params.Get("initial_comment"), uploads: uploads}
	if c.cut(); c.text == "" {
		if refusal := readList(&c.blocks, params.Get("blocks"), "invalid_blocks_format"); refusal != nil {
			return refusal
		}
	}
	draft := &fake.Message{Thread: threadOf(chat, params.Get("thread_ts")), IDWithheld: true}
	for _, u := range uploads {
		draft.Aliases = append(draft.Aliases, u.id)
	}
	if refusal := c.show(call, draft); refusal != nil {
		return refusal
	}
	call.Post(chat, draft)
	return nil
}

func fileInfo(call *fake.Call) (any, *fake.Refusal) {
	u := findUpload(call, call.Params().Get("file"))
	if u == nil || !u.completed {
		return nil, fileNotFound
	}
	file := u.onWire()
	for _, chat := range call.Chats() {
		for _, m := range chat.Timeline() {
			if m.Deleted || !slices.Contains(m.Aliases, u.id) {
				continue
			}
			shared := object{"ts": m.ID, "team_id": teamID, "share_user_id": m.Sender}
			if m.Thread != "" {
				shared["thread_ts"] = m.Thread
			}
			visibility, list := "public", "channels"
			if chat.Kind == fake.Direct {
				visibility, list = "private", "ims"
			}
			file["shares"], file[list] = object{visibility: object{chat.ID: []object{shared}}}, []string{chat.ID}
		}
	}
	return object{"file": file}, nil
}
