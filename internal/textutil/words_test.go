package textutil

import (
	"testing"
	"time"
)

func TestAgeRoundsDownToOneUnit(t *testing.T) {
	for d, want := range map[time.Duration]string{
		-time.Hour: "0s", 59*time.Second + 999*time.Millisecond: "59s", time.Minute: "1m", day - 1: "23h",
		day: "1d", 99 * day: "99d", 100 * day: "14w", year - 1: "52w", 800 * day: "2y",
	} {
		if got := Age(d); got != want {
			t.Errorf("Age(%s) = %s, want %s", d, got, want)
		}
	}
}

func TestAgeChangesOncePerUnit(t *testing.T) {
	for _, d := range []time.Duration{time.Second, 5 * time.Minute, 3 * time.Hour, 12 * day, 20 * week, 2 * year} {
		if next := d + AgeUnit(d); Age(next-1) != Age(d) || Age(next) == Age(d) {
			t.Errorf("%s does not change after %s", Age(d), AgeUnit(d))
		}
	}
}

func TestOnlyOneIsSingular(t *testing.T) {
	for n, want := range []string{"0 views", "1 view", "2 views"} {
		if got := Count(n, "view"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
