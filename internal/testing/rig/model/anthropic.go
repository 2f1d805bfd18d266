package model

import (
	"encoding/json"
	"net/http"
)

func readAnthropic(web *http.Request, body []byte) (Request, error) {
	var wire struct {
		Model    string
		System   content
		Tools    []named
		Output   struct{ Effort string } `json:"output_config"`
		Messages []struct {
			Role    string
			Content content
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	r := Request{
		Model: wire.Model, Effort: wire.Output.Effort,
		Conversation: web.Header.Get("X-Claude-Code-Session-Id"), aside: len(wire.Tools) == 0,
	}
	r.offer(wire.Tools...)
	r.hear("system", wire.System.String())
	for _, message := range wire.Messages {
		for _, p := range message.Content {
			if p.Type == "tool_result" {
				r.hearResult(p.Content.String())
			} else {
				r.hear(message.Role, p.Text)
			}
		}
	}
	return r, nil
}

func answerAnthropic(s *stream, a answer) {
	s.event("message_start", `"message":{"id":"msg_%d","type":"message","role":"assistant","model":%s,"content":[],`+
		`"usage":{"input_tokens":100,"output_tokens":0}}`, a.serial, quote(a.model))
	stop := "end_turn"
	if a.tool == "" {
		s.event("content_block_start", `"index":0,"content_block":{"type":"text","text":""}`)
		s.event("content_block_delta", `"index":0,"delta":{"type":"text_delta","text":%s}`, quote(a.text))
	} else {
		stop = "tool_use"
		s.event("content_block_start", `"index":0,"content_block":{"type":"tool_use","id":"toolu_%d","name":%s,"input":{}}`, a.serial, quote(a.tool))
		s.event("content_block_delta", `"index":0,"delta":{"type":"input_json_delta","partial_json":%s}`, quote(a.input))
	}
	if !a.linger() {
		return
	}
	s.event("content_block_stop", `"index":0`)
	for i, call := range a.also {
		s.event("content_block_start", `"index":%d,"content_block":{"type":"tool_use","id":"toolu_%d_%[1]d","name":%[3]s,"input":{}}`, i+1, a.serial, quote(call.tool))
		s.event("content_block_delta", `"index":%d,"delta":{"type":"input_json_delta","partial_json":%s}`, i+1, quote(call.input))
		s.event("content_block_stop", `"index":%d`, i+1)
	}
	s.event("message_delta", `"delta":{"stop_reason":%s},"usage":{"output_tokens":10}`, quote(stop))
	s.event("message_stop", "")
}
