package agent

import "muster/board"

// opencode1Access is the variable that sets the permissions. The settings of an
// agent outrank it, so the plugin has the last word on a reader's tools.
func opencode1Access(p board.Program) []string {
	const variable = "OPENCODE_PERMISSION="
	switch p.Access {
	case board.AccessRead:
		return []string{variable + `{"*":"deny","bash":"deny","edit":"deny","task":"deny","glob":"allow","grep":"allow","list":"allow",` +
			`"read":{"*":"allow","*.env":"deny","*.env.*":"deny"}}`}
	case board.AccessWrite:
		return []string{variable + `{"edit":"allow"}`} // the plugin allows the commands
	default:
	}
	return nil
}

// opencodeRule is a permission of opencode 2. The last rule that matches wins.
type opencodeRule struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
}

var opencode2ReaderRules = []opencodeRule{
	{"*", "*", "deny"},
	{"glob", "*", "allow"}, {"grep", "*", "allow"}, {"read", "*", "allow"},
	{"read", "*.env", "deny"}, {"read", "*.env.*", "deny"},
}
