package discord

import (
	"cmp"
	"fmt"
	"mime"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	fileLimit      = 10
	fileByteLimit  = 10 << 20
	attachmentPath = "/attachments/"
)

type attachment struct {
	ID          string  `json:"id"`
	Filename    string  `json:"filename"`
	ContentType string  `json:"content_type,omitempty"`
	Size        int     `json:"size"`
	URL         string  `json:"url"`
	ProxyURL    string  `json:"proxy_url"`
	Duration    float64 `json:"duration_secs,omitempty"`
	Waveform    string  `json:"waveform,omitempty"`

	file fake.File
}

func attachmentOf(file fake.File, id, address string) attachment {
	return attachment{ID: id, Filename: file.Name, ContentType: file.MimeType, Size: len(file.Data), URL: address, ProxyURL: address, file: file}
}

// attach adds a request's files. If it lists attachments, the old ones that it leaves out go.
func (c *content) attach(r *request, in channel) *fake.Refusal {
	listed := r.field("attachments")
	entryFor := func(id string) (found gjson.Result) {
		for _, entry := range listed.Array() {
			if entry.Get("id").String() == id {
				found = entry
			}
		}
		return found
	}
	if listed.Get("#(uploaded_filename)").Exists() {
		return fake.Unmodelled
	}
	c.attachments = slices.DeleteFunc(slices.Clone(c.attachments), func(old attachment) bool {
		return listed.Exists() && !entryFor(old.ID).Exists()
	})
	for index := range fileLimit + 1 {
		file, found := upload(r.Params(), index)
		if !found {
			continue
		}
		if len(file.Data) > fileByteLimit {
			return tooLarge
		}
		entry := entryFor(strconv.Itoa(index))
		file.Name = cmp.Or(entry.Get("filename").String(), file.Name)
		if file.MimeType == "" || file.MimeType == "application/octet-stream" {
			file.MimeType = mime.TypeByExtension(path.Ext(file.Name))
		}
		id := newID(r.NewSerial(), otherDigit)
		address := r.BaseURL() + attachmentPath + in.id() + "/" + id + "/" + url.PathEscape(file.Name)
		added := attachmentOf(file, id, address)
		added.Duration, added.Waveform = entry.Get("duration_secs").Float(), entry.Get("waveform").String()
		c.attachments = append(c.attachments, added)
	}
	if len(c.attachments) > fileLimit {
		return overLimit("attachments", fileLimit)
	}
	return nil
}

// upload also knows the names that older clients give their parts.
func upload(params *fake.Params, index int) (fake.File, bool) {
	if file, alone := params.OnlyFile(); alone {
		return file, index == 0
	}
	if file, found := params.File(fmt.Sprintf("files[%d]", index)); found {
		return file, true
	}
	return params.File(fmt.Sprint("file", index))
}

func (a attachment) form(flags int64) fake.Form {
	switch {
	case flags&voiceMessage != 0:
		return fake.FormVoice
	case strings.HasPrefix(a.ContentType, "image/"):
		return fake.FormImage
	default:
		return fake.FormFile
	}
}

func checkVoice(attachments []attachment) *fake.Refusal {
	switch {
	case len(attachments) != 1 || !strings.HasPrefix(attachments[0].ContentType, "audio/"):
		return voiceNotAudio
	case attachments[0].Duration <= 0 || attachments[0].Waveform == "":
		return voiceNoMetadata
	default:
		return nil
	}
}
