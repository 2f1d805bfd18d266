package model

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Request is what an agent asked of the model, whatever the API.
type Request struct {
	Model string
	// Effort is the reasoning effort, where the API names one.
	Effort string
	// Conversation is the agent's id for it, where the agent sends one.
	Conversation string
	// Context is the system prompt, and all that the agent added to the prompts.
	Context string
	// Prompts is every prompt of the conversation, oldest first.
	Prompts []string
	// Results is the output of each tool called since the last prompt.
	Results []string
	// Tools names the tools on offer.
	Tools []string
	Body  []byte

	answered int  // how many of Prompts the model has replied to
	aside    bool // the agent's own business, such as a title
	chat     bool // Chat Completions, whose one client spells its tools' fields differently
}

// Prompt is the prompt that began this turn.
func (r Request) Prompt() string {
	if len(r.Prompts) == 0 {
		return ""
	}
	return r.Prompts[len(r.Prompts)-1]
}

// Recalls reports whether any prompt of the conversation contains text.
func (r Request) Recalls(text string) bool {
	return slices.ContainsFunc(r.Prompts, func(p string) bool { return strings.Contains(p, text) })
}

var workingDirectory = regexp.MustCompile(`(?i)(?:working directory: |<cwd>\s*|workspace directories:\**\s+- )(/[^\n<]*)`)

// Dir is the directory that the agent says it works in.
func (r Request) Dir() string {
	all := workingDirectory.FindAllStringSubmatch(r.Context, -1)
	if all == nil {
		return ""
	}
	return strings.TrimSpace(all[len(all)-1][1])
}

// additions begin the texts that agents send in the person's name.
var additions = []string{
	"<system-reminder>", "<local-command-", "<command-name>", "[Request interrupted by user", "Continue from where you left off.",
	"<environment_context>", "<turn_aborted>", "# AGENTS.md instructions",
	"[Image: source: ", "<image name=", "</image>",
	"<session_context>", "\n--- Content from referenced files", "\nContent from @", "\n--- End of content",
}

// hear takes in one text of the conversation.
func (r *Request) hear(role, text string) {
	switch {
	case role == "assistant" || role == "model":
		r.answered = len(r.Prompts)
	case role != "user" || slices.ContainsFunc(additions, func(a string) bool { return strings.HasPrefix(text, a) }):
		r.Context += text + "\n"
	case text != "":
		r.Prompts, r.Results = append(r.Prompts, text), nil
	}
}

func (r *Request) hearResult(output string) {
	r.answered = len(r.Prompts)
	r.Results = append(r.Results, output)
}

// content is a string or a list of parts, as three of the APIs allow.
type content []part

type part struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]part)(c))
}

func (c content) String() string {
	var all strings.Builder
	for _, p := range c {
		all.WriteString(p.Text)
	}
	return all.String()
}

type named struct {
	Name string `json:"name"`
}

func (r *Request) offer(tools ...named) {
	for _, tool := range tools {
		r.Tools = append(r.Tools, tool.Name)
	}
}
