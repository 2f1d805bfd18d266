package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

func readResponses(web *http.Request, body []byte) (Request, error) {
	var wire struct {
		Model, Instructions string
		Reasoning           struct{ Effort string }
		Tools               []named
		Input               []struct {
			Type, Role      string
			Content, Output content
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	r := Request{
		Model: wire.Model, Effort: wire.Reasoning.Effort, Conversation: web.Header.Get("Thread-Id"),
		aside: strings.Contains(web.Header.Get("X-Codex-Turn-Metadata"), `"thread_title"`),
	}
	r.offer(wire.Tools...)
	r.hear("system", wire.Instructions)
	for _, item := range wire.Input {
		if item.Type == "function_call_output" {
			r.hearResult(item.Output.String())
		}
		for _, p := range item.Content {
			r.hear(item.Role, p.Text)
		}
	}
	// Codex 0.155 does not mark its request for a title.
	r.aside = r.aside || strings.HasPrefix(r.Prompt(), "Generate a concise, single-line task title")
	return r, nil
}

func answerResponses(s *stream, a answer) {
	s.event("response.created", `"response":{"id":"resp_%d"}`, a.serial)
	var item string
	if a.tool == "" {
		const message = `{"type":"message","id":"msg_%d","role":"assistant","content":[{"type":"output_text","text":%s}]}`
		s.event("response.output_item.added", `"item":`+message, a.serial, quote(""))
		s.event("response.output_text.delta", `"delta":%s`, quote(a.text))
		item = fmt.Sprintf(message, a.serial, quote(a.text))
	} else {
		fields := []string{"type", "function_call", "call_id", fmt.Sprint("call_", a.serial), "arguments", a.input}
		if namespace, name, ok := strings.Cut(a.tool, "."); ok {
			item = object(append(fields, "namespace", namespace, "name", name)...)
		} else {
			item = object(append(fields, "name", a.tool)...)
		}
	}
	if !a.linger() {
		return
	}
	s.event("response.output_item.done", `"item":%s`, item)
	for i, call := range a.also {
		s.event("response.output_item.done", `"item":%s`,
			object("type", "function_call", "call_id", fmt.Sprint("call_", a.serial, "_", i), "arguments", call.input, "name", call.tool))
	}
	s.event("response.completed", `"response":{"id":"resp_%d","usage":{"input_tokens":100,"output_tokens":10,"total_tokens":110}}`, a.serial)
}

func readChat(_ *http.Request, body []byte) (Request, error) {
	var wire struct {
		Model    string
		Effort   string `json:"reasoning_effort"`
		Tools    []struct{ Function named }
		Messages []struct {
			Role    string
			Content content
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	r := Request{Model: wire.Model, Effort: wire.Effort, aside: len(wire.Tools) == 0, chat: true}
	for _, tool := range wire.Tools {
		r.offer(tool.Function)
	}
	for _, message := range wire.Messages {
		if message.Role == "tool" {
			r.hearResult(message.Content.String())
			continue
		}
		for _, p := range message.Content {
			r.hear(message.Role, p.Text)
		}
	}
	return r, nil
}

func answerChat(s *stream, a answer) {
	const chunk = `{"id":"chat_%d","object":"chat.completion.chunk","model":%s,"choices":[{"index":0,%s}]%s}`
	delta, finish := object("role", "assistant", "content", a.text), "stop"
	if a.tool != "" {
		finish = "tool_calls"
		delta = fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":0,"id":"call_%d","type":"function","function":%s}]}`,
			a.serial, object("name", a.tool, "arguments", a.input))
	}
	s.data(chunk, a.serial, quote(a.model), `"delta":`+delta, "")
	if !a.linger() {
		return
	}
	s.data(chunk, a.serial, quote(a.model), `"delta":{},"finish_reason":`+quote(finish),
		`,"usage":{"prompt_tokens":100,"completion_tokens":10,"total_tokens":110}`)
	s.data("[DONE]")
}
