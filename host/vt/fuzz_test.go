package vt

import (
	"strings"
	"testing"
)

// fuzzScenarios runs the checks of the property tests on arbitrary bytes.
func fuzzScenarios(f *testing.F, checks ...func(failer, scenario)) {
	const maxStream, maxCols, maxRows = 1 << 10, 12, 6
	f.Add(strings.Join(textPieces, ""), uint16(9), uint8(5), uint8(2), uint8(3), uint8(3))
	for seed := range 40 {
		s := scenariosOf(pieces).Example(seed)
		f.Add(s.stream, uint16(s.cut), uint8(s.cols), uint8(s.rows), uint8(s.newCols), uint8(s.newRows))
	}
	f.Fuzz(func(t *testing.T, stream string, cut uint16, cols, rows, newCols, newRows uint8) {
		stream = stream[:min(len(stream), maxStream)]
		for _, check := range checks {
			check(t, scenario{
				stream: stream, cut: int(cut) % (len(stream) + 1),
				cols: 1 + int(cols%maxCols), rows: 1 + int(rows%maxRows),
				newCols: 1 + int(newCols%maxCols), newRows: 1 + int(newRows%maxRows),
			})
		}
	})
}

func FuzzWrite(f *testing.F)    { fuzzScenarios(f, checkSplits) }
func FuzzSnapshot(f *testing.F) { fuzzScenarios(f, checkSnapshot, checkRepaint, checkLeave) }
func FuzzResize(f *testing.F)   { fuzzScenarios(f, checkResize) }
