package model_test

import (
	"context"
	"fmt"
	"iter"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/conform/conform/fakeplatforms/model"
)

func ExampleHandler() {
	handler := model.Handler(func(_ context.Context, prompt model.Prompt) iter.Seq[string] {
		return slices.Values([]string{"you said ", prompt.Text})
	})
	answer := httptest.NewRecorder()
	body := `{"messages": [{"role": "user", "content": "ping"}]}`
	handler.ServeHTTP(answer, httptest.NewRequestWithContext(context.Background(), "POST", "/v1/chat/completions", strings.NewReader(body)))
	fmt.Println(gjson.Get(answer.Body.String(), "choices.0.message.content"))
	// Output: you said ping
}
