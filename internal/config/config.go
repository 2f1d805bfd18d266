// Package config reads the configuration file, and turns an agent's name into
// the program that a view will run.
//
// [Load] decodes the file (decode.go), checks what TOML alone cannot (check.go)
// and words any mistake (mistake.go). [Config.Program] and [Config.Staff] choose
// programs.
package config

import (
	"time"

	"muster/board"
)

// Config is the configuration file, with defaults for what it leaves out.
type Config struct {
	DefaultAgent string           `toml:"default_agent"`
	Agents       map[string]Agent `toml:"agents"`
	Queue        Queue            `toml:"queue"`
	Sessions     Sessions         `toml:"sessions"`
	Timing       Timing           `toml:"timing"`
	Work         Work             `toml:"work"`
	GitHub       GitHub           `toml:"github"`
	Notify       Notify           `toml:"notify"`
	Board        Board            `toml:"board"`
	Keys         Keys             `toml:"keys"`

	Machines map[string]Machine `toml:"machines"`
}

// Agent defines a custom agent, or changes how a built-in one is started.
type Agent struct {
	Command []string `toml:"command"`
	// Resume carries on the last conversation. Without it, only the person
	// restarts a custom agent.
	Resume []string `toml:"resume"`
	// MaxRuns bounds its Runs that work at once. Zero is no bound of its own.
	MaxRuns int `toml:"max_runs"`
}

// Queue holds the settings for follow-ups.
type Queue struct {
	PauseOnQuestion bool `toml:"pause_on_question"`
}

// Sessions holds the settings for parking.
type Sessions struct {
	ParkAfter Duration `toml:"park_after"`
	MaxIdle   int      `toml:"max_idle"`
}

// GitHub holds the settings for pull requests.
type GitHub struct {
	Trusted []string `toml:"trusted"`
}

// Timing holds every other deadline and back-off.
type Timing struct {
	OfferTimeout   Period `toml:"offer_timeout"`
	DraftPatience  Period `toml:"draft_patience"`
	RestartBackoff Period `toml:"restart_backoff"`
	RetryBackoff   Period `toml:"retry_backoff"`
	LimitRetry     Period `toml:"limit_retry"`
	PullPoll       Period `toml:"pull_poll"`
	ChecksPatience Period `toml:"checks_patience"`

	// A host reads these when it starts and before each delivery.
	ReceiptTimeout Period `toml:"receipt_timeout"`
	StartGrace     Period `toml:"start_grace"`
	Quiet          Period `toml:"quiet"`
	Settle         Period `toml:"settle"`
	StallAfter     Period `toml:"stall_after"`
	StopGrace      Period `toml:"stop_grace"`
}

// Default returns the configuration of an empty file.
func Default() Config {
	policy := board.DefaultPolicy()
	return Config{
		Sessions: Sessions{ParkAfter: Duration{policy.ParkAfter}},
		Notify:   Notify{Terminal: RingBell, Desktop: true},
		Board:    Board{Theme: ThemeAuto, DigestAfter: Duration{30 * time.Minute}},
		Work: Work{
			MaxRuns: policy.MaxRuns, MaxRevisions: policy.MaxRevisions, RunBudget: policy.RunBudget,
			Promote: policy.Promote, CheckTimeout: Period{30 * time.Minute}, Landing: policy.Landing, Permissions: policy.Permissions,
		},
		Timing: Timing{
			OfferTimeout:   Period{policy.OfferTimeout},
			DraftPatience:  Period{policy.DraftPatience},
			RestartBackoff: Period{policy.RestartBackoff},
			RetryBackoff:   Period{policy.RetryBackoff},
			LimitRetry:     Period{policy.LimitRetry},
			PullPoll:       Period{15 * time.Second},
			ChecksPatience: Period{policy.ChecksPatience},
			ReceiptTimeout: Period{45 * time.Second},
			StartGrace:     Period{4 * time.Second},
			Quiet:          Period{600 * time.Millisecond},
			Settle:         Period{500 * time.Millisecond},
			StallAfter:     Period{10 * time.Minute},
			StopGrace:      Period{3 * time.Second},
		},
	}
}

// Policy returns the settings that the board's rules depend on.
func (c Config) Policy() board.Policy {
	return board.Policy{
		OfferTimeout:    c.Timing.OfferTimeout.Duration,
		DraftPatience:   c.Timing.DraftPatience.Duration,
		RestartBackoff:  c.Timing.RestartBackoff.Duration,
		RetryBackoff:    c.Timing.RetryBackoff.Duration,
		LimitRetry:      c.Timing.LimitRetry.Duration,
		ParkAfter:       c.Sessions.ParkAfter.Duration,
		MaxIdleSessions: c.Sessions.MaxIdle,
		PauseOnQuestion: c.Queue.PauseOnQuestion,
		MaxRuns:         c.Work.MaxRuns,
		MaxRunsOf:       c.maxRunsOf(),
		MaxRevisions:    c.Work.MaxRevisions,
		RunBudget:       c.Work.RunBudget,
		Promote:         c.Work.Promote,
		Landing:         c.Work.Landing,
		Permissions:     c.Work.Permissions,
		ChecksPatience:  c.Timing.ChecksPatience.Duration,
		Trusted:         c.GitHub.Trusted,
	}
}

// Load reads a configuration file. A missing file is an empty one. An error
// names the file, the line and the key, and comes with the defaults.
func Load(path string) (Config, error) {
	config := Default()
	if err := Decode(path, &config, config.check); err != nil {
		return Default(), err
	}
	return config, nil
}
