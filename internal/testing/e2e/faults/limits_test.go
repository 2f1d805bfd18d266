package faults

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"muster/board"
	"muster/host"
	"muster/internal/testing/rig"
	"muster/internal/wire"
)

const moduleRoot = "../../../.."

// constants returns the product's constants that are plain numbers, by names
// such as board.MaxCols.
func constants(t *testing.T) map[string]string {
	values := map[string]string{}
	err := filepath.WalkDir(moduleRoot, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "internal/testing/rig/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				expression := strings.TrimSuffix(strings.TrimSuffix(types.ExprString(spec.Values[0]), " * time.Minute"), " * time.Second") // the page gives the unit
				if got, _ := types.Eval(token.NewFileSet(), nil, token.NoPos, expression); got.Value != nil {
					values[file.Name.Name+"."+spec.Names[0].Name] = got.Value.String()
				}
			}
		}
		return nil
	})
	expect(t, "reading the source", err, nil)
	return values
}

func TestLimitsPageAgreesWithTheConstants(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(moduleRoot, "docs", "limits.md"))
	expect(t, "reading the page", err, nil)
	values, listed := constants(t), map[string]bool{}
	units := map[string]int{"KiB": 1 << 10, "MiB": 1 << 20}
	for _, row := range regexp.MustCompile("(?m)^\\|[^|]+\\| ([0-9,]+) ?(\\w*) \\|.*\\| `(.+)` \\|$").FindAllStringSubmatch(string(page), -1) {
		number, _ := strconv.Atoi(strings.ReplaceAll(row[1], ",", "")) // it is digits
		stated := strconv.Itoa(number * cmp.Or(units[row[2]], 1))
		for name := range strings.SplitSeq(row[3], "`, `") {
			listed[name] = true
			if values[name] != stated {
				t.Errorf("docs/limits.md has %s for %s, which is %s", stated, name, cmp.Or(values[name], "no constant"))
			}
		}
	}
	isLimit := regexp.MustCompile(`\.(Max|Kept)[A-Z]`)
	for name, value := range values {
		if isLimit.MatchString(name) && !listed[name] {
			t.Errorf("docs/limits.md has no row for %s, which is %s", name, value)
		}
	}
}

func TestWhatIsPastALimitIsRefusedAndLeavesNothing(t *testing.T) {
	r := parallelRig(t)
	r.InitRepository()
	view := r.Must("new", "--", "true")
	r.AwaitState(view, board.StateStopped)
	past := func(limit int) string { return strings.Repeat("x", limit+1) }
	add := func(n int, flag, value string) []string {
		args := []string{"work", "add", "Title"}
		for i := range n {
			args = append(args, flag, strings.ReplaceAll(value, "#", strconv.Itoa(i)))
		}
		return args
	}
	for _, c := range []struct {
		stdin string
		args  []string
		says  string
	}{
		{past(board.MaxMessageBytes), []string{"send", view, "-"}, "1 MiB"},
		{past(wire.MaxRequest), []string{"send", view, "-"}, "1 MiB"},
		{"", []string{"send", view, "text", "--id", past(board.MaxKeyBytes)}, "200 bytes"},
		{"", []string{"rename", view, past(board.MaxNameLength)}, "80 characters"},
		{"", []string{"new", "--size", "1001x24", "--", "true"}, "1000x500"},
		{"", []string{"work", "add", past(board.MaxTitleLength)}, "200"},
		{past(board.MaxContractBytes), add(1, "--goal", "-"), "256 KiB"},
		{"", add(board.MaxCriteria+1, "--criterion", "number #"), "64"},
		{"", add(board.MaxChecks+1, "--check", "echo #"), "32"},
		{"", add(board.MaxAttachments+1, "--attach", "README"), "10"},
		{"", add(1, "--attach", r.Write("large", past(board.MaxAttachmentBytes))), "10 MiB"},
	} {
		expectError(t, r.Pipe(c.stdin, c.args...), refused, string(board.TooLarge), c.says)
	}
	expect(t, "views", len(r.Views()), 1)
	expect(t, "messages", textsOf(r, view), nil)
	expect(t, "items", r.Must("work", "ls", "--all", "--json"), "[]")
	expect(t, "attachments", namesIn(r, r.Home.Attachments()), nil)
}

func TestFullQueueRefusesMoreUntilThereIsRoom(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--", "true")
	r.AwaitState(view, board.StateStopped)
	send := func() rig.Result { return r.Pipe(strings.Repeat("x", board.MaxMessageBytes), "send", view, "-") }
	for range board.MaxQueueBytes / board.MaxMessageBytes {
		expect(t, "send", send().Code, 0)
	}
	expectError(t, send(), refused, "queue is full")
	r.Must("queue", "drop", "m1")
	expect(t, "send with room", send().Code, 0)
}

func TestKeysThatAProgramDoesNotReadAreRefused(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--", "sh", "-c", "stty raw -echo; echo deaf; exec sleep 600")
	r.AwaitScreen(view, "deaf")
	const size = 100 << 10 // an argument can be little longer
	var result rig.Result
	for sent := 0; result.Code == 0 && sent < 2*host.MaxPendingInput; sent += size {
		result = r.Run("keys", view, strings.Repeat("x", size))
	}
	expectError(t, result, refused, string(board.Busy), "not reading its input")
	r.Must("stop", view)
}
