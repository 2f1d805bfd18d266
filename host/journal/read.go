package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"

	"muster/board"
	"muster/internal/home"
	"muster/internal/proc"
)

// Read returns the records in a file. It stops at a line that is torn or
// damaged: what follows was never durable. No file is no records.
func Read(path string) ([]board.Record, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return decode(file)
}

// decode is [Read] for any stream.
func decode(stream io.Reader) ([]board.Record, error) {
	var records []board.Record
	for reader := bufio.NewReader(stream); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if err != nil {
			return nil, err
		}
		var r board.Record
		sum, body, _ := bytes.Cut(line[:len(line)-1], []byte(" "))
		if string(sum) != checksum(body) || json.Unmarshal(body, &r) != nil {
			return records, nil
		}
		records = append(records, r)
	}
}

// Started returns the record that names a session's processes, if it has one.
func Started(session home.Session) (board.Record, bool) {
	records, err := Read(session.Journal())
	if err != nil || len(records) == 0 || records[0].Kind != board.RecordStarted {
		return board.Record{}, false
	}
	return records[0], true
}

// AskHostToRebind signals a session's host to bind its socket again, and
// reports whether there was a host to ask.
func AskHostToRebind(session home.Session) bool {
	started, ok := Started(session)
	return ok && proc.Signal(started.Host, proc.Rebind)
}
