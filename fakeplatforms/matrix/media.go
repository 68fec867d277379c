package matrix

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"regexp"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
)

var (
	mediaConfig   = always(object{"m.upload.size": uploadLimit})
	mediaNotFound = notFound("Not found")
	// inlineType matches the media types that the spec holds safe for a browser to show.
	inlineType = regexp.MustCompile(`(?i)^(text/(css|plain|csv)|application/(ld\+)?json|image/(jpeg|gif|a?png|webp|avif)|` +
		`video/(mp4|webm|ogg|quicktime)|audio/(mp4|webm|aac|mpeg|ogg|wave|(x-|x-pn-)?wav|(x-)?flac))(;|$)`)
)

func contentURI(server, id string) string { return "mxc://" + server + "/" + id }

func mediaURI(serial int64) string {
	return contentURI(serverName, opaque(fmt.Sprint("media", serial))[:24])
}

// upload keeps the body as it came, so a multipart form becomes a broken file.
func upload(r request) fake.Response {
	name := r.HTTP.URL.Query().Get("filename")
	switch {
	case r.HTTP.Header.Get("Content-Length") == "":
		return r.Refuse(invalid("Request must specify a Content-Length"))
	case len(r.Body) > uploadLimit:
		return r.Refuse(tooLarge("Upload request body is too large"))
	case !utf8.ValidString(name):
		return r.Refuse(invalid(fmt.Sprintf("Invalid UTF-8 filename parameter: %q", name)))
	}
	uri := mediaURI(r.NewSerial())
	mimeType := cmp.Or(r.HTTP.Header.Get("Content-Type"), "application/octet-stream")
	r.SaveFile(uri, fake.File{Name: name, MimeType: mimeType, Data: r.Body})
	return ok(object{"content_uri": uri})
}

func download(r request) fake.Response {
	file, found := r.File(contentURI(r.path["server"], r.path["id"]))
	if !found {
		return r.Refuse(mediaNotFound)
	}
	disposition := "attachment"
	if inlineType.MatchString(file.MimeType) {
		disposition = "inline"
	}
	if file.Name != "" {
		disposition = mime.FormatMediaType(disposition, map[string]string{"filename": file.Name})
	}
	return fake.Response{ContentType: file.MimeType, Header: http.Header{"Content-Disposition": {disposition}}, Body: file.Data}
}
