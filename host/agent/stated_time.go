package agent

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

const (
	// maxStatedWait is the longest wait that is believed: a month's quota.
	maxStatedWait = 32 * 24 * time.Hour
	// statedSlack is how long ago a stated time may be and still mean "any moment
	// now" rather than tomorrow. Agents leave out the seconds, and clocks differ.
	statedSlack = 5 * time.Minute
	// imminentWait is the wait for a limit that is to end at any moment.
	imminentWait = time.Minute
)

const waitPart = `(\d+(?:\.\d+)?) ?(ms|milliseconds?|seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|[smhd])`

var (
	statedWait  = newPattern(`(?:again|retry|resets?|wait)(?: in| after| for|Delay"?:)? ?"?~?((?:` + waitPart + `(?:,? and |, | )?)+)\b`)
	waitParts   = newPattern(waitPart)
	retryAfter  = newPattern(`retry[ _-]after"?:? ?(\d+)`)
	statedEpoch = newPattern(`(?:\||resets?_at"?: ?)(\d{10})\b`)
	statedStamp = newPattern(`\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)`)
	statedClock = newPattern(`(?:again|resets?|until)(?: at| on)? (?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,?(?: (\d{4}),?)?(?: at)? )?` +
		`(\d\d?)(?::(\d\d))? ?([ap]m)?(?: \(([\w/+-]+)\))?`)
)

// statedTime is when a message says to try again, which may have just passed, or zero.
func statedTime(message string, now time.Time) time.Time {
	var at time.Time
	earliest := now.Add(-statedSlack)
	message = strings.Replace(message, "less than a minute", "1 minute", 1)
	if m := statedWait().FindStringSubmatch(message); m != nil {
		at = now.Add(sumWait(m[1]))
	} else if m := retryAfter().FindStringSubmatch(message); m != nil {
		at = now.Add(sumWait(m[1] + "s"))
	} else if m := statedEpoch().FindStringSubmatch(message); m != nil {
		at = time.Unix(int64(number(m[1])), 0)
	} else if stamp := statedStamp().FindString(message); stamp != "" {
		at, _ = time.Parse(time.RFC3339, stamp)
	} else if m := statedClock().FindStringSubmatch(message); m != nil {
		at = nextClock(m, earliest)
	}
	if !at.After(earliest) || at.Sub(now) > maxStatedWait {
		return time.Time{}
	}
	return at
}

func sumWait(text string) time.Duration {
	units := map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour}
	var sum float64
	for _, part := range waitParts().FindAllStringSubmatch(strings.ToLower(text), -1) {
		unit := units[part[2][0]]
		if part[2] == "ms" || strings.HasPrefix(part[2], "milli") {
			unit = time.Millisecond
		}
		count, _ := strconv.ParseFloat(part[1], 64)
		sum += count * float64(unit)
	}
	return time.Duration(min(sum, float64(2*maxStatedWait)))
}

// nextClock is the first moment after now that fits a match of statedClock.
func nextClock(m []string, now time.Time) time.Time {
	month, day, year, hour, minute, half, zone := m[1], m[2], m[3], number(m[4]), m[5], strings.ToLower(m[6]), m[7]
	if minute == "" && half == "" || hour > 23 {
		return time.Time{}
	}
	switch half {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}
	if place, err := time.LoadLocation(zone); zone != "" && err == nil {
		now = now.In(place)
	}
	if month == "" {
		at := time.Date(now.Year(), now.Month(), now.Day(), hour, number(minute), 0, 0, now.Location())
		if !at.After(now) {
			at = at.AddDate(0, 0, 1)
		}
		return at
	}
	named, err := time.Parse("Jan", month)
	if err != nil {
		return time.Time{}
	}
	at := time.Date(cmp.Or(number(year), now.Year()), named.Month(), number(day), hour, number(minute), 0, 0, now.Location())
	if year == "" && !at.After(now) {
		at = at.AddDate(1, 0, 0)
	}
	return at
}

// number reads digits that a pattern has matched; none is zero.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
