// Package workload makes the output with which the emulator and the hosts are
// measured. It is the same on every run.
package workload

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Cols and Rows are the size of the screen that a workload is meant for.
const Cols, Rows = 120, 40

// Workload is output made of lines, each nearly as wide as the screen.
type Workload struct {
	Name string
	line func(n int, random *rand.Rand) string
}

// The kinds of output, and all of them.
var (
	Plain = Workload{"plain", func(_ int, random *rand.Rand) string {
		return words(random, unstyled) + "\r\n"
	}}
	Coloured = Workload{"coloured", func(_ int, random *rand.Rand) string {
		return words(random, colour) + "\x1b[m\r\n"
	}}
	Redraw = Workload{"full-screen redraw", func(n int, random *rand.Rand) string {
		return fmt.Sprintf("\x1b[%d;1H%s│ %s\x1b[m\x1b[K", n%Rows+1, colour(random), words(random, unstyled))
	}}
	CJK = Workload{"CJK", func(_ int, random *rand.Rand) string {
		var line [55]rune
		for i := range line {
			line[i] = '一' + random.Int32N(3000)
		}
		return string(line[:]) + "\r\n"
	}}

	All = []Workload{Plain, Coloured, Redraw, CJK}
)

// Named returns the workload that has a name. There must be one.
func Named(name string) Workload {
	return All[slices.IndexFunc(All, func(w Workload) bool { return w.Name == name })]
}

// Fill returns enough to fill the screen and that many lines of history.
func (w Workload) Fill(history int) []byte { return w.Lines(history + Rows) }

// Lines returns the workload's first lines.
func (w Workload) Lines(count int) (text []byte) {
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
