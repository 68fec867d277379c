package fakeplatforms

import (
	"io"
	"net/http"
	"strconv"
)

var jsonContentType = []string{"application/json"}

func writeHeader(w http.ResponseWriter, response Response) {
	header := w.Header()
	for name, values := range response.Header {
		header[name] = values
	}
	header["Content-Type"] = jsonContentType
	if response.ContentType != "" {
		header["Content-Type"] = []string{response.ContentType}
	}
	header["Content-Length"] = []string{strconv.Itoa(len(response.Body))}
	w.WriteHeader(max(response.Status, http.StatusOK))
}

func write(w http.ResponseWriter, response Response) {
	writeHeader(w, response)
	_, _ = w.Write(response.Body)
}

// readBody reads a request's body, up to MaxBodyBytes.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > MaxBodyBytes {
		return nil, &http.MaxBytesError{Limit: MaxBodyBytes}
	}
	if r.ContentLength < 0 {
		return io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBodyBytes))
	}
	body := make([]byte, r.ContentLength)
	_, err := io.ReadFull(r.Body, body)
	return body, err
}
