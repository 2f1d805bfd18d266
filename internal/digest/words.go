package digest

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"muster/board"
	"muster/internal/textutil"
)

// Round gives a number of tokens in a few characters.
func Round(n int64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%dk", n/1e3)
	}
	return strconv.FormatInt(n, 10)
}

// Tokens is empty if none have been counted.
func Tokens(u board.Usage) string {
	if u == (board.Usage{}) {
		return ""
	}
	return join(", ", Round(u.Input)+" in", Round(u.Cached)+" cached", Round(u.Output)+" out", Cost(u))
}

// Cost is empty unless the agent has reported one.
func Cost(u board.Usage) string {
	switch {
	case u.Cost == 0:
		return ""
	case u.Cost < 0.005:
		return "under $0.01"
	}
	return fmt.Sprintf("$%.2f", u.Cost)
}

// Windows says how much of an allowance is gone, less the windows that have been reset.
func Windows(windows []board.UsageWindow, now time.Time) string {
	var parts []string
	for _, w := range windows {
		text := fmt.Sprintf("%.0f%% of its limit used", math.Floor(w.UsedPercent))
		if w.Minutes > 0 {
			text = strings.Replace(text, "its", "its "+length(time.Duration(w.Minutes)*time.Minute), 1)
		}
		switch {
		case w.Resets.IsZero():
			parts = append(parts, text)
		case w.Resets.After(now):
			parts = append(parts, text+", resets "+clock(w.Resets, now))
		}
	}
	return strings.Join(parts, "; ")
}

// Size is empty where it is not known.
func Size(s board.ChangeSize) string {
	if s.Files == 0 {
		return ""
	}
	return fmt.Sprintf("%s +%d -%d", textutil.Count(s.Files, "file"), s.Added, s.Removed)
}

// length is a time in at most two units.
func length(d time.Duration) string {
	const day = 24 * time.Hour
	whole, rest := textutil.Age(d), d%textutil.AgeUnit(d)
	if d >= time.Hour && d < day && rest >= time.Minute || d >= day && d < 7*day && rest >= time.Hour {
		return whole + " " + textutil.Age(rest)
	}
	return whole
}

func seconds(n int64) string {
	if n == 0 {
		return ""
	}
	return length(time.Duration(n) * time.Second)
}

// clock says when something is, with as much of its date as that takes.
func clock(at, now time.Time) string {
	at = at.In(now.Location())
	switch apart := now.Sub(at).Abs(); {
	case at.Format(time.DateOnly) == now.Format(time.DateOnly):
		return at.Format("15:04")
	case at.Format(time.DateOnly) == now.AddDate(0, 0, -1).Format(time.DateOnly):
		return at.Format("yesterday 15:04")
	case apart < 6*24*time.Hour:
		return at.Format("Mon 15:04")
	case at.Year() == now.Year():
		return at.Format("2 Jan 15:04")
	}
	return at.Format("2 Jan 2006")
}

// join leaves out the parts that are empty.
func join(separator string, parts ...string) (text string) {
	for _, part := range parts {
		if text != "" && part != "" {
			text += separator
		}
		text += part
	}
	return text
}
