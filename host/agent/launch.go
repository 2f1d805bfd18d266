package agent

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/home"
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

// simpleCommand is words, quoted or not, with no other shell syntax.
var simpleCommand = lazily(`(?:'[^']*'|"[^"\\$\x60]*"|[^'"\\\x60()#&;|\n])+`)

// simpleCommands is what a writer may run without asking. Agents judge each
// part of "a && b" by itself, so those are listed too.
func simpleCommands(p board.Program) []string {
	if p.Access != board.AccessWrite {
		return nil
	}
	commands := slices.Clone(p.Allowed)
	for _, line := range p.Allowed {
		if parts := simpleCommand().FindAllString(line, -1); len(parts) > 1 && strings.Join(parts, "&&") == line {
			for _, part := range parts {
				commands = append(commands, strings.TrimSpace(part))
			}
		}
	}
	return slices.DeleteFunc(commands, func(command string) bool { return command == "" }) // which is a prefix of any
}

// agentHome is where an agent keeps its files: the directory that variable
// names, or else a folder of the person's home.
func agentHome(env []string, variable, folder string) string {
	return cmp.Or(home.Getenv(env, variable), filepath.Join(home.Getenv(env, "HOME"), folder))
}

// writeFile writes an owner-only file, making its folder if need be.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// encode is the JSON of a value that holds only strings, lists and structs.
func encode(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // such a value always encodes
	return []byte(strings.TrimSpace(out.String()))
}

// decode reads what it can of JSON that an agent wrote. Agents change their
// formats, so a field of another type than expected is left empty.
func decode[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}
