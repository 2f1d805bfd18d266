package config

// Notify holds the ways in which the person is told that they are needed.
type Notify struct {
	// Terminal is what an open board does.
	Terminal Ring `toml:"terminal"`
	// Desktop and Command work with the board closed too.
	Desktop bool     `toml:"desktop"`
	Command []string `toml:"command"`
}

// Argv returns the configured command, or nil.
func (n Notify) Argv() []string {
	if len(n.Command) == 0 {
		return nil
	}
	return expand(n.Command)
}

// Ring is how a terminal is made to call for attention.
type Ring string

const (
	RingBell Ring = "bell"
	RingOSC  Ring = "osc" // a notification with text, which not every terminal shows
	RingOff  Ring = "off"
)

var rings = []Ring{RingBell, RingOSC, RingOff}
