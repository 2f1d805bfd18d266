package config

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// ThisMachine is the name by which commands know the machine that they run on.
const ThisMachine = "local"

// MaxMachines bounds the machines of a configuration.
const MaxMachines = 100

// Machine says how another machine is reached: by SSH, or else by Via.
type Machine struct {
	// SSH is a destination, as ssh takes it.
	SSH string `toml:"ssh"`
	// Via is a command that runs its further arguments there.
	Via []string `toml:"via"`
	// Program is where muster is there.
	Program string `toml:"program"`
}

// Command returns Via, with a leading "~" of its program expanded.
func (m Machine) Command() []string { return expand(m.Via) }

func (c *Config) checkMachines() (key []string, problem string) {
	if len(c.Machines) > MaxMachines {
		return []string{"machines"}, "there are too many"
	}
	for _, name := range slices.Sorted(maps.Keys(c.Machines)) {
		m, table := c.Machines[name], []string{"machines", name}
		trim(&m.SSH)
		trim(&m.Program)
		c.Machines[name] = m
		switch {
		case strings.EqualFold(name, ThisMachine):
			return table, "that name is reserved for this machine"
		case !isMachineName(name):
			return table, `a name is letters and digits, with "-", "_" or "." after the first`
		case strings.Contains(name, "..") || strings.HasSuffix(name, ".lock"):
			return table, `git takes no name with ".." in it or ".lock" at its end, and fetched branches go under this one`
		case m.SSH != "" && m.Via != nil:
			return table, "give ssh or via, not both"
		case m.SSH == "" && m.Via == nil:
			return table, `give ssh, such as "me@build-box", or via`
		case m.Via != nil && !hasProgram(m.Via):
			return append(table, "via"), `a program is needed, such as ["docker", "exec", "-i", "lab"]`
		case strings.HasPrefix(m.SSH, "-") || strings.ContainsFunc(m.SSH, unicode.IsSpace):
			return append(table, "ssh"), "it is one destination; put ports and other options in ~/.ssh/config"
		}
	}
	return nil, ""
}

func isMachineName(name string) bool {
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (i == 0 || !strings.ContainsRune("-_.", r)) {
			return false
		}
	}
	return name != ""
}
