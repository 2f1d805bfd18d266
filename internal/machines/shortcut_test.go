package machines

import (
	"bytes"
	"testing"
)

// countingLink notes what a shortcut asks of its link.
type countingLink struct{ heard, drained int }

func (l *countingLink) Heard() { l.heard++ }
func (l *countingLink) Drain() { l.drained++ }

func TestAShortcutKeepsBulkFromStarvingTheLinksPings(t *testing.T) {
	var link countingLink
	s := &shortcut{quick: new(bytes.Buffer), link: &link}
	pass := func(size, times int) {
		for range times {
			_, _ = s.Write(make([]byte, size))
			_, _ = s.Read(make([]byte, size))
		}
	}
	if pass(30, maxUndrained); link != (countingLink{}) {
		t.Errorf("keys and echoes cost %+v", link)
	}
	if pass(maxUndrained/4, 12); link != (countingLink{heard: 12, drained: 3}) {
		t.Errorf("a paste and its echo gave %+v", link)
	}
}
