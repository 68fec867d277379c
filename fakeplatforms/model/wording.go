package model

import (
	"crypto/rand"
	"iter"
	"maps"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

func with(base, more object) object {
	both := maps.Clone(base)
	maps.Copy(both, more)
	return both
}

// completion words an answer of chat/completions.
func completion(request gjson.Result, pieces iter.Seq[string], send func(string, any)) object {
	head := object{"id": "chatcmpl-" + rand.Text(), "object": "chat.completion.chunk", "created": time.Now().Unix(), "model": request.Get("model").Str}
	usage := object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
	choice := func(field string, content object, finish any) object {
		return with(head, object{"choices": []object{{"index": 0, field: content, "logprobs": nil, "finish_reason": finish}}})
	}

	var text strings.Builder
	send("", choice("delta", object{"role": "assistant", "content": ""}, nil))
	for piece := range pieces {
		text.WriteString(piece)
		send("", choice("delta", object{"content": piece}, nil))
	}
	send("", choice("delta", object{}, "stop"))
	if request.Get("stream_options.include_usage").Bool() {
		send("", with(head, object{"choices": []object{}, "usage": usage}))
	}
	send("", "[DONE]")
	whole := choice("message", object{"role": "assistant", "content": text.String(), "refusal": nil}, "stop")
	return with(whole, object{"object": "chat.completion", "usage": usage})
}

// response words an answer of responses.
func response(request gjson.Result, pieces iter.Seq[string], send func(string, any)) object {
	sent := 0
	event := func(name string, fields object) {
		send("response."+name, with(fields, object{"type": "response." + name, "sequence_number": sent}))
		sent++
	}
	begun := object{
		"id": "resp_" + rand.Text(), "object": "response", "created_at": time.Now().Unix(), "model": request.Get("model").Str,
		"status": "in_progress", "error": nil, "incomplete_details": nil, "output": []object{},
		"parallel_tool_calls": true, "tool_choice": "auto", "tools": []object{},
	}
	item := object{"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "status": "in_progress", "content": []object{}}
	place := object{"item_id": item["id"], "output_index": 0, "content_index": 0}
	part := object{"type": "output_text", "text": "", "annotations": []object{}}

	event("created", object{"response": begun})
	event("in_progress", object{"response": begun})
	event("output_item.added", object{"output_index": 0, "item": item})
	event("content_part.added", with(place, object{"part": part}))
	var text strings.Builder
	for piece := range pieces {
		text.WriteString(piece)
		event("output_text.delta", with(place, object{"delta": piece, "logprobs": []object{}}))
	}
	part = with(part, object{"text": text.String()})
	item = with(item, object{"status": "completed", "content": []object{part}})
	whole := with(begun, object{"status": "completed", "output": []object{item}, "usage": object{
		"input_tokens": 1, "output_tokens": 1, "total_tokens": 2,
		"input_tokens_details": object{"cached_tokens": 0}, "output_tokens_details": object{"reasoning_tokens": 0},
	}})
	event("output_text.done", with(place, object{"text": text.String(), "logprobs": []object{}}))
	event("content_part.done", with(place, object{"part": part}))
	event("output_item.done", object{"output_index": 0, "item": item})
	event("completed", object{"response": whole})
	return whole
}
