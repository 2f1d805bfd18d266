package config

// Board holds the board's own settings.
type Board struct {
	Theme Theme `toml:"theme"`
	// DigestAfter is how long the person must have been away to be shown the digest.
	DigestAfter Duration `toml:"digest_after"`
}

// Theme is the background that the board's colours are chosen for.
type Theme string

const (
	ThemeAuto  Theme = "auto" // the one that the terminal reports
	ThemeLight Theme = "light"
	ThemeDark  Theme = "dark"
)

var themes = []Theme{ThemeAuto, ThemeLight, ThemeDark}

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
