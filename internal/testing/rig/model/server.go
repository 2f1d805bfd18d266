// Package model is a scripted model server on loopback, so that real agents run
// in tests with no key and no network. It speaks the Anthropic Messages, OpenAI
// Responses, OpenAI Chat Completions and Gemini APIs.
//
// A script goes by what a request says, never by when it comes, because agents
// add requests of their own and repeat failed ones:
//
//	server := model.New(t)
//	barrier := model.NewBarrier()
//	server.On("fix the bug", model.Write("a.go", fixed), model.Say("Fixed.").After(barrier))
//
// A prompt that no rule matches gets [DefaultReply].
package model

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// DefaultReply answers a prompt that no rule matches, and a turn whose steps
// have run out.
const DefaultReply = "Noted."

// UsedPercent is how much of its usage window Codex is told that it has used.
const UsedPercent = 42.5

// Server is a running model server.
type Server struct {
	// URL has no path.
	URL string

	t       testing.TB
	closing chan struct{}

	mu       sync.Mutex
	rules    []*Rule
	requests []Request
	prompts  []string
	seen     map[[sha256.Size]byte]bool
	serial   int
}

// New starts a server that lasts as long as the test.
func New(t testing.TB) *Server {
	s := &Server{t: t, closing: make(chan struct{}), seen: map[[sha256.Size]byte]bool{}}
	web := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = web.URL
	t.Cleanup(func() {
		close(s.closing)
		web.Close()
	})
	return s
}

// Rule scripts the turns that it matches.
type Rule struct {
	server *Server
	match  func(Request) bool
	steps  []Step

	failures int
	failure  Step
}

// On scripts each turn whose prompt contains text. See [Server.When].
func (s *Server) On(text string, steps ...Step) *Rule {
	return s.When(func(r Request) bool { return strings.Contains(r.Prompt(), text) }, steps...)
}

// When scripts each turn that matches. The first step answers the prompt, and
// each later one the result of the tool before it. The newest rule wins.
func (s *Server) When(match func(Request) bool, steps ...Step) *Rule {
	rule := &Rule{server: s, match: match, steps: steps}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, rule)
	return rule
}

// FailFirst answers the next few requests that the rule matches with an error.
func (r *Rule) FailFirst(times, status int, message string) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.failures, r.failure = times, Fail(status, message)
}

// Prompts lists the prompts so far, as the model saw them. One that was
// submitted twice is there twice; one whose request was repeated is not.
func (s *Server) Prompts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.prompts)
}

// Requests lists the requests so far, but for agents' own, such as for a title.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// dialect is one API.
type dialect struct {
	path   string
	read   func(*http.Request, []byte) (Request, error)
	answer func(*stream, answer)
}

var dialects = []dialect{
	{"/messages", readAnthropic, answerAnthropic},
	{"/responses", readResponses, answerResponses},
	{"/chat/completions", readChat, answerChat},
	{":streamGenerateContent", readGemini, answerGemini},
	{":generateContent", readGemini, answerGeminiWhole},
}

func (s *Server) serve(w http.ResponseWriter, web *http.Request) {
	i := slices.IndexFunc(dialects, func(d dialect) bool { return strings.HasSuffix(web.URL.Path, d.path) })
	if i < 0 || web.Method != http.MethodPost {
		http.NotFound(w, web)
		return
	}
	body, err := io.ReadAll(web.Body)
	if err != nil {
		return // the agent was interrupted or killed
	}
	request, err := dialects[i].read(web, body)
	if err != nil {
		s.t.Errorf("model: %s: %v", web.URL.Path, err)
		writeError(w, Fail(http.StatusBadRequest, err.Error()))
		return
	}
	request.Body = body

	step, serial := s.choose(request)
	step = step.resolve(request)
	wait := func(g *Barrier) bool { return g.wait(web.Context().Done(), s.closing) }
	switch {
	case !wait(step.after):
	case step.status != 0:
		writeError(w, step)
	default:
		w.Header().Set("X-Codex-Primary-Used-Percent", fmt.Sprint(UsedPercent))
		w.Header().Set("X-Codex-Primary-Window-Minutes", "300")
		dialects[i].answer(&stream{w}, answer{
			Step: step, serial: serial, model: request.Model,
			linger: func() bool { return wait(step.until) },
		})
	}
}

// choose records a request and picks its answer, with a number for its ids.
func (s *Server) choose(r Request) (Step, int) {
	s.mu.Lock()
	s.serial++
	serial, rules := s.serial, slices.Clone(s.rules)
	if !r.aside {
		s.record(r)
	}
	s.mu.Unlock()

	if r.aside {
		return Say(`{"title":"Scripted"}`), serial
	}
	for _, rule := range slices.Backward(rules) {
		if rule.match(r) {
			return rule.step(r), serial
		}
	}
	return Say(DefaultReply), serial
}

func (r *Rule) step(request Request) Step {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	switch {
	case r.failures > 0:
		r.failures--
		return r.failure
	case len(request.Results) < len(r.steps):
		return r.steps[len(request.Results)]
	}
	return Say(DefaultReply)
}

// record notes each unanswered prompt that has not come with the same history before.
func (s *Server) record(r Request) {
	s.requests = append(s.requests, r)
	history := sha256.Sum256([]byte(r.Conversation))
	for i, prompt := range r.Prompts {
		history = sha256.Sum256(append(history[:], strings.TrimSpace(prompt)...)) // Claude Code ends an unanswered one with a line break
		if i >= r.answered && !s.seen[history] {
			s.seen[history] = true
			s.prompts = append(s.prompts, prompt)
		}
	}
}

// writeError answers in a shape that the clients of all four APIs can read.
func writeError(w http.ResponseWriter, failure Step) {
	kind := "api_error"
	switch failure.status {
	case http.StatusBadRequest:
		kind = "invalid_request_error"
	case http.StatusUnauthorized:
		kind = "authentication_error"
	case http.StatusTooManyRequests:
		kind = "rate_limit_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After-Ms", "10") // for agents whose own retries cannot be turned off
	w.WriteHeader(failure.status)
	fmt.Fprintf(w, `{"type":"error","error":%s}`, cmp.Or(failure.detail, object("type", kind, "message", failure.text)))
}
