package vt

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"muster/internal/testing/workload"
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

// retained returns the heap that the terminal from build keeps alive.
func retained(build func() *Terminal) int {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := heap()
	term := build()
	defer runtime.KeepAlive(term)
	return heap() - before
}

func TestMemoryIsBounded(t *testing.T) {
	same := func(text string) func(int) string { return func(int) string { return text } }
	padding := strings.Repeat("x", 2000)
	for name, test := range map[string]struct {
		start string
		piece func(i int) string
		count int
		limit int
	}{
		"idle":           {"$ ", nil, 0, 64 * kib},
		"full history":   {"", same(padding[:119] + "\r\n"), 30_000, 2 * mib},
		"endless line":   {"", same(padding), 30_000, maxHistoryBytes + 2*mib},
		"long lines":     {"", same(padding + padding + padding + "\r\n"), 10_000, maxHistoryBytes + 2*mib},
		"endless OSC":    {"\x1b]52;c;", same(padding), 10_000, 2 * mib},
		"endless DCS":    {"\x1bP", same(padding), 10_000, 2 * mib},
		"endless CSI":    {"\x1b[", same("1;1;1;1;"), 100_000, 64 * kib},
		"endless mark":   {"a", same("\u0301"), 100_000, 64 * kib},
		"endless titles": {"", same("\x1b]2;" + padding + "\a\x1b[22t"), 1000, 64 * kib},
		"huge counts":    {"", same("x\x1b[99999999999999999999b\x1b[65535@\x1b[65535L\x1b[65535S"), 200, maxHistoryBytes},
		"new clusters": {"", func(i int) string {
			return fmt.Sprintf("\r%c%c", '一'+rune(i%20_000), 0x300+rune(i/20_000))
		}, 100_000, 256 * kib},
		"new links": {"", func(i int) string {
			return fmt.Sprintf("\x1b]8;;%d%s\ax", i, padding)
		}, 25_000, maxHistoryBytes + maxLinks*maxLinkBytes + 2*mib},
	} {
		got := retained(func() *Terminal {
			term := New(120, 40, Options{History: 10_000})
			feed(term, test.start)
			for i := range test.count {
				feed(term, test.piece(i))
			}
			return term
		})
		t.Logf("%s: %d KiB", name, got/kib)
		if got > test.limit {
			t.Errorf("%s: %d KiB are kept, want at most %d", name, got/kib, test.limit/kib)
		}
	}
}

func TestSizesAreClamped(t *testing.T) {
	term := New(math.MaxInt, -1, Options{History: math.MaxInt})
	if cols, rows := term.Size(); cols != MaxCols || rows != 1 {
		t.Errorf("new at %dx%d", cols, rows)
	}
	term.Resize(0, math.MaxInt)
	if cols, rows := term.Size(); cols != 1 || rows != MaxRows {
		t.Errorf("resized to %dx%d", cols, rows)
	}
	if term.Cell(1, 0) != (Cell{}) || term.Cell(0, -1) != (Cell{}) || term.Line(MaxRows) != "" {
		t.Error("there is something outside the screen")
	}
}

func TestShortenedRepeatLeavesTheSameScreen(t *testing.T) {
	for _, char := range []string{"x", "日"} {
		repeated := terminalAfter(7, 3, "ab"+char+"\x1b[1000b")
		printed := terminalAfter(7, 3, "ab"+strings.Repeat(char, 1001)+"\x1b[m")
		requireLines(t, char, describe(repeated), describe(printed))
	}
}

func TestAHugeRepeatPrintsLittleMoreThanTwoScreens(t *testing.T) {
	const cols, rows = 7, 3
	term := New(cols, rows, Options{History: math.MaxInt})
	feed(term, "x\x1b[99999999999b")
	if scrolled := len(term.History(false)); scrolled > 2*rows {
		t.Errorf("%d rows have scrolled off", scrolled)
	}
}

func TestSteadyOutputMakesNoGarbage(t *testing.T) {
	for _, load := range workload.All {
		data, term := load.Fill(benchHistory), New(benchCols, benchRows, Options{History: 1000})
		out := term.Forward(nil, data)
		// A row may still grow, or the history take one more chunk.
		if allocs := testing.AllocsPerRun(2, func() { out = term.Forward(out[:0], data) }); allocs > 10 {
			t.Errorf("%s: %v allocations for %d bytes", load.Name, allocs, len(data))
		}
	}
}
