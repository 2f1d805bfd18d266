// Package config reads the configuration file, and turns an agent's name into
// the program that a view will run.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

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
	Notify       Notify           `toml:"notify"`
	Board        Board            `toml:"board"`
	Keys         Keys             `toml:"keys"`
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

// Timing holds every other deadline and back-off.
type Timing struct {
	OfferTimeout   Period `toml:"offer_timeout"`
	DraftPatience  Period `toml:"draft_patience"`
	RestartBackoff Period `toml:"restart_backoff"`
	RetryBackoff   Period `toml:"retry_backoff"`
	LimitRetry     Period `toml:"limit_retry"`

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
		Board:    Board{Theme: ThemeAuto},
		Work: Work{
			MaxRuns: policy.MaxRuns, MaxRevisions: policy.MaxRevisions, RunBudget: policy.RunBudget,
			Promote: policy.Promote, CheckTimeout: Period{30 * time.Minute},
		},
		Timing: Timing{
			OfferTimeout:   Period{policy.OfferTimeout},
			DraftPatience:  Period{policy.DraftPatience},
			RestartBackoff: Period{policy.RestartBackoff},
			RetryBackoff:   Period{policy.RetryBackoff},
			LimitRetry:     Period{policy.LimitRetry},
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
	}
}

// Load reads a configuration file. A missing file is an empty one. An error
// names the file, the line and the key.
func Load(path string) (Config, error) {
	config := Default()
	err := Decode(path, &config, func() ([]string, string) {
		config.DefaultAgent = strings.TrimSpace(config.DefaultAgent)
		if m := config.check(); m != nil {
			return m.key, m.problem
		}
		return nil, ""
	})
	if err != nil {
		return Default(), err
	}
	return config, nil
}

// Decode reads any TOML file as [Load] does. Once it is decoded, check may name
// a key and its problem.
func Decode[T any](path string, into *T, check func() (key []string, problem string)) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return fmt.Errorf("%s:1: the file is UTF-16; save it as UTF-8", path)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(into); err != nil {
		return explain(reflect.TypeFor[T](), data, err).in(path)
	}
	if key, problem := check(); problem != "" {
		return (&mistake{line: lineOf(data, key), key: key, problem: problem}).in(path)
	}
	return nil
}

// check finds the mistakes that are well-formed TOML.
func (c Config) check() *mistake {
	for _, name := range c.configuredAgents() {
		agent, key := c.Agents[name], []string{"agents", name}
		switch {
		case name == board.AgentCommand:
			return &mistake{key: key, problem: "that name is reserved"}
		case agent.Command == nil && isBuiltin(name):
		case len(agent.Command) == 0 || strings.TrimSpace(agent.Command[0]) == "":
			return &mistake{key: append(key, "command"), problem: `a program is needed, such as ["my-agent", "--tui"]`}
		}
		if len(agent.Resume) > 0 && isBuiltin(name) {
			return &mistake{key: append(key, "resume"), problem: "only a custom agent takes a resume command"}
		}
	}
	if c.DefaultAgent != "" && !c.knows(c.DefaultAgent) {
		return &mistake{key: []string{"default_agent"}, problem: c.noSuchAgent(c.DefaultAgent)}
	}
	if c.Sessions.MaxIdle < 0 {
		return &mistake{key: []string{"sessions", "max_idle"}, problem: "it cannot be negative"}
	}
	return c.checkWork()
}

// Duration is a length of time such as "30s". Zero turns its setting off.
type Duration struct{ time.Duration }

// Period is a [Duration] that cannot be zero.
type Period struct{ time.Duration }

func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(strings.TrimSpace(string(text))); err != nil || d.Duration < 0 {
		return fmt.Errorf(`%q is not a length of time such as "30s" or "2h"`, text)
	}
	return nil
}

func (p *Period) UnmarshalText(text []byte) error {
	if err := (*Duration)(p).UnmarshalText(text); err != nil || p.Duration > 0 {
		return err
	}
	return errors.New("it must be longer than zero")
}
