package inspect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"muster/coordinator/git"
	"muster/internal/textutil"
)

const maxLinks = 16 // on the way to one file

// tree is a commit's files. Only the directories that are asked about are read.
type tree struct {
	objects *git.Objects
	top     git.Object
	dirs    map[git.Object]map[string]git.Object
}

func (t tree) list(dir git.Object) map[string]git.Object {
	if dir.IsDir() && t.dirs[dir] == nil {
		t.dirs[dir] = t.objects.List(dir)
	}
	return t.dirs[dir]
}

// at returns what is at exactly that path.
func (t tree) at(name string) git.Object {
	if name == "." {
		return t.top
	}
	return t.list(t.at(path.Dir(name)))[path.Base(name)]
}

// follow returns what a path leads to, and the trail: each link on the way, and
// last the place where it ends. A submodule is such an end.
func (t tree) follow(name string) (end git.Object, trail []string) {
	here, end := ".", t.top
	for rest := strings.Split(name, "/"); len(rest) > 0 && end.IsDir() && len(trail) < maxLinks; {
		here, rest = path.Join(here, rest[0]), rest[1:]
		if end = t.at(here); end.IsLink() {
			trail = append(trail, here)
			if target := t.objects.Read(end, maxTextBytes); !path.IsAbs(target) {
				here, rest = path.Dir(here), append(strings.Split(target, "/"), rest...)
				end = t.at(here)
			}
		} else if end.IsFile() && len(rest) > 0 {
			end = git.Object{}
		}
	}
	return end, append(trail, here)
}

func (t tree) has(name string) bool {
	end, _ := t.follow(name)
	return end.Exists()
}

// text is "" for what is no file.
func (t tree) text(name string) string {
	end, _ := t.follow(name)
	return textOf(t.objects, end)
}

func textOf(objects *git.Objects, file git.Object) string {
	if !file.IsFile() {
		return ""
	}
	return textutil.WithLF(strings.TrimPrefix(objects.Read(file, maxTextBytes), textutil.BOM))
}

// glob lists the files that match a pattern whose wildcards are in its last part.
func (t tree) glob(pattern string) (names []string) {
	dir, _ := t.follow(path.Dir(pattern))
	for name := range maps.Keys(t.list(dir)) {
		if matches(path.Base(pattern), name) {
			names = append(names, path.Join(path.Dir(pattern), name))
		}
	}
	slices.Sort(names)
	return names
}

func matches(glob, name string) bool {
	ok, _ := path.Match(glob, name) // a malformed pattern matches nothing
	return ok
}

// upwards lists a path and the directories above it, the top last.
func upwards(name string) []string {
	names := []string{name}
	for name != path.Dir(name) {
		name = path.Dir(name)
		names = append(names, name)
	}
	return names
}

// stem is a file's name without its directory and extension.
func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
