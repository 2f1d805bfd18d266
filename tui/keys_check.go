package tui

import "muster/internal/config"

// CheckKeys returns the mistake in a configuration file's keys that would keep
// the board from opening, if there is one.
func CheckKeys(path string) error { return config.CheckKeys(path, newKeyTable().remap) }
