package machines

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"muster/internal/home"
	"muster/internal/textutil"
)

const (
	// ListPatience is how long a list waits for a machine.
	ListPatience = 5 * time.Second
	// After a try that was left waiting, lists skip the machine for as long as it has been silent, between these.
	minSkip = 30 * time.Second
	maxSkip = 5 * time.Minute
	// A try that fails sooner than slowFailure is not worth skipping.
	slowFailure = time.Second
)

// silence is the last try at a machine, if it failed.
type silence struct {
	Status Status    `json:"status"`
	At     time.Time `json:"at"`
	Slow   bool      `json:"slow"`
	// Way is how it was tried. A corrected configuration starts afresh.
	Way string `json:"way"`
}

func leftWaiting(status Status, took time.Duration) bool {
	return status.State == Silent && took > slowFailure
}

func (m *Machine) silenceFile() string { return filepath.Join(m.home.Machine(m.Name), "silence.json") }

func (m *Machine) way() string { return m.entry.SSH + textutil.CommandLine(m.entry.Via) }

func (m *Machine) lastSilence() (s silence, ok bool) {
	data, err := os.ReadFile(m.silenceFile())
	return s, err == nil && json.Unmarshal(data, &s) == nil && s.Way == m.way()
}

// KnownSilent returns the status of a machine that a list should not wait for again just yet.
func (m *Machine) KnownSilent() (Status, bool) {
	s, ok := m.lastSilence()
	age := time.Since(s.At)
	return s.Status, ok && s.Slow && age >= 0 && age < min(max(s.At.Sub(s.Status.Since), minSkip), maxSkip)
}

// NoteSilent records that a machine was connected, and then kept a list waiting.
func (m *Machine) NoteSilent() Status {
	return m.remember(Status{State: Silent, Since: time.Now().Add(-ListPatience)}, ListPatience)
}

// remember records a try for other processes, and returns its status with the start of the silence.
// If it cannot, they only wait longer.
func (m *Machine) remember(status Status, took time.Duration) Status {
	if status.State == Up {
		os.Remove(m.silenceFile())
		return status
	}
	if last, ok := m.lastSilence(); ok && last.Status.Since.Before(status.Since) {
		status.Since = last.Status.Since
	}
	status.Since = status.Since.Round(0).UTC()
	data, err := json.Marshal(silence{Status: status, At: time.Now(), Slow: leftWaiting(status, took), Way: m.way()})
	if err == nil && os.MkdirAll(m.home.Machine(m.Name), home.DirMode) == nil {
		_ = home.Write(m.silenceFile(), data)
	}
	return status
}
