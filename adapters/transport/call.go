package transport

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strings"
)

// Call is one request. Its body is the first that it has of File with Form, Form, JSON and Body.
type Call struct {
	// Method is POST unless it is set.
	Method string
	// Path follows the API's BaseURL. Make it with [Path] if it holds an id.
	Path   string
	Query  url.Values
	Header http.Header

	File *File
	Form url.Values
	JSON any
	// Body goes as it is, under the Content-Type in Header.
	Body []byte
}

// File is the upload in a multipart form.
type File struct {
	Field, Name, MimeType string
	Data                  []byte
}

// Path escapes each segment, and puts a slash before it.
func Path(segments ...string) string {
	var path strings.Builder
	for _, segment := range segments {
		path.WriteString("/" + url.PathEscape(segment))
	}
	return path.String()
}

func (c Call) request(ctx context.Context, baseURL string) (*http.Request, error) {
	contentType, body, err := c.encode()
	if err != nil {
		return nil, err
	}
	address := baseURL + c.Path
	if len(c.Query) > 0 {
		address += "?" + c.Query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(c.Method, http.MethodPost), address, bytes.NewReader(body))
	if err == nil && contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	return request, err
}

func (c Call) encode() (contentType string, body []byte, err error) {
	switch {
	case c.File != nil:
		return c.multipart()
	case c.Form != nil:
		return "application/x-www-form-urlencoded", []byte(c.Form.Encode()), nil
	case c.JSON != nil:
		body, err = json.Marshal(c.JSON)
		return "application/json", body, err
	default:
		return "", c.Body, nil
	}
}

// multipart writes to memory, which cannot fail. The fields go first, for servers that stream the file.
func (c Call) multipart() (contentType string, body []byte, err error) {
	var out bytes.Buffer
	form := multipart.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(c.Form)) {
		for _, value := range c.Form[name] {
			_ = form.WriteField(name, value)
		}
	}
	part, _ := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition(c.File.Field, c.File.Name)},
		"Content-Type":        {c.File.MimeType},
	})
	_, _ = part.Write(c.File.Data)
	err = form.Close()
	return form.FormDataContentType(), out.Bytes(), err
}
