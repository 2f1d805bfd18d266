package textutil

import (
	"strconv"
	"time"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	year = 365 * day
)

// Age rounds a length of time down to one unit: 40s, 5m, 3h, 12d, 20w or 2y. A
// negative one, from a clock that was set back, is 0s.
func Age(d time.Duration) string {
	unit, letter := ageUnit(d)
	return strconv.Itoa(int(max(d, 0)/unit)) + letter
}

// AgeUnit returns the unit of [Age], which is how often its text changes.
func AgeUnit(d time.Duration) time.Duration {
	unit, _ := ageUnit(d)
	return unit
}

func ageUnit(d time.Duration) (unit time.Duration, letter string) {
	switch {
	case d < time.Minute:
		return time.Second, "s"
	case d < time.Hour:
		return time.Minute, "m"
	case d < day:
		return time.Hour, "h"
	case d < 100*day:
		return day, "d"
	case d < year:
		return week, "w"
	}
	return year, "y"
}

// Count is a number with its noun, whose plural must end in a plain s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
