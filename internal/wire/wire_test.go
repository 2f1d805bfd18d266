package wire

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
)

// hearing returns a Conn that reads input, a byte at a time, and writes to nowhere.
func hearing(input string, limit int) *Conn {
	return New(struct {
		io.Reader
		io.Writer
	}{iotest.OneByteReader(strings.NewReader(input)), io.Discard}, limit)
}

func frame(kind Type, payload string) string {
	var stream bytes.Buffer
	_ = New(&stream, 0).Write(kind, []byte(payload)) // a buffer takes anything
	return stream.String()
}

func TestTheFormatIsFrozen(t *testing.T) {
	if got := frame(7, "abc"); got != "\x07\x00\x00\x00\x03abc" {
		t.Errorf("got %q", got)
	}
}

func TestFramesArriveWhole(t *testing.T) {
	for _, size := range []int{0, 1, 64 << 10, 64<<10 + 1, 200_000} {
		want := strings.Repeat("0123456789", size/10+1)[:size]
		c := hearing(frame(3, want), size)
		if kind, got, err := c.Read(); kind != 3 || string(got) != want || err != nil {
			t.Errorf("%d bytes: got type %d, %d bytes, %v", size, kind, len(got), err)
		}
		if _, _, err := c.Read(); !errors.Is(err, io.EOF) {
			t.Errorf("after %d bytes: %v", size, err)
		}
	}
}

func TestACutFrameIsNotACleanEnd(t *testing.T) {
	whole := frame(3, strings.Repeat("x", 100_000))
	for _, cut := range []int{1, headerSize, headerSize + 1, headerSize + 64<<10, len(whole) - 1} {
		if _, _, err := hearing(whole[:cut], MaxRequest).Read(); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("cut at %d: %v", cut, err)
		}
	}
}

func TestAFramePastTheLimitIsRefused(t *testing.T) {
	for _, input := range []string{frame(3, "12345"), "\x03\xff\xff\xff\xff"} {
		if _, _, err := hearing(input, 4).Read(); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%q: %v", input, err)
		}
	}
}

func TestAHeaderAloneCostsLittleMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, err := hearing("\x03\x1f\x00\x00\x00", MaxResponse).Read()
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, io.ErrUnexpectedEOF) || spent > 1<<20 {
		t.Errorf("spent %d bytes, and got %v", spent, err)
	}
}

func TestUnknownFramesAndFieldsAreSkipped(t *testing.T) {
	var got struct{ Known string }
	err := hearing(frame(99, "\xff")+frame(2, `{"newer":[1],"known":"yes"}`), MaxRequest).Receive(2, &got)
	if got.Known != "yes" || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestGreet(t *testing.T) {
	mine := Hello{Protocol: "ours", Version: 1}
	if theirs, err := hearing(frame(TypeHello, `{"protocol":"ours","version":2}`), 0).Greet(mine); theirs.Version != 2 || err != nil {
		t.Errorf("a newer peer: got %+v, %v", theirs, err)
	}
	for _, input := range []string{
		"", "Last login: Monday\r\n", frame(TypeHello, `{"protocol":"other"}`), frame(TypeHello, "{"), frame(1, `{"protocol":"ours"}`),
	} {
		if _, err := hearing(input, MaxResponse).Greet(mine); err == nil {
			t.Errorf("%q was taken for a hello", input)
		}
	}
}

func TestConcurrentWritesDoNotMix(t *testing.T) {
	const writers, each = 8, 200
	c := New(new(bytes.Buffer), MaxRequest)
	var group sync.WaitGroup
	for kind := range Type(writers) {
		group.Go(func() {
			for range each {
				_ = c.Write(kind, bytes.Repeat([]byte{byte(kind)}, 100)) // a buffer takes anything
			}
		})
	}
	group.Wait()
	for range writers * each {
		if kind, payload, err := c.Read(); err != nil || bytes.Count(payload, []byte{byte(kind)}) != 100 {
			t.Fatalf("got type %d, %v, %v", kind, payload, err)
		}
	}
}

// FuzzRead checks that the frames read from any stream are exactly its beginning.
func FuzzRead(f *testing.F) {
	const limit = 64
	f.Add(frame(TypeHello, `{"protocol":"ours","built":"2026-01-05T09:00:00Z"}`) + frame(1, "") + frame(2, "abc")[:7])
	f.Add("\x01\xff\xff\xff\xff")
	f.Fuzz(func(t *testing.T, input string) {
		if theirs, err := hearing(input, limit).Greet(Hello{Protocol: "ours"}); err == nil && theirs.Protocol != "ours" {
			t.Fatalf("greeted %+v", theirs)
		}
		for c, rest := hearing(input, limit), input; ; {
			kind, payload, err := c.Read()
			if errors.Is(err, io.EOF) != (rest == "") {
				t.Fatalf("got %v with %q left", err, rest)
			}
			if err != nil {
				return
			}
			var ok bool
			if rest, ok = strings.CutPrefix(rest, frame(kind, string(payload))); !ok || len(payload) > limit {
				t.Fatalf("got type %d and %q from %q", kind, payload, rest)
			}
		}
	})
}

type farStream struct{ io.ReadWriter }

func (farStream) MaxFrame() int { return MaxFarResponse }

func TestAFarFrameBecomesOnlySoMuchMemory(t *testing.T) {
	type row struct{ Room [1 << 20]byte }
	type embedded struct {
		Rows []row `json:"rows"`
	}
	type answer struct {
		embedded
		Links []*row   `json:"links"`
		Names []string `json:"names"`
		Parts []struct{ Only *row }
		ByID  map[string]row
	}
	many := func(value string) string { return strings.Repeat(value+",", MaxFarDecoded>>20) + value }
	for payload, want := range map[string]error{
		`{"rows":[{},{}],"names":[` + many(`"\"rows\":[{},"`) + `]}`: nil,
		`{"rows":[` + many("{}") + `]}`:                              ErrTooLarge,
		`{"rows" : [` + many("null") + `]}`:                          ErrTooLarge,
		`{"links":[` + many("0") + `]}`:                              ErrTooLarge,
		`{"links":[` + many(`{"names":[]}`) + `]}`:                   ErrTooLarge,
		`{"ROWS":[` + many(`""`) + `]}`:                              ErrTooLarge,
		`{"r\u006fws":[` + many("[]") + `]}`:                         ErrMalformed,
		`{"rowſ":[` + many("0") + `]}`:                               ErrMalformed,
		`{"Parts":[` + many(`{"Only":0}`) + `]}`:                     ErrTooLarge,
		`{"ByID":{` + many(`"a":0`) + `}}`:                           ErrTooLarge,
		strings.Repeat("{", maxDepth+1):                              ErrTooLarge,
		`]],:"\`:                                                     ErrMalformed,
	} {
		conn := New(farStream{bytes.NewBufferString(frame(1, payload))}, MaxResponse)
		if err := conn.Receive(1, new(answer)); !errors.Is(err, want) || err == nil && conn.Received() < 2<<20 {
			t.Errorf("%.30s: got %v, after %d bytes", payload, err, conn.Received())
		}
	}
}
