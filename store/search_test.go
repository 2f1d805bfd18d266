package store

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"muster/board"
	"muster/internal/home"
	"muster/internal/search"
)

// speaking returns a store with two views and two items, and a way to keep passages of the first view.
func speaking(t *testing.T, path string) (*Store, func(...string)) {
	s, all := opened(t, path), everything()
	must(t, s.Commit(all, nil))
	return s, func(texts ...string) {
		var said []board.Passage
		for _, text := range texts {
			said = append(said, board.Passage{View: all.Views[0].ID, Kind: board.PassageReply, At: time.Now(), Text: text})
		}
		must(t, s.Commit(board.Changes{Passages: said}, nil))
	}
}

func found(t *testing.T, s *Store, typed string, limit int) (texts []string) {
	t.Helper()
	query, _ := search.Parse(typed)
	must(t, s.Search(t.Context(), query, limit, func(m Match) { texts = append(texts, m.Text) }))
	return texts
}

func TestWhatASearchFinds(t *testing.T) {
	const (
		flaky    = `The Flaky test, NOT the "rate limit" in C++ (50%)`
		limit    = "limit the rate of testing; don’t use foo_bar -> 🎉"
		japanese = "ログイン認証に失敗しました。APIキーを確認"
		others   = "数据库连接失败 인증에 실패했다 ทดสอบระบบ ПРИВЕТ Straße Café ΟΔΟΣ"
	)
	s, say := speaking(t, newPath(t))
	say(flaky, limit, japanese, others)
	for typed, want := range map[string][]string{
		"flaky": {flaky}, "FLAK": {flaky}, "fl": nil, "laky": nil, "test": {limit, flaky}, `"test"`: {flaky}, "flaky nothing": nil,
		"rate limit": {limit, flaky}, `"rate limit"`: {flaky}, `"limit rate"`: nil,
		"NOT": {flaky}, "flaky OR foo": nil, "flaky NEAR test": nil, "text:flaky": nil, "-flaky": nil, "^the": nil,
		"c++": {flaky}, "(50%)": {flaky}, `"`: {flaky}, `"rate`: {flaky}, "*": nil, "->": {limit}, "🎉": {limit}, "don't": {limit},
		"foo_bar": {limit}, "bar": {limit}, "": nil, " \x00\t": nil, "'); DROP TABLE passages; --": nil,
		"認証": {japanese}, "証": {japanese}, "証認": nil, "ﾛｸﾞｲﾝ": {japanese}, "ロクイン": nil, "api": {japanese}, "ａｐｉキー": {japanese},
		"失敗しました": {japanese}, "连接": {others}, "失": {others, japanese}, "인증": {others}, "이": nil, "ระบบ": {others},
		"привет": {others}, "STRASSE": {others}, "cafe": {others}, "cafe\u0301": {others}, "οδος": {others},
		strings.Repeat("flaky ", 5000): {flaky}, strings.Repeat("x", 5000): nil,
	} {
		if got := found(t, s, typed, 10); !slices.Equal(got, want) {
			t.Errorf("%.40q finds %q, want %q", typed, got, want)
		}
	}
}

func TestAnyTextFindsItself(t *testing.T) {
	s, say := speaking(t, newPath(t))
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(`"*^-:() aORNE/日が゙́`)))).Draw(r, "text")
		say(text)
		query, _ := search.Parse(text)
		if got := found(t, s, text, 1); len(query) > 0 && (!slices.Equal(got, []string{text}) || len(query.Find(text, 1)) == 0) {
			r.Fatalf("it finds %q, at %v", got, query.Find(text, 1))
		}
	})
}

func TestARevisedTextIsFoundOnlyAsItNowStands(t *testing.T) {
	s, _ := speaking(t, newPath(t))
	keep := func(message board.MessageID, text string, revises bool) {
		p := board.Passage{View: everything().Views[0].ID, Kind: board.PassagePrompt, Message: message, At: time.Now(), Text: text, Revises: revises}
		must(t, s.Commit(board.Changes{Passages: []board.Passage{p}}, nil))
	}
	keep(1, "use tabs here", false)
	keep(2, "use tabs there", false)
	same(t, found(t, s, "tabs", 1), []string{"use tabs there"})
	keep(2, "use spaces", true)
	same(t, found(t, s, "tabs", 1), []string{"use tabs here"})
	same(t, found(t, s, "use", 9), []string{"use spaces", "use tabs here"})
}

func TestAnIndexThatIsWrongIsMadeAgain(t *testing.T) {
	path := newPath(t)
	s, say := speaking(t, path)
	filler := slices.Repeat([]string{"x"}, max(shelfSize, indexBatch))
	say(slices.Concat([]string{"old secret"}, filler, []string{"new secret"})...)
	same(t, found(t, s, "secret", 9), []string{"new secret", "old secret"})

	// A crash after a pruning leaves the index, and the ids are given out again.
	rows := everything()
	must(t, s.Commit(board.Changes{Pruned: board.Rows{Views: []board.ViewID{rows.Views[0].ID}}}, nil))
	must(t, s.Commit(rows, nil))
	say(append(filler, "one", "two", "three")...)
	same(t, found(t, s, "secret", 9), []string(nil))
	same(t, found(t, s, "two", 9), []string{"two"})

	must(t, s.Close())
	must(t, os.WriteFile(path+home.IndexSuffix, []byte(strings.Repeat("damaged", 999)), 0o600))
	same(t, found(t, opened(t, path), "three", 9), []string{"three"})
}

func TestAnOlderHomesWordsAreFound(t *testing.T) {
	s := opened(t, filled(t))
	_, err := s.writer.Exec(`DROP TABLE passages; UPDATE messages SET purpose = '' WHERE id = (SELECT min(id) FROM messages);
		ALTER TABLE views DROP COLUMN exchange; ALTER TABLE views DROP COLUMN exchange_cut; ALTER TABLE views DROP COLUMN parent`)
	must(t, err)
	names, err := fs.Glob(migrations, "migrations/*_passages.sql")
	must(t, err)
	must(t, s.migrate(migrations, names[0], 1))

	all := everything()
	it := all.Items[1]
	for text, want := range map[string]int{
		all.Messages[0].Text: 1, all.Messages[1].Text: 0, all.Views[1].Reply: 1, it.Title: 1, it.Goal: 1, it.Criteria[1]: 1,
		it.Runs[1].Report.Summary: 1, it.Findings[1].Note: 1, it.Conversation[1].Text: 1,
	} {
		number, _, _ := strings.Cut(text, "'")
		if got := found(t, s, `"`+number+`"`, 9); len(got) != want {
			t.Errorf("%q is found in %q, want %d hits", text, got, want)
		}
	}
}
