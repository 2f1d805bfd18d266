package config

import (
	"fmt"
	"strings"
)

// Board holds the settings for the board's looks.
type Board struct {
	Theme Theme `toml:"theme"`
}

// Theme is the background that the board's colours are chosen for.
type Theme string

const (
	ThemeAuto  Theme = "auto" // the one that the terminal reports
	ThemeLight Theme = "light"
	ThemeDark  Theme = "dark"
)

func (t *Theme) UnmarshalText(text []byte) error {
	switch *t = Theme(strings.TrimSpace(string(text))); *t {
	case ThemeAuto, ThemeLight, ThemeDark:
		return nil
	}
	return fmt.Errorf(`%q is not "auto", "light" or "dark"`, text)
}

// Keys holds the keys that replace the board's own, by table and then by action.
type Keys map[string]map[string][]string

// CheckKeys has the board judge a file's keys, since only it knows its actions.
// The mistake that check names, if any, is reported as [Load] would.
func CheckKeys(path string, check func(Keys) (key []string, problem string)) error {
	var c Config
	return Decode(path, &c, func() ([]string, string) {
		key, problem := check(c.Keys)
		return append([]string{"keys"}, key...), problem
	})
}

// Unknown is the problem with a name that is not among those known.
func Unknown(what, name string, known []string) string {
	return fmt.Sprintf("unknown %s; did you mean %q?", what, nearest(name, known))
}
