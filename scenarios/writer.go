package scenarios

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// writer makes the content of one shape. The seed changes its markers and file
// bytes, and never a length, so case ids do not depend on it.
type writer struct {
	random     *rand.Rand
	lastMarker uint64
	// limit is the longest text that the adapter puts in one message.
	limit   int
	profile *fake.Profile
}

const (
	sentence = "The parcel left our depot this morning, and it should be with you before the end of the week. "
	// reserved is text that some platform would read as markup or as a mention.
	reserved = "1 < 2 & " + wellFormed + " <!here>"
	// wellFormed is reserved text that no platform refuses, so no fallback can hide how it is read.
	wellFormed = "<b>3</b> &amp;"
)

func plain(text string) crashsim.Payload {
	return crashsim.Payload{Text: text, Format: lifecycle.Plain, Shows: []string{text}}
}

func (w *writer) short() string { return w.marker() + " Your order has shipped. " + w.marker() }

// fill repeats filler between markers, to exactly length characters.
func (w *writer) fill(length int, separator, filler string) string {
	var text strings.Builder
	for left := length - markerLength; left > 0; {
		stretch := filler
		if left > markerLength+len(separator) {
			stretch = w.marker() + separator + filler
		}
		count := utf8.RuneCountInString(stretch)
		if count > left {
			stretch = string([]rune(stretch)[:left])
		}
		text.WriteString(stretch)
		left -= count
	}
	return text.String() + w.marker()
}

func (w *writer) prose(length int) string {
	return w.fill(length, " ", sentence+strings.TrimSpace(sentence)+"\n")
}

// template fills each {} with a marker. What stands between « and » must be seen;
// the rest is markup, which may be rendered in any way.
func (w *writer) template(source string, links ...string) crashsim.Payload {
	payload := crashsim.Payload{Format: lifecycle.Markdown, Links: links}
	pieces := strings.Split(source, "{}")
	for i := 1; i < len(pieces); i++ {
		pieces[i] = w.marker() + pieces[i]
	}
	source = strings.Join(pieces, "")
	for _, run := range strings.Split(source, "«")[1:] {
		shown, _, _ := strings.Cut(run, "»")
		payload.Shows = append(payload.Shows, shown)
	}
	payload.Text = strings.NewReplacer("«", "", "»", "").Replace(source)
	return payload
}

// repeats is how many copies of source make text about tenths/10 of the limit.
func (w *writer) repeats(source string, tenths int) int {
	shown := utf8.RuneCountInString(source) + strings.Count(source, "{}")*(markerLength-2) - 2*strings.Count(source, "«")
	return w.limit*tenths/10/shown + 1
}

func (w *writer) noise(prefix string, length int) []byte {
	data := []byte(prefix)
	for range length {
		data = append(data, byte(w.random.Uint32()))
	}
	return data
}

func (w *writer) image(number int) crashsim.File {
	picture := image.NewGray(image.Rect(0, 0, 24, 24))
	picture.Pix = w.noise("", len(picture.Pix))
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		panic(err)
	}
	file := fake.File{Name: fmt.Sprintf("photo-%d.png", number), MimeType: "image/png", Data: data.Bytes()}
	return crashsim.File{File: file, Kind: lifecycle.AttachmentImage}
}

// file has bytes that text handling would damage, and a name that needs escaping.
func (w *writer) file(size int) crashsim.File {
	file := fake.File{Name: "order 17 & invoice.bin", MimeType: "application/octet-stream", Data: w.noise("\x00\xff\r\n--\r\n", size)}
	return crashsim.File{File: file, Kind: lifecycle.AttachmentFile}
}

func (w *writer) voice() crashsim.File {
	// A client that goes by a file's first bytes takes Ogg for audio only with a codec's header.
	opus := "OggS\x00\x02" + strings.Repeat("\x00", 20) + "\x01\x13OpusHead"
	file := fake.File{Name: "note.ogg", MimeType: "audio/ogg", Data: w.noise(opus, 800)}
	return crashsim.File{File: file, Kind: lifecycle.AttachmentVoice}
}

func remote(file crashsim.File) crashsim.File {
	file.Remote = true
	return file
}

func (w *writer) captioned(files ...crashsim.File) crashsim.Payload {
	payload := plain(w.marker() + " Here it is: " + reserved + " " + w.marker())
	payload.Files = files
	return payload
}

func (w *writer) overCaptioned(file crashsim.File) crashsim.Payload {
	payload := plain(w.prose(min(w.profile.CaptionLimit, w.limit) + 100))
	payload.Files = []crashsim.File{file}
	return payload
}
