package tui

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"muster/board"
	"muster/internal/home"
	"muster/internal/textutil"
)

const (
	clipboardPatience = 5 * time.Second
	// abandonedAfter is how old a copy must be, if no draft has it, to be removed: another board may be sending it.
	abandonedAfter = 24 * time.Hour
	maxLabelBytes  = 60
)

func (t *realTerminal) PathOf(f draftFile) string {
	return filepath.Join(t.home.Drafts(), f.folder, f.name)
}

func (t *realTerminal) Discard(files []draftFile) {
	for _, f := range files {
		os.RemoveAll(filepath.Join(t.home.Drafts(), f.folder))
	}
}

// discardAbandoned removes the copies whose labels have been deleted.
func (t *realTerminal) discardAbandoned() {
	folders, _ := os.ReadDir(t.home.Drafts()) // there may never have been one
	if len(folders) == 0 {
		return
	}
	notes, err := os.ReadFile(t.notesPath())
	for _, folder := range folders {
		info, gone := folder.Info()
		if err == nil && gone == nil && time.Since(info.ModTime()) > abandonedAfter && !bytes.Contains(notes, []byte("#"+folder.Name())) {
			t.Discard([]draftFile{{folder: folder.Name()}})
		}
	}
}

func (t *realTerminal) CopyDropped(readings [][]string, dir string) (files []draftFile, err error) {
	at := slices.IndexFunc(readings, func(paths []string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { info, err := os.Stat(path); return err != nil || !info.Mode().IsRegular() })
	})
	if at < 0 {
		return nil, nil
	}
	paths := readings[at]
	if err := board.CheckMessage("", len(paths)); err != nil {
		return nil, err
	}
	contents, wanted := make([][]byte, len(paths)), false
	for i, path := range paths {
		data, err := home.ReadAttachment(path)
		inReach := dir != "" && strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
		if err != nil && !inReach {
			return nil, err
		}
		if err != nil {
			return nil, nil
		}
		contents[i], wanted = data, wanted || !inReach || textutil.ImageType(data) != ""
	}
	if !wanted {
		return nil, nil
	}
	for i, path := range paths {
		f, err := t.keepFile(filepath.Base(path), contents[i])
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

func (t *realTerminal) keepFile(name string, data []byte) (f draftFile, err error) {
	name = board.Plain(strings.NewReplacer("⟦", "[", "⟧", "]").Replace(name))
	f = draftFile{folder: strings.ToLower(rand.Text()[:6]), name: board.Tail(name, maxLabelBytes)}
	if strings.Trim(f.name, ".") == "" {
		f.name = "file"
	}
	if err = os.MkdirAll(filepath.Dir(t.PathOf(f)), home.DirMode); err == nil {
		err = home.Write(t.PathOf(f), data)
	}
	if err != nil {
		return f, fmt.Errorf("cannot keep a copy of %s: %w", name, err)
	}
	return f, nil
}

// clipboardCommand prints the clipboard's picture. A terminal pastes only text.
func clipboardCommand() []string {
	switch {
	case runtime.GOOS == "darwin":
		return []string{"osascript", "-e", "the clipboard as «class PNGf»"}
	case os.Getenv("WAYLAND_DISPLAY") != "":
		return []string{"wl-paste", "--type", "image/png"}
	}
	return []string{"xclip", "-selection", "clipboard", "-t", "image/png", "-o"}
}

func (t *realTerminal) CopyClipboard() ([]draftFile, error) {
	ctx, cancel := context.WithTimeout(context.Background(), clipboardPatience)
	defer cancel()
	argv := clipboardCommand()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("reading the clipboard needs %s; install it, or drop the file here", argv[0])
	} else if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { out.Close() })()
	data, err := io.ReadAll(io.LimitReader(out, 2*board.MaxAttachmentBytes+64)) // AppleScript gives it in hexadecimal
	cancel()
	_ = cmd.Wait() // what it printed says enough
	if digits, ok := bytes.CutPrefix(data, []byte("«data PNGf")); ok {
		data, _ = hex.DecodeString(string(digits)) // up to the closing mark
	}
	switch kind, isImage := strings.CutPrefix(textutil.ImageType(data), "image/"); {
	case err != nil:
		return nil, fmt.Errorf("%s did not give the clipboard in time", argv[0])
	case !isImage:
		return nil, errors.New("there is no picture on the clipboard")
	case len(data) > board.MaxAttachmentBytes:
		return nil, fmt.Errorf("the picture is larger than the limit of %d MiB", board.MaxAttachmentBytes>>20)
	default:
		f, err := t.keepFile("clipboard."+kind, data)
		if err != nil {
			return nil, err
		}
		return []draftFile{f}, nil
	}
}
