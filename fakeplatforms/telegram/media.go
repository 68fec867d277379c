package telegram

import (
	"bytes"
	"cmp"
	"image"
	_ "image/gif" // Each format registers itself, so that a photo can be measured.
	_ "image/jpeg"
	_ "image/png"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	photoByteLimit    = 10 << 20
	fileByteLimit     = 50 << 20
	downloadByteLimit = 20 << 20
	photoSidesLimit   = 10_000
	photoRatioLimit   = 20
)

// media is a message's file. Kind is the name of its field, such as "photo".
type media struct {
	kind, id, album string
	file            fake.File
}

func (m *media) form() fake.Form {
	switch m.kind {
	case "photo":
		return fake.FormImage
	case "voice":
		return fake.FormVoice
	default:
		return fake.FormFile
	}
}

// save lets the file be sent again by its id, and be downloaded.
func (m *media) save(call *fake.Call) {
	file := m.file
	file.Native = m.kind
	call.SaveFile(m.id, file)
}

func readMedia(kind string) contentReader {
	return func(call *fake.Call) (*content, *fake.Refusal) {
		return withCaption(call, kind, call.Params().Get(kind), sourceIn(call, "caption", "caption_entities"))
	}
}

func withCaption(call *fake.Call, kind, reference string, caption source) (*content, *fake.Refusal) {
	file, refusal := findFile(call, kind, reference)
	if refusal == nil {
		refusal = checkFile(kind, file.Data)
	}
	if refusal != nil {
		return nil, refusal
	}
	text, refusal := caption.parse(captionLimit, captionTooLong)
	return &content{formatted: text, media: &media{kind: kind, id: fileID(call.NewSerial()), file: file}}, refusal
}

func fileID(serial int64) string { return "BQAC" + strconv.FormatInt(serial, 10) }

// findFile follows a reference: attach://part, a URL, a file_id or, if it is
// empty, the part that is named for the kind.
func findFile(call *fake.Call, kind, reference string) (fake.File, *fake.Refusal) {
	if part, attached := strings.CutPrefix(reference, "attach://"); attached || reference == "" {
		file, found := call.Params().File(cmp.Or(part, kind))
		if !found {
			return file, invalid("there is no %s in the request", kind)
		}
		return file, nil
	}
	if strings.HasPrefix(reference, "http://") || strings.HasPrefix(reference, "https://") {
		file, found := call.Fetch(reference)
		if !found || len(file.Data) > downloadByteLimit {
			return file, invalid("failed to get HTTP URL content")
		}
		return file, nil
	}
	file, found := call.File(reference)
	if !found {
		return file, invalid("wrong file identifier/HTTP URL specified")
	}
	if (file.Native == "photo") != (kind == "photo") {
		return file, invalid("type of file mismatch")
	}
	file.Native = nil
	return file, nil
}

func checkFile(kind string, data []byte) *fake.Refusal {
	switch {
	case len(data) == 0:
		return invalid("file must be non-empty")
	case len(data) > fileByteLimit:
		return fileTooLarge
	case kind != "photo":
		return nil
	case len(data) > photoByteLimit:
		return invalid("file of size %d bytes is too big for a photo; the maximum size is %d bytes", len(data), photoByteLimit)
	}
	width, height := measure(data)
	if width+height > photoSidesLimit || max(width, height) > photoRatioLimit*min(width, height) {
		return badPhoto
	}
	return nil
}

// measure gives a picture's size. Telegram reads more formats than Go does, so
// one that cannot be read passes as an ordinary picture.
func measure(data []byte) (width, height int) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return 640, 480
	}
	return config.Width, config.Height
}

func sendAlbum(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	raw := call.Params().Get("media")
	items := gjson.Parse(raw).Array()
	switch {
	case raw == "":
		return nil, invalid(`parameter "media" is required`)
	case !fake.ValidJSON(raw) || !gjson.Parse(raw).IsArray():
		return nil, invalid("can't parse media JSON object")
	case len(items) == 0:
		return nil, invalid("there are no messages to send")
	case len(items) > albumLimit:
		return nil, invalid("too many messages to send as an album")
	}
	album := strconv.FormatInt(call.NewSerial(), 10)
	contents := make([]*content, len(items))
	for i, item := range items {
		kind := item.Get("type").String()
		if refusal := checkAlbumKind(kind, items); refusal != nil {
			return nil, refusal
		}
		c, refusal := withCaption(call, kind, item.Get("media").String(), sourceOf(item, "caption", "parse_mode", "caption_entities"))
		if refusal != nil {
			return nil, refusal
		}
		c.media.album, contents[i] = album, c
	}
	posted, refusal := post(call, chat, contents...)
	messages := make([]*wireMessage, len(posted))
	for i, message := range posted {
		messages[i] = onWire(chat, message)
	}
	return messages, refusal
}

func checkAlbumKind(kind string, items []gjson.Result) *fake.Refusal {
	switch kind {
	case "photo", "video":
		return nil
	case "document", "audio":
		if slices.ContainsFunc(items, func(item gjson.Result) bool { return item.Get("type").String() != kind }) {
			return invalid("%s can't be mixed with other media types", kind)
		}
		return nil
	case "live_photo":
		return fake.Unmodelled
	default:
		return invalid("can't parse InputMedia: type %q is unsupported", kind)
	}
}

func fileOnWire(id string, file fake.File) *wireFile {
	return &wireFile{ID: id, UniqueID: "u" + id, Size: len(file.Data)}
}

func (m *media) onWire() *wireBody {
	body, file := &wireBody{AlbumID: m.album}, fileOnWire(m.id, m.file)
	if m.kind == "photo" {
		file.Width, file.Height = measure(m.file.Data)
		body.Photo = []wireFile{*file}
		return body
	}
	file.Name, file.MimeType = m.file.Name, m.file.MimeType
	switch m.kind {
	case "voice":
		body.Voice, file.Name, file.Duration = file, "", 1
	case "audio":
		body.Audio, file.Duration = file, 1
	case "video":
		body.Video, file.Duration, file.Width, file.Height = file, 1, 640, 480
	case "animation":
		body.Animation, file.Duration, file.Width, file.Height = file, 1, 640, 480
	default:
		body.Document = file
	}
	return body
}

func getFile(call *fake.Call) fake.Response {
	id := call.Params().Get("file_id")
	file, found := call.File(id)
	if !found {
		return call.Refuse(invalid("invalid file_id"))
	}
	if len(file.Data) > downloadByteLimit {
		return call.Refuse(invalid("file is too big"))
	}
	wire := fileOnWire(id, file)
	wire.Path = "files/" + id
	return succeed(wire)
}

func download(call *fake.Call) fake.Response {
	file, found := call.File(path.Base(call.HTTP.URL.Path))
	if !found {
		return call.Refuse(noSuchPath)
	}
	return fake.Response{ContentType: "application/octet-stream", Body: file.Data}
}
