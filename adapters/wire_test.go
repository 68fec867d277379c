package adapters_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// This file changes what goes over HTTP.

type wire = hook[*http.Request, *http.Response]

// calls reports whether a request is for that method of Telegram's or Slack's API.
func calls(request *http.Request, method string) bool { return path.Base(request.URL.Path) == method }

func bodyOf(request *http.Request) []byte {
	if request.Body == nil {
		return nil
	}
	defer request.Body.Close()
	body, _ := io.ReadAll(request.Body)
	return body
}

// withBody leaves GetBody unset, so that net/http never repeats the request by itself.
func withBody(request *http.Request, body []byte) *http.Request {
	request = request.Clone(request.Context())
	request.Body, request.GetBody, request.ContentLength = http.NoBody, nil, int64(len(body))
	if len(body) > 0 {
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	return request
}

// changeForm sends a form that holds no file as a URL-encoded one, with its fields changed.
func changeForm(request *http.Request, change func(url.Values)) *http.Request {
	if !strings.Contains(request.Header.Get("Content-Type"), "form") {
		return request
	}
	body := bodyOf(request)
	parsed := withBody(request, body)
	// The error for a form that is not multipart comes after it has been read.
	if _ = parsed.ParseMultipartForm(int64(len(body))); parsed.MultipartForm != nil && len(parsed.MultipartForm.File) > 0 {
		return withBody(request, body)
	}
	change(parsed.PostForm)
	request = withBody(request, []byte(parsed.PostForm.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func changingForm(method string, change func(url.Values)) wire {
	return func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
		if calls(request, method) {
			request = changeForm(request, change)
		}
		return a.roundTrip(ctx, request)
	}
}

// without takes fields out of a JSON object, and leaves any other body as it is.
func without(body []byte, fields ...string) []byte {
	var object map[string]json.RawMessage
	if json.Unmarshal(body, &object) != nil {
		return body
	}
	for _, field := range fields {
		delete(object, field)
	}
	body, _ = json.Marshal(object)
	return body
}

func omitting(fields ...string) wire {
	return func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
		return a.roundTrip(ctx, withBody(request, without(bodyOf(request), fields...)))
	}
}

// retrying makes a POST once more if its connection breaks, with the body that again gives.
func retrying(again func(body []byte) []byte) wire {
	return func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
		body := bodyOf(request)
		response, err := a.roundTrip(ctx, withBody(request, body))
		if err != nil && request.Method == http.MethodPost {
			return a.roundTrip(ctx, withBody(request, again(body)))
		}
		return response, err
	}
}

// changingAnswer changes what the adapter reads of a method's answers.
func changingAnswer(method string, change func(body []byte) []byte) wire {
	return func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
		response, err := a.roundTrip(ctx, request)
		if err != nil || !calls(request, method) {
			return response, err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return nil, err
		}
		answer := *response
		answer.Body, answer.ContentLength = io.NopCloser(bytes.NewReader(change(body))), -1
		return &answer, nil
	}
}
