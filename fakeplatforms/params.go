package fakeplatforms

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// Params is a request's fields, from its query and from a form, JSON or
// multipart body. Every value is text; a nested JSON value is its source.
type Params struct {
	// JSON says that the body was declared as JSON.
	JSON bool
	// Malformed says that the body could not be read as what it was declared to be.
	Malformed bool

	fields []field
	files  map[string]File
	// overfull says that there were more than maxFields, and the rest were not read.
	overfull bool
}

type field struct{ name, value string }

// Params reads the request's fields, once. A frame is read as JSON.
func (c *Call) Params() *Params {
	if c.params != nil {
		return c.params
	}
	p := &Params{fields: make([]field, 0, 8)}
	c.params = p
	if c.Socket != nil {
		p.JSON = true
		p.readJSON(string(c.Body))
		return p
	}
	contentType := c.HTTP.Header.Get("Content-Type")
	mediaType, _, _ := strings.Cut(contentType, ";")
	switch strings.ToLower(strings.TrimSpace(mediaType)) {
	case "application/json":
		p.JSON = true
		p.readJSON(string(c.Body))
	case "application/x-www-form-urlencoded":
		p.readForm(string(c.Body))
	case "multipart/form-data":
		p.Malformed = p.readMultipart(contentType, c.Body) != nil || p.overfull
	}
	p.readForm(c.HTTP.URL.RawQuery)
	return p
}

// Lookup finds a field. The body wins over the query.
func (p *Params) Lookup(name string) (string, bool) {
	for _, f := range p.fields {
		if f.name == name {
			return f.value, true
		}
	}
	return "", false
}

// Get is a field's value, or "" if it is absent.
func (p *Params) Get(name string) string {
	value, _ := p.Lookup(name)
	return value
}

// File finds a file part of a multipart body.
func (p *Params) File(name string) (File, bool) {
	file, ok := p.files[name]
	return file, ok
}

// OnlyFile finds the file part of a multipart body that has one, under any name.
func (p *Params) OnlyFile() (file File, found bool) {
	for _, file = range p.files {
		break
	}
	return file, len(p.files) == 1
}

func (p *Params) readJSON(body string) {
	if body == "" {
		return
	}
	object := gjson.Parse(body)
	if !object.IsObject() || !ValidJSON(body) {
		p.Malformed = true
		return
	}
	object.ForEach(func(name, value gjson.Result) bool {
		switch value.Type {
		case gjson.Null:
		case gjson.String:
			p.fields = append(p.fields, field{name.Str, value.Str})
		default:
			p.fields = append(p.fields, field{name.Str, value.Raw})
		}
		return p.hasRoom()
	})
}

func (p *Params) hasRoom() bool {
	p.overfull = len(p.fields)+len(p.files) > maxFields
	p.Malformed = p.Malformed || p.overfull
	return !p.overfull
}

// readForm keeps the fields in a slice: url.ParseQuery's map costs more than
// all the rest of a post.
func (p *Params) readForm(form string) {
	if form == "" {
		return
	}
	for pair := range strings.SplitSeq(form, "&") {
		rawName, rawValue, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		value, valueErr := url.QueryUnescape(rawValue)
		if nameErr != nil || valueErr != nil {
			p.Malformed = true
			continue
		}
		if p.fields = append(p.fields, field{name, value}); !p.hasRoom() {
			return
		}
	}
}

func (p *Params) readMultipart(contentType string, body []byte) error {
	_, options, err := mime.ParseMediaType(contentType)
	if err != nil {
		return err
	}
	reader := multipart.NewReader(bytes.NewReader(body), options["boundary"])
	p.files = map[string]File{}
	for p.hasRoom() {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		quoteFileName(part)
		if name := part.FileName(); name != "" {
			p.files[part.FormName()] = File{Name: name, MimeType: part.Header.Get("Content-Type"), Data: data}
		} else {
			p.fields = append(p.fields, field{part.FormName(), string(data)})
		}
	}
	return nil
}

var bareFileName = regexp.MustCompile(`(;\s*filename=)([^";]+)$`)

// quoteFileName lets a file's name have spaces without quotes, as grammY writes it
// and Telegram reads it.
func quoteFileName(part *multipart.Part) {
	const header = "Content-Disposition"
	part.Header.Set(header, bareFileName.ReplaceAllString(part.Header.Get(header), `$1"$2"`))
}

// ClientCredentials reads an OAuth 2 client's id and secret, from Basic auth or from the form.
func (c *Call) ClientCredentials() (id, secret string) {
	if id, secret, basic := c.HTTP.BasicAuth(); basic {
		id, _ = url.QueryUnescape(id)
		secret, _ = url.QueryUnescape(secret)
		return id, secret
	}
	return c.Params().Get("client_id"), c.Params().Get("client_secret")
}

// BearerToken is the token in the request's Authorization header, if any.
func (c *Call) BearerToken() string {
	scheme, token, _ := strings.Cut(c.HTTP.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return token
}
