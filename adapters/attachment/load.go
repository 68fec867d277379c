package attachment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

// maxSize bounds what one send holds in memory.
const maxSize = 100 << 20

var errTooLarge = fmt.Errorf("the attachment is larger than %d MiB", maxSize>>20)

// File is an attachment's content. Name and MimeType are never empty.
type File struct {
	Name     string
	MimeType string
	Data     []byte
}

// Load reads the attachment's Path or else fetches its URL. It trusts both, so
// they must not come from a chat unchecked. Its error is a *lifecycle.Failure
// that says nothing was sent.
func Load(ctx context.Context, client *http.Client, attachment lifecycle.Attachment) (File, error) {
	var file File
	var err error
	if attachment.Path != "" {
		file, err = open(attachment.Path)
	} else {
		file, err = fetch(ctx, client, attachment.URL)
	}
	if err != nil {
		return File{}, err
	}
	file.Name = cmp.Or(attachment.Name, file.Name, "file")
	file.MimeType = cmp.Or(attachment.MimeType, file.MimeType, http.DetectContentType(file.Data))
	return file, nil
}

func open(name string) (File, error) {
	source, err := os.Open(name)
	if err != nil {
		return File{}, unusable(err)
	}
	defer source.Close()
	data, err := readAll(source)
	if err != nil {
		return File{}, unusable(err)
	}
	return File{Name: filepath.Base(name), Data: data}, nil
}

func fetch(ctx context.Context, client *http.Client, address string) (File, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || !isWeb(request.URL) {
		return File{}, unusable(errors.New("an attachment needs a path, or an http or https URL"))
	}
	response, err := client.Do(request)
	if err != nil {
		return File{}, unreachable(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		err := fmt.Errorf("fetching the attachment: %s", response.Status)
		// The host's refusals and limits say nothing about the chat account.
		if transport.KindOfStatus(response.StatusCode).Retryable() {
			return File{}, unreachable(err)
		}
		return File{}, unusable(err)
	}
	data, err := readAll(response.Body)
	if errors.Is(err, errTooLarge) {
		return File{}, unusable(err)
	} else if err != nil {
		return File{}, unreachable(err)
	}
	_, name := path.Split(request.URL.Path)
	return File{Name: name, MimeType: response.Header.Get("Content-Type"), Data: data}, nil
}

func isWeb(address *url.URL) bool { return address.Scheme == "http" || address.Scheme == "https" }

func readAll(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxSize+1))
	if len(data) > maxSize {
		return nil, errTooLarge
	}
	return data, err
}

func unusable(err error) error { return transport.Refused(lifecycle.KindInvalidPayload, err) }

func unreachable(err error) error { return transport.BeforePost(transport.Unanswered(err)) }
