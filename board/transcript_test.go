package board_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"muster/board"
)

// TestTranscripts plays the scenarios in testdata, whose README has the format.
func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts (%v)", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			for _, s := range readTranscript(t, path) {
				t.Run(s.title, s.play)
			}
		})
	}
}

type scenario struct {
	title string
	steps []step
}

// step is something that happens, and what must then be true.
type step struct {
	action line
	checks []line
}

func readTranscript(t *testing.T, path string) []scenario {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var scenarios []scenario
	for i, text := range strings.Split(string(data), "\n") {
		trimmed := strings.TrimSpace(text)
		if trimmed == "" || trimmed[0] == '#' {
			continue
		}
		if title, ok := strings.CutPrefix(text, "== "); ok {
			scenarios = append(scenarios, scenario{title: title})
			continue
		}
		l := parseLine(fmt.Sprintf("%s:%d", path, i+1), trimmed)
		s := &scenarios[len(scenarios)-1]
		if text[0] == ' ' {
			last := &s.steps[len(s.steps)-1]
			last.checks = append(last.checks, l)
		} else {
			s.steps = append(s.steps, step{action: l})
		}
	}
	return scenarios
}

func (s scenario) play(t *testing.T) {
	w := newWorld()
	new(shadow).beside(w, func(err error) { t.Fatal(err) })
	for _, step := range s.steps {
		w.last = board.Outcome{}
		w.step(step.action)
		implied := []string{"refused", "effects"}
		if len(w.state.Items()) > 0 {
			implied = implied[:1] // the world carries out the effects of Runs
		}
		for _, verb := range implied {
			if !slices.ContainsFunc(step.checks, func(l line) bool { return l.verb == verb }) {
				step.checks = append(step.checks, parseLine(step.action.place, verb+" none"))
			}
		}
		for _, l := range step.checks {
			if err := w.check(w.resolve(l)); err != nil {
				t.Errorf("%s: after %s: %v", l.place, step.action.source, err)
			}
		}
		if t.Failed() {
			return
		}
	}
}

// line is a verb and its arguments. A line that makes no sense panics, with its place.
type line struct {
	place, source string
	verb          string

	item     board.ItemID
	view     board.ViewID
	instance board.Instance
	message  board.MessageID
	text     string // in quotes
	words    []string
	options  map[string]string
}

var (
	token     = regexp.MustCompile(`"(\\.|[^"])*"|\S+`)
	viewID    = regexp.MustCompile(`^v(\d+)(?:\.(\d+))?$`)
	itemID    = regexp.MustCompile(`^w(\d+)$`)
	messageID = regexp.MustCompile(`^m(\d+)$`)
)

func parseLine(place, source string) line {
	tokens := token.FindAllString(source, -1)
	l := line{place: place, source: source, verb: tokens[0], item: 1, view: 1, options: map[string]string{}}
	for _, word := range tokens[1:] {
		if word[0] == '"' {
			text, err := strconv.Unquote(word)
			l.must(err)
			l.text = text
		} else if match := viewID.FindStringSubmatch(word); match != nil {
			l.view, l.instance = board.ViewID(l.number(match[1])), board.Instance(l.number(match[2]))
		} else if match := messageID.FindStringSubmatch(word); match != nil {
			l.message = board.MessageID(l.number(match[1]))
		} else if match := itemID.FindStringSubmatch(word); match != nil {
			l.item = board.ItemID(l.number(match[1]))
		} else if key, value, ok := strings.Cut(word, "="); ok {
			l.options[key] = value
		} else {
			l.words = append(l.words, word)
		}
	}
	if size := l.option("size"); size > 0 {
		l.text = strings.Repeat("x", size)
	}
	return l
}

func (l line) must(err error) {
	if err != nil {
		panic(fmt.Sprintf("%s: %s: %v", l.place, l.source, err))
	}
}

// rest is the line after its first n words.
func (l line) rest(n int) string { return strings.Join(token.FindAllString(l.source, -1)[n:], " ") }

func (l line) has(word string) bool { return slices.Contains(l.words, word) }

func (l line) word(i int) string {
	if i < len(l.words) {
		return l.words[i]
	}
	return ""
}

func (l line) option(key string) int { return l.number(l.options[key]) }

func (l line) number(text string) int {
	if text == "" {
		return 0
	}
	n, err := strconv.Atoi(text)
	l.must(err)
	return n
}

func (l line) duration(text string) time.Duration {
	if text == "" {
		return 0
	}
	d, err := time.ParseDuration(text)
	l.must(err)
	return d
}

// lookUp returns a table's entry for a word of the line.
func lookUp[T any](l line, table map[string]T, word string) T {
	entry, ok := table[word]
	if !ok {
		l.must(fmt.Errorf("%q means nothing here", word))
	}
	return entry
}
