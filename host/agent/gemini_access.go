package agent

import (
	"fmt"
	"path/filepath"

	"muster/board"
)

// geminiReadPolicy leaves the tools that only look. The person's own rules
// come before the first two, and after the last.
const geminiReadPolicy = `[[rule]]
toolName = "*"
decision = "deny"
priority = 1

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 2

[[rule]]
toolName = ["run_shell_command", "write_file", "replace"]
decision = "deny"
priority = 999
`

// geminiAccess adds the approval mode, and writes the policy that goes with it.
func geminiAccess(argv []string, l Launch) ([]string, error) {
	var policy string
	switch l.Program.Access {
	case board.AccessRead:
		policy = geminiReadPolicy
	case board.AccessWrite:
		if !hasFlag(argv, "--approval-mode", "--yolo", "-y") {
			argv = append(argv, "--approval-mode", "auto_edit")
		}
		if allowed := simpleCommands(l.Program); len(allowed) > 0 {
			policy = fmt.Sprintf("[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = %s\ndecision = \"allow\"\npriority = 1\n", encode(allowed))
		}
	default:
	}
	if policy == "" {
		return argv, nil
	}
	if !hasFlag(argv, "--policy") { // which replaces the person's own folder
		argv = append(argv, "--policy", filepath.Join(geminiDir(l.Env), "policies"))
	}
	path := filepath.Join(l.Scratch, "policy.toml")
	return append(argv, "--policy", path), writeFile(path, []byte(policy))
}
