package inspect

import (
	"crypto/sha256"
	"path"
	"slices"
	"strings"

	"muster/coordinator/git"
)

// sensitiveFiles lists what the work adds that should not reach the base.
func (w *work) sensitiveFiles(onTheWay []git.Edit, copyPatterns []string) (keys, copied, large set) {
	edits := slices.Clone(w.edits)
	for _, edit := range onTheWay {
		edit.Old = w.old.at(edit.Path)
		edits = append(edits, edit)
	}
	moved := set{}
	for _, edit := range edits {
		if edit.Old.Exists() && !edit.New.Exists() {
			moved.add(edit.Old.ID)
		}
	}
	keys, copied, large = set{}, set{}, set{}
	var known set
	for _, edit := range edits {
		if !edit.New.Exists() || edit.New.ID == edit.Old.ID || moved[edit.New.ID] {
			continue
		}
		if !edit.Old.Exists() && isCopied(edit.Path, copyPatterns) {
			copied.add(edit.Path)
		}
		if !edit.New.IsFile() {
			continue
		}
		if w.isLarge(edit.New) && !w.isLarge(edit.Old) {
			large.add(edit.Path)
			continue
		}
		for _, key := range w.keysIn(edit.New) {
			if known == nil {
				known = w.keysBefore(edits)
			}
			if !known[key] {
				keys.add(edit.Path)
			}
		}
	}
	return keys, copied, large
}

func (w *work) isLarge(o git.Object) bool { return o.IsFile() && w.objects.Size(o) > maxFileBytes }

func isCopied(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(upwards(name), func(part string) bool {
			return (part != "." || path.Clean(pattern) == ".") && matches(path.Clean(pattern), part)
		})
	})
}

// keysBefore returns the keys that the base has in the edited files.
func (w *work) keysBefore(edits []git.Edit) set {
	known, read := set{}, set{}
	for _, edit := range edits {
		if edit.Old.IsFile() && read.add(edit.Old.ID) {
			for _, key := range w.keysIn(edit.Old) {
				known.add(key)
			}
		}
	}
	return known
}

const (
	// keyGap is what parts the lines of a key, also in a string or a comment.
	keyGap  = `\\+[rn]|[\s"'` + "`" + `,#>*\\]|[ "']\+\s|// `
	keyBody = `([A-Za-z0-9+/]{40}(?:` + keyGap + `|[A-Za-z0-9+/=])*)`
	// keyVariety is how many different characters tell a key from a placeholder.
	keyVariety = 16
)

// keyFormats each begin with a literal, which makes the search fast.
var keyFormats = []pattern{
	lazily(`BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}(?:` + keyGap + `|[A-Za-z-]+: [^\n\\]*)*` + keyBody),
	lazily(`Private-Lines: \d+(?:` + keyGap + `)+` + keyBody), // PuTTY
}

var keyFiller = lazily(keyGap + `|\+`)

// keysIn returns a digest of each private key in a file, however it is laid out.
func (w *work) keysIn(file git.Object) (digests []string) {
	text := w.objects.Read(file, maxFileBytes)
	if !strings.Contains(text, "PRIVATE KEY") && !strings.Contains(text, "Private-Lines") {
		return nil
	}
	for _, format := range keyFormats {
		for _, match := range format().FindAllStringSubmatch(text, -1) {
			body := []byte(keyFiller().ReplaceAllString(match[1], ""))
			digest := sha256.Sum256(body)
			if slices.Sort(body); len(slices.Compact(body)) >= keyVariety {
				digests = append(digests, string(digest[:]))
			}
		}
	}
	return digests
}
