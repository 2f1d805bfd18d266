package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"muster/host"
)

// The size of every session.
const cols, rows = 120, 40

// workload is output made of lines, each nearly as wide as the screen.
type workload struct {
	name string
	line func(n int, random *rand.Rand) string
}

var (
	plain = workload{"plain", func(_ int, random *rand.Rand) string {
		return words(random, unstyled) + "\r\n"
	}}
	coloured = workload{"coloured", func(_ int, random *rand.Rand) string {
		return words(random, colour) + "\x1b[m\r\n"
	}}
	redraw = workload{"full-screen redraw", func(n int, random *rand.Rand) string {
		return fmt.Sprintf("\x1b[%d;1H%s│ %s\x1b[m\x1b[K", n%rows+1, colour(random), words(random, unstyled))
	}}
	cjk = workload{"CJK", func(_ int, random *rand.Rand) string {
		var line [55]rune
		for i := range line {
			line[i] = '一' + random.Int32N(3000)
		}
		return string(line[:]) + "\r\n"
	}}

	workloads = []workload{plain, coloured, redraw, cjk}
)

func workloadCalled(name string) workload {
	return workloads[slices.IndexFunc(workloads, func(w workload) bool { return w.name == name })]
}

// build returns enough to fill the screen and its history.
func (w workload) build() []byte { return w.lines(host.HistoryLines + rows) }

func (w workload) lines(count int) (text []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range count {
		text = append(text, w.line(n, random)...)
	}
	return text
}

var vocabulary = []string{"the", "terminal", "func", "error", "return", "nil", "coordinator", "ok", "0.42s", "a/b/c.go:17"}

func words(random *rand.Rand, style func(*rand.Rand) string) string {
	var line []byte
	for width := 0; width < 100; {
		word := vocabulary[random.IntN(len(vocabulary))] + " "
		line, width = append(line, style(random)+word...), width+len(word)
	}
	return string(line)
}

func unstyled(*rand.Rand) string { return "" }

func colour(random *rand.Rand) string {
	switch n := random.IntN(256); n % 3 {
	case 0:
		return fmt.Sprintf("\x1b[1;%dm", 30+n%8)
	case 1:
		return fmt.Sprintf("\x1b[0;38;5;%dm", n)
	default:
		return fmt.Sprintf("\x1b[38;2;%d;%d;%dm", n, 255-n, n/2)
	}
}
