package store

import (
	"path/filepath"
	"testing"
)

func TestCommitsAreFlushedThroughTheDrivesCache(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "muster.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var on bool
	if err := s.writer.QueryRow("PRAGMA fullfsync").Scan(&on); err != nil || !on {
		t.Errorf("fullfsync is %v: %v", on, err)
	}
}
