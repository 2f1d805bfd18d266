package soak

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"muster/internal/testing/rig/script"
)

// resumption begins what muster tells an agent whose session died in a turn.
const resumption = "Continue where you left off."

// offence is a broken promise.
type offence string

const (
	lost       offence = "lost"
	doubled    offence = "submitted twice"
	reordered  offence = "out of order"
	garbled    offence = "never sent" // cut short, or joined to another
	mistimed   offence = "typed into a turn, a dialog or an agent that was not ready"
	unprompted offence = "told to continue with nothing cut off"
)

type finding struct {
	offence offence
	text    string
}

func (f finding) String() string { return fmt.Sprintf("%s: %.60q", f.offence, f.text) }

// judge compares the texts that a view acknowledged, in their order, with its
// stand-in's log. The person drops only what has arrived and resends only what
// has not, so each text must be there exactly once.
func judge(acknowledged []string, log []script.Entry) (findings []finding) {
	copies, latest := make([]int, len(acknowledged)), 0
	starts, prompts := 0, 0 // the prompts are those of the latest start
	for _, e := range log {
		var broken offence
		switch e.Kind {
		case script.Started:
			starts, prompts = starts+1, 0
		case script.Steered, script.Discarded:
			broken = mistimed
		case script.Prompt, script.Command:
			prompts++
			switch i := slices.Index(acknowledged, e.Text); {
			case strings.HasPrefix(e.Text, resumption):
				if starts < 2 || prompts > 1 {
					broken = unprompted
				}
			case i < 0:
				broken = garbled
			default:
				if copies[i]++; copies[i] > 1 {
					broken = doubled
				} else if i < latest {
					broken = reordered
				}
				latest = max(latest, i)
			}
		default:
		}
		if broken != "" {
			findings = append(findings, finding{broken, e.Text})
		}
	}
	for i, text := range acknowledged {
		if copies[i] == 0 {
			findings = append(findings, finding{lost, text})
		}
	}
	return findings
}

func TestTheJudgeFindsEachOffence(t *testing.T) {
	special := map[string]script.Entry{
		"start":     {Kind: script.Started},
		"continue":  {Kind: script.Prompt, Text: resumption},
		"steered":   {Kind: script.Steered, Text: "b"},
		"discarded": {Kind: script.Discarded, Text: "b"},
	}
	for doctored, want := range map[string][]finding{
		"start a b c":                         nil,
		"start a start continue b c":          nil,
		"start a c":                           {{lost, "b"}},
		"start":                               {{lost, "a"}, {lost, "b"}, {lost, "c"}},
		"start a b start b c":                 {{doubled, "b"}},
		"start a c b":                         {{reordered, "b"}},
		"start a bc":                          {{garbled, "bc"}, {lost, "b"}, {lost, "c"}},
		"start a steered c":                   {{mistimed, "b"}, {lost, "b"}},
		"start a discarded b c":               {{mistimed, "b"}},
		"start continue a b c":                {{unprompted, resumption}},
		"start a start continue continue b c": {{unprompted, resumption}},
	} {
		var log []script.Entry
		for word := range strings.FieldsSeq(doctored) {
			e, ok := special[word]
			if !ok {
				e = script.Entry{Kind: script.Prompt, Text: word}
			}
			log = append(log, e)
		}
		if got := judge([]string{"a", "b", "c"}, log); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", doctored, got, want)
		}
	}
}
