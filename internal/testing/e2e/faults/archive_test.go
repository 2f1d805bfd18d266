package faults

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/mattn/go-sqlite3"

	"muster/internal/home"
	"muster/internal/testing/rig"
)

// An archive has a rig's home, repository and transcripts, with these in place of
// the paths that differ from one rig to the next.
var placeholders = []string{"/ARCHIVED-ROOT", "/ARCHIVED-PROGRAMS"}

func ownPaths(r *rig.Rig) []string {
	return []string{r.Root, filepath.Dir(filepath.Dir(rig.Binary()))}
}

// archived visits the files that an archive has, and the directories too.
func archived(r *rig.Rig, more []string, visit func(path string, mode fs.FileMode)) {
	tops := []string{r.Home.Database(), r.Home.Environments(), r.Home.Sessions(), r.Home.Worktrees(), r.Home.Attachments(), r.Dir, r.UserHome}
	for _, name := range more {
		tops = append(tops, filepath.Join(r.Root, name))
	}
	for _, top := range tops {
		walk(r, top, func(path string, mode fs.FileMode) error { visit(path, mode); return nil })
	}
}

// pack writes a rig in which nothing runs to an archive, with more files of its
// Root. The rig is of no use afterwards.
func pack(r *rig.Rig, archive string, more ...string) {
	relocateDatabase(r, ownPaths(r), placeholders)
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	files := tar.NewWriter(zipped)
	archived(r, more, func(path string, mode fs.FileMode) {
		header, data := tar.Header{Name: path[len(r.Root)+1:], Mode: int64(mode.Perm()), Typeflag: tar.TypeDir}, []byte(nil)
		if !mode.IsDir() {
			data = relocated(r, path, contents(r, path), ownPaths(r), placeholders)
			header.Typeflag, header.Size = tar.TypeReg, int64(len(data))
		}
		r.Check(files.WriteHeader(&header))
		_, err := files.Write(data)
		r.Check(err)
	})
	r.Check(errors.Join(files.Close(), zipped.Close(), os.WriteFile(archive, packed.Bytes(), 0o644)))
}

func unpack(r *rig.Rig, archive string) {
	zipped, err := gzip.NewReader(bytes.NewReader(contents(r, archive)))
	r.Check(err)
	files := tar.NewReader(zipped)
	for header, err := files.Next(); !errors.Is(err, io.EOF); header, err = files.Next() {
		r.Check(err)
		path := filepath.Join(r.Root, header.Name)
		if header.Typeflag == tar.TypeDir {
			r.Check(os.MkdirAll(path, home.DirMode))
			continue
		}
		data, err := io.ReadAll(files)
		r.Check(err)
		r.Check(os.WriteFile(path, relocated(r, path, data, placeholders, ownPaths(r)), fs.FileMode(header.Mode)))
	}
	relocateDatabase(r, placeholders, ownPaths(r))
}

// relocated replaces paths in any file but the database.
func relocated(r *rig.Rig, path string, data []byte, from, to []string) []byte {
	if path == r.Home.Database() {
		return data
	}
	for i := range from {
		data = bytes.ReplaceAll(data, []byte(from[i]), []byte(to[i]))
	}
	if filepath.Base(path) != "journal" {
		return data
	}
	var journal []byte
	for line := range bytes.Lines(data) { // each begins with its record's checksum
		_, record, _ := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(" "))
		journal = fmt.Appendf(journal, "%08x %s\n", crc32.ChecksumIEEE(record), record)
	}
	return journal
}

// relocateDatabase replaces paths in every text column, and leaves the format as it is.
func relocateDatabase(r *rig.Rig, from, to []string) {
	db, err := sql.Open("sqlite3", r.Home.Database())
	r.Check(err)
	defer db.Close()
	var updates string
	r.Check(db.QueryRow(`
		SELECT group_concat(format('UPDATE "%w" SET "%w" = replace("%w", ?, ?)', t.name, c.name, c.name), ';')
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT'`).Scan(&updates))
	for i := range from {
		for update := range strings.SplitSeq(updates, ";") {
			_, err := db.Exec(update, from[i], to[i])
			r.Check(err)
		}
	}
	// A path of another length has moved the transcripts' lines, so they are searched from the start.
	_, err = db.Exec("UPDATE messages SET mark_offset = 0; VACUUM")
	r.Check(err)
}
