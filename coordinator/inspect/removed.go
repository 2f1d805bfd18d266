package inspect

import (
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"unicode"
)

// maxComparisons bounds the search for renamed tests. Past it, any new test
// stands for one that has gone.
const maxComparisons = 1000000

const maxBodyBytes = 4 << 10 // of a test, by which it is known under another name

type test struct {
	file, name string
	words      []uint32 // of its body: hashed, sorted and distinct
	skips      int
}

// removedTests lists the files from which tests have gone, and those in which
// tests that used to run are skipped.
func (w *work) removedTests() (deleted, skipped set) {
	deleted, skipped = set{}, set{}
	var gone, fresh []test
	kept := func(before, after test) {
		if after.skips > before.skips {
			skipped.add(after.file)
		}
	}
	for _, edit := range w.edits {
		l := languageOf(edit.Path)
		if l == nil || edit.Old.ID == edit.New.ID {
			continue
		}
		before, after := uncommented(textOf(w.objects, edit.Old)), uncommented(textOf(w.objects, edit.New))
		had, has := l.tests(edit.Path, before), l.tests(edit.Path, after)
		if many := l.skipMany; many != nil {
			if len(had) == 0 {
				many = focused
			}
			if len(many().FindAllStringIndex(after, -1)) > len(many().FindAllStringIndex(before, -1)) {
				skipped.add(edit.Path)
			}
		}
		if len(had) == 0 && len(has) == 0 && edit.Old.Exists() != edit.New.Exists() && isOneTest(edit.Path) {
			whole := []test{{file: edit.Path, name: edit.Path, words: wordsOf(before + after)}}
			if edit.Old.Exists() {
				had = whole
			} else {
				has = whole
			}
		}
		had, has = pairByName(had, has, kept)
		gone, fresh = append(gone, had...), append(fresh, has...)
	}
	gone, fresh = pairByName(gone, fresh, kept)
	tooMany := len(gone)*len(fresh) > maxComparisons
	for _, before := range gone {
		best, most := -1, 0.0
		for i := 0; i < len(fresh) && most < 1; i++ {
			if share := before.shareIn(fresh[i]); tooMany {
				best, most = i, 1
			} else if share >= 0.6 && share > most {
				best, most = i, share
			}
		}
		if best < 0 {
			deleted.add(before.file)
			continue
		}
		kept(before, fresh[best])
		fresh[best] = fresh[len(fresh)-1]
		fresh = fresh[:len(fresh)-1]
	}
	return deleted, skipped
}

// isOneTest reports whether a file in which no test is recognised is a test
// itself, and no helper.
func isOneTest(name string) bool {
	return path.Ext(name) != ".go" && testName().MatchString(path.Base(name)) || path.Ext(name) == ".sh"
}

// pairByName calls paired for the tests that both lists have, and returns the others.
func pairByName(before, after []test, paired func(before, after test)) (gone, fresh []test) {
	named, taken := map[string][]int{}, make([]bool, len(after))
	for i, t := range after {
		named[t.name] = append(named[t.name], i)
	}
	for _, t := range before {
		if same := named[t.name]; len(same) > 0 {
			paired(t, after[same[0]])
			named[t.name], taken[same[0]] = same[1:], true
		} else {
			gone = append(gone, t)
		}
	}
	for i, t := range after {
		if !taken[i] {
			fresh = append(fresh, t)
		}
	}
	return gone, fresh
}

// shareIn returns how much of a test's words another has.
func (t test) shareIn(other test) float64 {
	if len(t.words) == 0 {
		return 1
	}
	var shared float64
	for _, word := range t.words {
		if _, found := slices.BinarySearch(other.words, word); found {
			shared++
		}
	}
	return shared / float64(len(t.words))
}

func wordsOf(text string) (words []uint32) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words = append(words, crc32.ChecksumIEEE([]byte(word)))
	}
	slices.Sort(words)
	return slices.Clone(slices.Compact(words))
}

// tests lists the tests in a file's text.
func (l *language) tests(file, text string) (tests []test) {
	if l.test == nil {
		return nil
	}
	skips, owners, previous := l.skip().FindAllStringIndex(text, -1), map[int]int{}, 0
	for _, at := range l.test().FindAllStringSubmatchIndex(text, -1) {
		t, named, end := test{file: file}, at[1], blockEnd(text, at[0], at[1])
		for group := range slices.Chunk(at[2:], 2) {
			if group[0] >= 0 {
				t.name += text[group[0]:group[1]]
			}
		}
		if t.name == "TestMain" {
			continue
		}
		for i, skip := range skips {
			from, to := at[0], end
			if strings.ContainsRune("@#[", rune(text[skip[0]])) {
				from, to = previous, named
			}
			if from <= skip[0] && skip[0] < to {
				owners[i] = len(tests) // a later test is within the earlier one
			}
		}
		t.words, previous = wordsOf(text[named:min(end, named+maxBodyBytes)]), named
		tests = append(tests, t)
	}
	for _, owner := range owners {
		tests[owner].skips++
	}
	return tests
}

// blockEnd returns where the lines end that are indented under text[from:to].
func blockEnd(text string, from, to int) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	depth, end := indent(text[strings.LastIndexByte(text[:from], '\n')+1:]), to
	for line := range strings.Lines(text[to:]) {
		if end > to && indent(line) <= depth && strings.TrimSpace(line) != "" && !strings.ContainsRune("{)", rune(line[indent(line)])) {
			break
		}
		end += len(line)
	}
	return end
}

// uncommented drops the lines that are comments.
func uncommented(text string) string {
	var code strings.Builder
	inBlock := false
	for line := range strings.Lines(text) {
		start := strings.TrimSpace(line)
		switch {
		case inBlock || strings.HasPrefix(start, "/*"):
			inBlock = !strings.Contains(start, "*/")
		case strings.HasPrefix(start, "//") && !strings.HasPrefix(start, "//go:"), strings.HasPrefix(start, "#") && !strings.HasPrefix(start, "#["):
		default:
			code.WriteString(line)
		}
	}
	return code.String()
}
