package vt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"muster/internal/testing/workload"
)

const (
	benchCols, benchRows = workload.Cols, workload.Rows
	benchHistory         = 10_000
	benchRead            = 4096 // what one read of a PTY returns
)

// eachWorkload runs a benchmark on terminals that have been through a workload.
func eachWorkload(b *testing.B, run func(b *testing.B, term *Terminal, data []byte)) {
	for _, load := range workload.All {
		b.Run(load.Name, func(b *testing.B) {
			data, term := load.Fill(benchHistory), New(benchCols, benchRows, Options{History: benchHistory})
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
