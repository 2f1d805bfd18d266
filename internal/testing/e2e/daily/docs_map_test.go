package daily

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"muster/internal/testing/rig"
)

// matches returns the first group of each match of a pattern in a page.
func matches(t *testing.T, page, pattern string) (found []string) {
	t.Helper()
	text, err := os.ReadFile(page)
	rig.Expect(t, "reading "+page, err, nil)
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
		found = append(found, string(match[1]))
	}
	return found
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, page := range pages() {
		for _, link := range matches(t, page, `\]\(([^):]+)\)`) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			isAnchor := func(heading string) bool {
				return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
			}
			if headings := matches(t, target, `(?m)^#+ (.+)`); anchor != "" && !slices.ContainsFunc(headings, isAnchor) {
				t.Errorf("%s links to %s, which has no such heading", filepath.Base(page), link)
			}
		}
	}
}

func TestArchitectureListsEveryPackage(t *testing.T) {
	var packages []string
	err := fs.WalkDir(os.DirFS(moduleRoot), ".", func(path string, _ fs.DirEntry, err error) error {
		if dir := filepath.Dir(path); strings.HasSuffix(path, ".go") && dir != "." && !slices.Contains(packages, dir) {
			packages = append(packages, dir)
		}
		return err
	})
	rig.Expect(t, "reading the tree", err, nil)
	listed := matches(t, filepath.Join(moduleRoot, "docs", "architecture.md"), "(?m)^\\| `([a-z0-9/]*[a-z])` \\| [A-Z]")
	slices.Sort(packages)
	slices.Sort(listed)
	rig.Expect(t, "the packages in docs/architecture.md", listed, packages)
}

func TestArchitectureNamesCodeThatExists(t *testing.T) {
	page := filepath.Join(moduleRoot, "docs", "architecture.md")
	for _, file := range matches(t, page, "`([a-z_/]+/[a-z_]+\\.go)`") {
		if !rig.Exists(filepath.Join(moduleRoot, file)) {
			t.Errorf("there is no %s", file)
		}
	}
	steps := matches(t, page, "(`\\w+\\.\\w+`\\s+in\\s+`\\S+\\.go`)")
	if len(steps) == 0 {
		t.Error("the page names no method")
	}
	for _, step := range steps {
		parts := strings.Split(step, "`")
		receiver, method, _ := strings.Cut(parts[1], ".")
		if matches(t, filepath.Join(moduleRoot, parts[3]), `(?m)^(func) \(\w+ \*?`+receiver+`\) `+method+`\(`) == nil {
			t.Errorf("%s has no %s", parts[3], parts[1])
		}
	}
}
