package build

import (
	"runtime/debug"
	"testing"
	"time"
)

func TestWhichIsOlder(t *testing.T) {
	early, late := time.Unix(1000, 0), time.Unix(2000, 0)
	for name, c := range map[string]struct{ older, newer Stamp }{
		"a later fix to an old release": {Stamp{"1.2.1", late}, Stamp{"1.3.0", early}},
		"numbers, not letters":          {Stamp{"v1.9.0", late}, Stamp{"1.10.0", early}},
		"work after a release":          {Stamp{"1.3.0", early}, Stamp{"v1.3.1-0.20260101000000-abcdef012345", late}},
		"a clone without tags":          {Stamp{"1.3.0", early}, Stamp{"v0.0.0-20260101000000-abcdef012345", late}},
		"edits to a release":            {Stamp{"v1.3.0", early}, Stamp{"v1.3.0+dirty", late}},
		"no version":                    {Stamp{"dev", early}, Stamp{"1.0.0", late}},
	} {
		if !c.older.Before(c.newer) || c.newer.Before(c.older) {
			t.Errorf("%s: %v is not older than %v", name, c.older, c.newer)
		}
	}
	if (Stamp{"1.3.0", early}).Before(Stamp{"v1.3.0", late}) {
		t.Error("a release is older than another build of itself")
	}
}

func TestOnlyAnUnchangedCommitGivesItsTime(t *testing.T) {
	for modified, want := range map[string]time.Time{"false": time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), "true": {}} {
		settings := []debug.BuildSetting{{Key: "vcs.time", Value: "2026-01-02T03:04:05Z"}, {Key: "vcs.modified", Value: modified}}
		if got := commitTime(settings); !got.Equal(want) {
			t.Errorf("modified %s: got %v, want %v", modified, got, want)
		}
	}
}
