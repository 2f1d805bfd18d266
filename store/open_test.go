package store

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
)

// later returns today's migrations and one more, and today's version.
func later(t *testing.T, script string) (fs.FS, int) {
	steps, err := fs.Glob(migrations, "migrations/*.sql")
	must(t, err)
	all := fstest.MapFS{"migrations/9999_later.sql": {Data: []byte(script)}}
	for _, step := range steps {
		data, err := migrations.ReadFile(step)
		must(t, err)
		all[step] = &fstest.MapFile{Data: data}
	}
	return all, len(steps)
}

// filled returns the path of a closed database that holds [everything].
func filled(t *testing.T) string {
	path := newPath(t)
	s := opened(t, path)
	must(t, s.Commit(everything(), nil))
	must(t, s.Close())
	return path
}

func TestAMigrationKeepsABackup(t *testing.T) {
	path := filled(t)
	steps, version := later(t, "ALTER TABLE views ADD COLUMN colour TEXT;")
	s, err := open(path, steps)
	must(t, err)
	defer s.Close()
	same(t, loaded(t, s), everything())
	same(t, count(t, s, "count(colour) + (SELECT user_version FROM pragma_user_version) FROM views"), version+1)
	same(t, loaded(t, opened(t, fmt.Sprintf("%s.v%d.backup", path, version))), everything())
}

func TestAFailedMigrationChangesNothing(t *testing.T) {
	path := filled(t)
	steps, _ := later(t, "DELETE FROM messages; NONSENSE;")
	for range 2 { // the second finds the first one's backup
		if _, err := open(path, steps); err == nil || !strings.Contains(err.Error(), "9999_later.sql") {
			t.Fatalf("got %v, want an error that names the migration", err)
		}
	}
	same(t, loaded(t, opened(t, path)), everything())
}

func TestADatabaseThatCannotBeUsedIsLeftUntouched(t *testing.T) {
	const pageSize, versionAt = 4096, 63
	for name, c := range map[string]struct {
		spoil func([]byte) []byte
		says  string
	}{
		"newer":          {func(data []byte) []byte { data[versionAt] = 200; return data }, "newer muster"},
		"not a database": {func([]byte) []byte { return []byte("my notes, which matter a great deal") }, "damaged"},
		"cut short":      {func(data []byte) []byte { return data[:len(data)/2] }, "damaged"},
		"a page lost":    {func(data []byte) []byte { clear(data[pageSize : 2*pageSize]); return data }, "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filled(t)
			must(t, Check(path))
			data, err := os.ReadFile(path)
			must(t, err)
			data = c.spoil(data)
			must(t, os.WriteFile(path, data, 0o600))

			_, err = Open(path)
			for _, err := range []error{err, Check(path)} {
				if err == nil || !strings.Contains(err.Error(), c.says) || !strings.Contains(err.Error(), path) {
					t.Errorf("got %v, want an error with the path and %q", err, c.says)
				}
			}
			if after, err := os.ReadFile(path); err != nil || !bytes.Equal(after, data) {
				t.Errorf("the file was changed (%v)", err)
			}
		})
	}
}

func TestFilesAreOwnerOnly(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	path := filled(t)
	steps, _ := later(t, "CREATE TABLE more (n INTEGER);")
	s, err := open(path, steps)
	must(t, err)
	defer s.Close()
	files, err := os.ReadDir(filepath.Dir(path))
	if err != nil || len(files) != 4 {
		t.Fatalf("got %v (%v), want the database, its log, its index and a backup", files, err)
	}
	for _, file := range files {
		if info, err := file.Info(); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s is not owner-only (%v)", file, err)
		}
	}
}
