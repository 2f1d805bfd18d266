package home

import (
	"log/slog"
	"os"
	"runtime/debug"
)

// MaxLogBytes is the size at which a log is set aside. One older part is kept.
const MaxLogBytes = 1 << 20

// LogTo sends this process's log, and the report of its crash, to a file.
func LogTo(path string) {
	log := &logFile{path: path}
	log.open()
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))
}

// logFile is best effort: a process works on without its log. The handler
// serialises the writes.
type logFile struct {
	path string
	file *os.File
	size int64
}

func (l *logFile) open() {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, FileMode)
	if err != nil {
		return
	}
	l.file, l.size = file, 0
	if info, err := file.Stat(); err == nil {
		l.size = info.Size()
	}
	_ = debug.SetCrashOutput(file, debug.CrashOptions{})
}

func (l *logFile) Write(p []byte) (int, error) {
	if l.size >= MaxLogBytes && os.Rename(l.path, l.path+".old") == nil {
		l.file.Close()
		l.open()
	}
	n, err := l.file.Write(p)
	l.size += int64(n)
	return n, err
}
