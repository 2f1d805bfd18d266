package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"muster/board"
)

var began = time.Date(2026, 3, 1, 22, 0, 0, 0, time.UTC)

// response is a line of Claude's, some seconds after the view was made.
func response(id string, second int, output int64) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"id":%q,"usage":{"input_tokens":7,"cache_creation_input_tokens":3,"cache_read_input_tokens":100,"output_tokens":%d}}}`+"\n",
		began.Add(time.Duration(second)*time.Second).Format(time.RFC3339), id, output)
}

// metered is a view whose transcripts a test writes.
type metered struct {
	*testing.T
	board.View
	dir string
}

func newMetered(t *testing.T) *metered {
	m := &metered{T: t, dir: t.TempDir(), View: board.View{Created: began}}
	m.Conversation.Transcript = filepath.Join(m.dir, "a.jsonl")
	return m
}

func (m *metered) write(name string, lines ...string) {
	m.Helper()
	path := filepath.Join(m.dir, name)
	old, _ := os.ReadFile(path) // it may be new
	if err := writeFile(path, append(old, strings.Join(lines, "")...)); err != nil {
		m.Fatal(err)
	}
}

func (m *metered) count(agent string) board.Reading {
	r := New(agent).(Counter).Count(m.MeterToRead(), m.Conversation)
	m.Meter = r.Meter
	return r
}

func (m *metered) wantAdded(why string, responses, output int64) {
	m.Helper()
	if got, want := m.count("claude").Added, (board.Usage{Input: 10 * responses, Cached: 100 * responses, Output: output}); got != want {
		m.Errorf("%s: added %+v, want %+v", why, got, want)
	}
}

func TestEachResponseIsCountedOnce(t *testing.T) {
	m := newMetered(t)
	m.wantAdded("no transcript yet", 0, 0)
	m.write("a.jsonl", response("adopted", -60, 999), "not JSON\n", response("one", 1, 2))
	m.wantAdded("only what came after the view was made", 1, 2)
	m.wantAdded("nothing new", 0, 0)

	two := response("two", 2, 20)
	m.write("a.jsonl", response("one", 1, 5), two[:50])
	m.wantAdded("a response that has grown, and half a line", 0, 3)
	m.write("a.jsonl", two[50:])
	m.wantAdded("the rest of that line", 1, 20)

	m.write("a.jsonl", response("late", 3, 1))
	m.write("b.jsonl", response("one", 1, 5), two, response("late", 3, 1), response("three", 4, 300))
	m.Conversation.Transcript = filepath.Join(m.dir, "b.jsonl")
	m.wantAdded("the end of one conversation, and another that begins with its copy", 2, 301)

	if err := os.Remove(m.Conversation.Transcript); err != nil {
		t.Fatal(err)
	}
	m.write("b.jsonl", two, response("three", 4, 300), response("four", 5, 4))
	m.wantAdded("a transcript that was written anew", 1, 4)
}

func TestSubagentsAreCountedHoweverManyThereAre(t *testing.T) {
	m := newMetered(t)
	m.write("a.jsonl", response("main", 1000, 1))
	m.wantAdded("the conversation", 1, 1)
	for n := range 2 * board.KeptMeterMarks {
		m.write(fmt.Sprintf("a/subagents/agent-%d.jsonl", n), response(fmt.Sprint(n), n+1, 1))
		m.wantAdded(fmt.Sprint("subagent ", n), 1, 1)
	}
	m.wantAdded("nothing new", 0, 0)
	if len(m.Meter.Marks) > board.KeptMeterMarks {
		t.Errorf("the meter has %d marks", len(m.Meter.Marks))
	}
}

func TestMoneyAndWindowsAreTheAgentsOwnFigures(t *testing.T) {
	m := newMetered(t)
	m.write("a.jsonl", `{"type":"message","id":"x","message":{"role":"assistant","usage":{"input":1,"output":2,"cacheRead":3,"cost":{"total":0.25}}}}`+"\n")
	if got := m.count("pi").Added; got != (board.Usage{Input: 1, Cached: 3, Output: 2, Cost: 0.25}) {
		t.Errorf("pi has used %+v", got)
	}
	m.write("a.jsonl", `{"type":"event_msg","payload":{"type":"token_count","rate_limits":{"primary":{"used_percent":42.5,"window_minutes":300,"resets_at":4000000000},"secondary":null}}}`+"\n",
		`{"type":"event_msg","payload":{"type":"token_count","rate_limits":null}}`+"\n")
	if got := m.count("codex").Windows; len(got) != 1 || got[0] != (board.UsageWindow{UsedPercent: 42.5, Minutes: 300, Resets: time.Unix(4e9, 0)}) {
		t.Errorf("codex's windows are %+v", got)
	}
}
