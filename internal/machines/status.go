package machines

import (
	"fmt"
	"time"

	"muster/board"
	"muster/internal/build"
)

// State is how a link stands.
type State string

const (
	Connecting State = "connecting"
	Up         State = "up"
	// Silent is a machine that does not answer, or cannot be reached at all.
	Silent State = "silent"
	// These wait for the person to answer ssh.
	NeedsHostKey      State = "needs_host_key"
	NeedsPassphrase   State = "needs_passphrase"
	NeedsSecondFactor State = "needs_second_factor" // or a password
	NotInstalled      State = "not_installed"
	UpgradeThere      State = "needs_upgrade_there"
	UpgradeHere       State = "needs_upgrade_here"
)

// Status is what is known of a machine. Its texts are short, and plain.
type Status struct {
	State State `json:"state"`
	// Since is when the link came up or, if it is not up, when it went down.
	Since time.Time `json:"since"`
	// Version is that of the muster there, if it said. Older is set if it is older than this one.
	Version string `json:"version"`
	Older   bool   `json:"older"`
	// Platform is the system and processor there, such as "linux/arm64".
	Platform string `json:"platform"`
	// Words is why it is not up, as ssh or the `via` command put it.
	Words string `json:"words"`
}

// NeedsTerminal reports whether [Machine.Login] is what it waits for.
func (s Status) NeedsTerminal() bool {
	return s.State == NeedsHostKey || s.State == NeedsPassphrase || s.State == NeedsSecondFactor
}

// Describe says in one line how a machine stands, and what the person can do about it.
func (s Status) Describe(name string) string {
	login, install := "`muster machines login "+name+"`", "`muster machines install "+name+"`"
	said := ""
	if s.Words != "" {
		said = ": " + s.Words
	}
	switch s.State {
	case Connecting:
		return name + " is being connected"
	case Up:
		return name + " is up"
	case NeedsHostKey:
		return fmt.Sprintf("%s has a host key that ssh does not know; %s shows it%s", name, login, said)
	case NeedsPassphrase:
		return fmt.Sprintf("%s needs a key or its passphrase; %s asks for it%s", name, login, said)
	case NeedsSecondFactor:
		return fmt.Sprintf("%s needs a password or a second factor; %s asks for it%s", name, login, said)
	case NotInstalled:
		return fmt.Sprintf("%s has no muster; %s puts it there", name, install)
	case UpgradeThere:
		return fmt.Sprintf("%s has muster %s, which is too old for this one; %s upgrades it", name, s.Version, install)
	case UpgradeHere:
		return fmt.Sprintf("%s has muster %s, for which this one, %s, is too old; upgrade this one", name, s.Version, build.Version())
	default:
		return name + " does not answer" + said
	}
}

// maxWords bounds, in characters, each text that comes from the far side or from ssh.
const maxWords = 300

func words(text string) string {
	if runes := []rune(board.Plain(text)); len(runes) > maxWords {
		return string(runes[:maxWords-1]) + "…"
	}
	return board.Plain(text)
}
