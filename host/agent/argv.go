package agent

import (
	"slices"
	"strings"
)

// option is a flag with its value, or nothing if there is no value.
func option(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}

// withModel is for agents that refuse to be told a model twice.
func withModel(argv []string, model string) []string {
	if model == "" {
		return argv
	}
	return append(withoutFlags(argv, "--model", "-m"), "--model", model)
}

// hasFlag reports whether the person passed one of the flags.
func hasFlag(argv []string, flags ...string) bool {
	return slices.ContainsFunc(argv[1:], func(arg string) bool { return isFlag(arg, flags) })
}

func isFlag(arg string, flags []string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.Contains(flags, name)
}

// withoutSwitches returns argv without the flags, which take no value.
func withoutSwitches(argv []string, flags ...string) []string {
	return slices.DeleteFunc(slices.Clone(argv), func(arg string) bool { return isFlag(arg, flags) })
}

// withoutFlags returns argv without the flags and their values. For a flag that
// takes none, it would remove the next operand: see [withoutSwitches].
func withoutFlags(argv []string, flags ...string) []string {
	kept := []string{argv[0]}
	for i := 1; i < len(argv); i++ {
		switch {
		case !isFlag(argv[i], flags):
			kept = append(kept, argv[i])
		case !strings.Contains(argv[i], "=") && i+1 < len(argv) && !strings.HasPrefix(argv[i+1], "-"):
			i++
		}
	}
	return kept
}

// shellCommand is argv as a line for a POSIX shell.
func shellCommand(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}
