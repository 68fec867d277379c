package model_test

import (
	"bufio"
	"context"
	"iter"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/conform/conform/fakeplatforms/model"
)

const completions, responses = "/v1/chat/completions", "/v1/responses"

func TestModel(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "model")
}

func inTwoPieces(context.Context, model.Prompt) iter.Seq[string] {
	return slices.Values([]string{"one\n\n", "two"})
}

func ask(answer model.Answerer, path, body string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	model.Handler(answer).ServeHTTP(recorder, httptest.NewRequestWithContext(context.Background(), http.MethodPost, path, strings.NewReader(body)))
	return recorder
}

// fieldOfEach gives a field of each event that has it.
func fieldOfEach(stream *httptest.ResponseRecorder, field string) (values []string) {
	for line := range strings.Lines(stream.Body.String()) {
		if data, isData := strings.CutPrefix(line, "data: "); isData && gjson.Get(data, field).String() != "" {
			values = append(values, gjson.Get(data, field).String())
		}
	}
	return values
}

var _ = Describe("The model", func() {
	DescribeTable("gives a whole answer, under the name that was asked for", func(path, field string) {
		answer := gjson.Parse(ask(inTwoPieces, path, `{"model": "any"}`).Body.String())
		Expect(answer.Get(field).Str).To(Equal("one\n\ntwo"))
		Expect(answer.Get("model").Str).To(Equal("any"))
	},
		Entry("as a completion", completions, "choices.0.message.content"),
		Entry("as a response", responses, "output.0.content.0.text"),
		Entry("under any base path", "/openai/deployments/a/chat/completions", "choices.0.message.content"),
	)

	It("streams a completion in pieces, and its usage only on request", func() {
		stream := ask(inTwoPieces, completions, `{"stream": true}`)
		Expect(stream.Header().Get("Content-Type")).To(Equal("text/event-stream"))
		Expect(fieldOfEach(stream, "choices.0.delta.content")).To(Equal([]string{"one\n\n", "two"}))
		Expect(fieldOfEach(stream, "choices.0.finish_reason")).To(Equal([]string{"stop"}))
		Expect(stream.Body.String()).To(HaveSuffix("data: [DONE]\n\n"))
		Expect(fieldOfEach(stream, "usage")).To(BeEmpty())
		Expect(fieldOfEach(ask(inTwoPieces, completions, `{"stream": true, "stream_options": {"include_usage": true}}`), "usage")).To(HaveLen(1))
	})

	It("streams a response in pieces, and ends with the whole", func() {
		stream := ask(inTwoPieces, responses, `{"stream": true}`)
		Expect(fieldOfEach(stream, "type")).To(Equal([]string{
			"response.created", "response.in_progress", "response.output_item.added", "response.content_part.added",
			"response.output_text.delta", "response.output_text.delta",
			"response.output_text.done", "response.content_part.done", "response.output_item.done", "response.completed",
		}))
		Expect(fieldOfEach(stream, "delta")).To(Equal([]string{"one\n\n", "two"}))
		Expect(fieldOfEach(stream, "response.output.0.content.0.text")).To(Equal([]string{"one\n\ntwo"}))
	})

	It("sends a piece while the next is held, and lets go when the client does", func(ctx context.Context) {
		released := make(chan struct{})
		server := httptest.NewServer(model.Handler(func(ctx context.Context, _ model.Prompt) iter.Seq[string] {
			return func(yield func(string) bool) {
				yield("first")
				<-ctx.Done()
				close(released)
			}
		}))
		defer server.Close()
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+responses, strings.NewReader(`{"stream": true}`))
		stream, err := server.Client().Do(request)
		Expect(err).NotTo(HaveOccurred())
		for lines := bufio.NewScanner(stream.Body); !strings.Contains(lines.Text(), "first"); {
			Expect(lines.Scan()).To(BeTrue(), "the stream ended before its first piece")
		}
		Expect(stream.Body.Close()).To(Succeed())
		Eventually(ctx, released).Should(BeClosed())
	})

	DescribeTable("reads a prompt", func(path, body string, want model.Prompt) {
		var got model.Prompt
		ask(func(_ context.Context, prompt model.Prompt) iter.Seq[string] { got = prompt; return nil }, path, body)
		Expect(got).To(Equal(want))
	},
		Entry("that is a bare string", responses, `{"input": "a", "stream": true}`, model.Prompt{Text: "a", Streamed: true}),
		Entry("in parts", responses, `{"input": [{"role": "user", "content": [{"text": "a"}, {"type": "input_image"}, {"text": "b"}]}]}`, model.Prompt{Text: "a\nb"}),
		Entry("apart from what it has answered", completions,
			`{"messages": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}, {"role": "user", "content": "c"}, {"role": "user", "content": "d"}]}`,
			model.Prompt{Earlier: "a\nb", Text: "c\nd"}),
	)

	It("lists one model", func() {
		Expect(gjson.Get(ask(inTwoPieces, "/v1/models", "").Body.String(), "data.#.id").Value()).To(ConsistOf(model.Name))
	})

	DescribeTable("refuses, in the API's own form", func(path, body string, status int, message string) {
		refusal := ask(func(context.Context, model.Prompt) iter.Seq[string] { return nil }, path, body)
		Expect(refusal.Code).To(Equal(status))
		Expect(gjson.Get(refusal.Body.String(), "error.message").Str).To(ContainSubstring(message))
	},
		Entry("when it is given no answer", completions, `{"stream": true}`, http.StatusInternalServerError, "out of order"),
		Entry("a body that is no JSON", completions, "{", http.StatusBadRequest, "must be JSON"),
		Entry("another endpoint", "/v1/embeddings", "{}", http.StatusNotFound, "serves only"),
	)
})
