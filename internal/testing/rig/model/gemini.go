package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"
)

func readGemini(web *http.Request, body []byte) (Request, error) {
	var wire struct {
		SystemInstruction struct{ Parts content }
		Tools             []struct{ FunctionDeclarations []named }
		Contents          []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse *struct{ Response json.RawMessage }
			}
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	var r Request
	r.Model, _, _ = strings.Cut(path.Base(web.URL.Path), ":")
	for _, group := range wire.Tools {
		r.offer(group.FunctionDeclarations...)
	}
	r.aside = len(r.Tools) == 0
	r.hear("system", wire.SystemInstruction.Parts.String())
	for _, message := range wire.Contents {
		for _, p := range message.Parts {
			if p.FunctionResponse != nil {
				r.hearResult(string(p.FunctionResponse.Response))
			} else {
				r.hear(message.Role, p.Text)
			}
		}
	}
	return r, nil
}

const (
	geminiChunk = `{"candidates":[{"content":{"role":"model","parts":[%s]}}]}`
	geminiLast  = `{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],` +
		`"usageMetadata":{"promptTokenCount":100,"candidatesTokenCount":10,"totalTokenCount":110}}`
)

func geminiPart(a answer) string {
	if a.tool == "" {
		return object("text", a.text)
	}
	return fmt.Sprintf(`{"functionCall":{"name":%s,"args":%s}}`, quote(a.tool), a.input)
}

func answerGemini(s *stream, a answer) {
	s.data(geminiChunk, geminiPart(a))
	if a.linger() {
		s.data(geminiLast, object("text", ""))
	}
}

func answerGeminiWhole(s *stream, a answer) {
	if a.linger() {
		s.w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(s.w, geminiLast, geminiPart(a))
	}
}
