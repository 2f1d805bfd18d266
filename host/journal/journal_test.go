package journal

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/home"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func reply(text string) board.Record { return board.Record{Kind: board.RecordReply, Text: text} }

// journalOf returns a journal of a started record and a reply for each text.
func journalOf(t testing.TB, texts ...string) *Journal {
	j, err := Create(home.Session{Dir: t.TempDir()}.Journal())
	must(t, err)
	t.Cleanup(func() { j.file.Close() })
	must(t, j.Commit(board.Record{Kind: board.RecordStarted, Host: board.Process{PID: 7, Start: "long ago"}}))
	for _, text := range texts {
		must(t, j.Append(reply(text)))
	}
	return j
}

func onDisk(t *testing.T, j *Journal) []board.Record {
	records, err := Read(j.path)
	must(t, err)
	return records
}

func contents(t testing.TB, j *Journal) []byte {
	data, err := os.ReadFile(j.path)
	must(t, err)
	return data
}

func expect(t *testing.T, records []board.Record, want ...int64) {
	t.Helper()
	var got []int64
	for _, r := range records {
		got = append(got, r.Seq)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got records %v, want %v", got, want)
	}
}

func TestRecordsAreReadFromACursorOrFromDisk(t *testing.T) {
	const text = "two\nlines \x00 日本"
	j := journalOf(t, text, "b", "c")
	expect(t, j.After(0, 10), 1, 2, 3, 4)
	expect(t, j.After(1, 2), 2, 3)
	expect(t, j.After(4, 10))
	expect(t, j.After(99, 10))
	must(t, j.Release(3))
	expect(t, j.After(3, 10), 4)
	expect(t, onDisk(t, j), 1, 2, 3, 4)
	if got := onDisk(t, j)[1].Text; got != text {
		t.Errorf("the text came back as %q", got)
	}
}

func TestASessionHasOneJournal(t *testing.T) {
	j := journalOf(t)
	if _, err := Create(j.path); !errors.Is(err, fs.ErrExist) {
		t.Errorf("creating it again: %v", err)
	}
	expect(t, onDisk(t, j), 1)
}

func TestNoFileIsNoRecords(t *testing.T) {
	session := home.Session{Dir: t.TempDir()}
	records, err := Read(session.Journal())
	if _, started := Started(session); records != nil || err != nil || started || AskHostToRebind(session) {
		t.Errorf("got %v, %v", records, err)
	}
}

func TestReadingStopsAtATornOrDamagedLine(t *testing.T) {
	data := contents(t, journalOf(t, "a", "b"))
	all := []int64{1, 2, 3}
	for at := range data {
		whole := all[:bytes.Count(data[:at], []byte("\n"))]
		damaged := bytes.Clone(data)
		damaged[at] ^= 1
		zeroed := append(bytes.Clone(data[:at]), make([]byte, len(data)-at)...)
		for _, file := range [][]byte{data[:at], damaged, zeroed} {
			records, err := decode(bytes.NewReader(file))
			must(t, err)
			expect(t, records, whole...)
		}
	}
}

// failDisk makes writes fail until the function that it returns is called.
func failDisk(t *testing.T, j *Journal) (mend func()) {
	readOnly, err := os.Open(j.path)
	must(t, err)
	writable := j.file
	j.file = readOnly
	return func() {
		j.file = writable
		must(t, readOnly.Close())
	}
}

func TestAFailedCommitNeverHappened(t *testing.T) {
	j := journalOf(t)
	mend := failDisk(t, j)
	if j.Commit(reply("lost")) == nil {
		t.Fatal("the commit succeeded")
	}
	expect(t, j.After(0, 10), 1)
	mend()
	must(t, j.Commit(reply("kept")))
	expect(t, onDisk(t, j), 1, 2)
	if got := onDisk(t, j)[1].Text; got != "kept" {
		t.Errorf("record 2 is %q", got)
	}
}

func TestAFailedAppendIsServedAndWrittenLater(t *testing.T) {
	j := journalOf(t)
	mend := failDisk(t, j)
	if j.Append(reply("late")) == nil || j.Commit(reply("lost")) == nil {
		t.Fatal("a write succeeded")
	}
	expect(t, j.After(0, 10), 1, 2)
	mend()
	must(t, j.Append(reply("next")))
	expect(t, onDisk(t, j), 1, 2, 3)
}

func TestALargeJournalShedsWhatHasBeenStored(t *testing.T) {
	j := journalOf(t, strings.Repeat("x", compactAt), "not yet stored")
	must(t, j.Release(2))
	expect(t, onDisk(t, j), 1, 2, 3)
	must(t, j.Release(3))
	must(t, j.Append(reply("next")))
	expect(t, onDisk(t, j), 1, 4)
	if started, ok := Started(home.Session{Dir: filepath.Dir(j.path)}); !ok || started.Host.PID != 7 {
		t.Errorf("the first record is now %+v", started)
	}
}

// FuzzDecode checks that no tail, even one with a right checksum, costs the records before it.
func FuzzDecode(f *testing.F) {
	good := contents(f, journalOf(f, "a"))
	f.Add(good)
	f.Add([]byte(`{"seq":3,"kind":"accepted","ticket":{"message":"m1"},"at":"2026-01-05T09:00:00Z"}`))
	f.Add([]byte("\n \n"))
	f.Fuzz(func(t *testing.T, tail []byte) {
		for _, tail := range [][]byte{tail, fmt.Appendf(nil, "%08x %s\n", crc32.ChecksumIEEE(tail), tail)} {
			records, err := decode(bytes.NewReader(slices.Concat(good, tail)))
			must(t, err)
			if len(records) < 2 || len(records) > 2+bytes.Count(tail, []byte("\n")) {
				t.Fatalf("got %d records", len(records))
			}
			expect(t, records[:2], 1, 2)
		}
	})
}
