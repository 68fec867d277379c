package transport

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"go.mau.fi/util/retryafter"

	"github.com/conform/conform/lifecycle"
)

const maxAnswerBytes = 64 << 20

// API is a JSON-over-HTTP client, for a platform that has no well-kept Go library. It never
// repeats a write: that is the engine's job.
type API struct {
	Client  *http.Client
	BaseURL string
	// Header goes on every request, and so does Credential, if it is set.
	Header     http.Header
	Credential *Credential
	// Secret is kept out of every failure's text, as the Credential is.
	Secret string
	// Judge reads every answer, and returns nil for a success. It defaults to [Answer.ByStatus].
	Judge func(Answer) *lifecycle.Failure
}

// Answer is what the platform said. Status is 0 if it said nothing.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte

	secrets []string
}

// Do makes a call, and decodes a success into a value unless that is nil. Its error is a
// *lifecycle.Failure, beside which the answer is still given.
func (api API) Do(ctx context.Context, call Call, into any) (Answer, error) {
	answer := Answer{secrets: []string{api.Secret}}
	request, err := call.request(ctx, api.BaseURL)
	if err != nil {
		return answer, Refused(lifecycle.KindInvalidPayload, err, api.Secret)
	}
	for _, header := range []http.Header{api.Header, call.Header} {
		for name, values := range header {
			request.Header[http.CanonicalHeaderKey(name)] = values
		}
	}
	if api.Credential != nil {
		token, err := api.Credential.Token(ctx)
		if err != nil {
			return answer, BeforePost(err)
		}
		request.Header.Set("Authorization", api.Credential.scheme+" "+token)
		answer.secrets = append(answer.secrets, token)
	}
	if err := answer.read(api.Client, request); err != nil {
		return answer, Unanswered(err, answer.secrets...)
	}
	if failure := api.judge(answer); failure != nil {
		return answer, failure
	}
	if into != nil {
		if err := json.Unmarshal(answer.Body, into); err != nil {
			return answer, Unanswered(fmt.Errorf("reading the platform's answer: %w", err), answer.secrets...)
		}
	}
	return answer, nil
}

func (api API) judge(answer Answer) *lifecycle.Failure {
	judge := api.Judge
	if judge == nil {
		judge = Answer.ByStatus
	}
	failure := judge(answer)
	if failure != nil && failure.Kind == lifecycle.KindAuth && api.Credential != nil {
		api.Credential.refused()
	}
	return failure
}

func (a *Answer) read(client *http.Client, request *http.Request) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if a.Body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswerBytes)); err == nil {
		a.Status, a.Header = response.StatusCode, response.Header
	}
	return err
}

// ByStatus reads an answer as HTTP means it: a 2xx is a success, a 4xx a refusal, and
// anything else leaves the outcome unknown.
func (a Answer) ByStatus() *lifecycle.Failure {
	switch kind := KindOfStatus(a.Status); {
	case a.Status/100 == 2:
		return nil
	case kind == lifecycle.KindTransient:
		return a.Unclear()
	default:
		return a.Refused(kind)
	}
}

// Refused is the failure of an answer that proves that nothing was done. That of a rate
// limit has the wait from Retry-After.
func (a Answer) Refused(kind lifecycle.FailureKind) *lifecycle.Failure {
	if kind == lifecycle.KindRateLimit {
		return RateLimited(retryafter.Parse(a.Header.Get("Retry-After"), 0), a.cause(), a.secrets...)
	}
	return Refused(kind, a.cause(), a.secrets...)
}

// Unclear is the failure of an answer after which the work may have been done.
func (a Answer) Unclear() *lifecycle.Failure { return Unanswered(a.cause(), a.secrets...) }

func (a Answer) cause() error { return fmt.Errorf("the platform answered %d: %s", a.Status, a.Body) }
