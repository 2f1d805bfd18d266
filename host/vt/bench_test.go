package vt

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const (
	benchCols, benchRows = 120, 40
	benchHistory         = 10_000
	benchRead            = 4096 // what one read of a PTY returns
)

var benchWords = []string{"the", "terminal", "func", "error", "return", "nil", "coordinator", "ok", "0.42s", "a/b/c.go:17"}

// workload is output made of lines that its function appends.
type workload struct {
	name string
	line func(dst []byte, n int, random *rand.Rand) []byte
}

var workloads = []workload{
	{"plain", func(dst []byte, _ int, random *rand.Rand) []byte {
		return append(appendWords(dst, random, func() string { return "" }), "\r\n"...)
	}},
	{"coloured", func(dst []byte, _ int, random *rand.Rand) []byte {
		return append(appendWords(dst, random, func() string { return randomSGR(random) }), "\x1b[m\r\n"...)
	}},
	{"redraw", func(dst []byte, n int, random *rand.Rand) []byte {
		dst = fmt.Appendf(dst, "\x1b[%d;1H%s│ ", n%benchRows+1, randomSGR(random))
		return append(appendWords(dst, random, func() string { return "" }), "\x1b[m\x1b[K"...)
	}},
	{"CJK", func(dst []byte, _ int, random *rand.Rand) []byte {
		for range 55 {
			dst = append(dst, string('一'+random.Int32N(3000))...)
		}
		return append(dst, "\r\n"...)
	}},
}

func appendWords(dst []byte, random *rand.Rand, style func() string) []byte {
	for width := 0; width < 100; {
		word := benchWords[random.IntN(len(benchWords))]
		dst = append(dst, style()+word+" "...)
		width += len(word) + 1
	}
	return dst
}

func randomSGR(random *rand.Rand) string {
	switch n := random.IntN(256); n % 3 {
	case 0:
		return fmt.Sprintf("\x1b[1;%dm", 30+n%8)
	case 1:
		return fmt.Sprintf("\x1b[0;38;5;%dm", n)
	default:
		return fmt.Sprintf("\x1b[38;2;%d;%d;%dm", n, 255-n, n/2)
	}
}

func (w workload) build() []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var data []byte
	for n := range benchHistory + benchRows {
		data = w.line(data, n, random)
	}
	return data
}

// eachWorkload runs a benchmark on terminals that have been through a workload.
func eachWorkload(b *testing.B, run func(b *testing.B, term *Terminal, data []byte)) {
	for _, load := range workloads {
		b.Run(load.name, func(b *testing.B) {
			data, term := load.build(), New(benchCols, benchRows, Options{History: benchHistory})
			feed(term, data)
			b.ReportAllocs()
			run(b, term, data)
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	eachWorkload(b, func(b *testing.B, term *Terminal, data []byte) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			for chunk := range slices.Chunk(data, benchRead) {
				_, _ = term.Write(chunk)
			}
		}
	})
}

func BenchmarkForward(b *testing.B) {
	eachWorkload(b, func(b *testing.B, term *Terminal, data []byte) {
		b.SetBytes(int64(len(data)))
		var out []byte
		for b.Loop() {
			for chunk := range slices.Chunk(data, benchRead) {
				out = term.Forward(out[:0], chunk)
			}
		}
	})
}

func BenchmarkSnapshot(b *testing.B) {
	eachWorkload(b, func(b *testing.B, term *Terminal, _ []byte) {
		for b.Loop() {
			term.Snapshot()
		}
	})
}

func BenchmarkResize(b *testing.B) {
	eachWorkload(b, func(b *testing.B, term *Terminal, _ []byte) {
		for i := 0; b.Loop(); i++ {
			term.Resize(80+i%2*40, benchRows)
		}
	})
}

// BenchmarkHostile times the sequences that do the most work for their length.
func BenchmarkHostile(b *testing.B) {
	for name, input := range map[string]string{
		"repeat":           "x\x1b[65535b",
		"inserted repeat":  "\x1b[4hx\x1b[65535b",
		"coloured scroll":  "\x1b[44m\x1b[65535S",
		"column shift":     "\x1b#8\x1b[ A",
		"alternate screen": "\x1b[44m\x1b[?1049h\x1b[?1049l",
		"many modes":       "\x1b[44m\x1b[?" + strings.Repeat("1049;", maxParams-1) + "1049h",
		"endless OSC":      "\x1b]52;c;" + strings.Repeat("A", 2*MaxString),
	} {
		for _, size := range [][2]int{{benchCols, benchRows}, {MaxCols, MaxRows}} {
			b.Run(fmt.Sprintf("%s/%dx%d", name, size[0], size[1]), func(b *testing.B) {
				term := New(size[0], size[1], Options{History: benchHistory})
				for b.Loop() {
					feed(term, input)
				}
			})
		}
	}
}
