package coordinator

import (
	"errors"
	"time"

	"muster/board"
)

const (
	// idleExit is how long the coordinator stays once it has nothing to do.
	idleExit = 5 * time.Minute
	// maxSleep bounds one wait for a deadline. Timers stand still while the
	// machine sleeps, and deadlines are times of day.
	maxSleep = 5 * time.Minute
)

// schedule holds the commands that muster owes itself, and when each is due.
type schedule struct {
	due map[board.Command]time.Time
	// faults counts those that a command has met in a row.
	faults map[board.Command]int
}

func newSchedule() schedule {
	return schedule{due: map[board.Command]time.Time{}, faults: map[board.Command]int{}}
}

// retry puts back a command that was not stored.
func (s *schedule) retry(command board.Command, why error) {
	pause := commitRetry
	if errors.Is(why, errFault) {
		s.faults[command]++
		pause = faultPause(s.faults[command])
	}
	s.due[command] = time.Now().Add(pause)
}

// update sets the deadline of every row that has changed.
func (s *schedule) update(state *board.State, policy board.Policy, changes board.Changes) {
	for _, v := range changes.Views {
		if v = state.View(v.ID); v != nil { // unless the same commit has pruned it
			survive(func() { s.set(board.Tick{View: v.ID}, state.Deadline(v, policy)) })
		}
	}
}

func (s *schedule) set(command board.Command, at time.Time) {
	if at.IsZero() {
		delete(s.due, command)
	} else {
		s.due[command] = at
	}
}

// take removes and returns the commands that are due.
func (s *schedule) take(now time.Time) []board.Command {
	var commands []board.Command
	for command, at := range s.due {
		if !at.After(now) {
			commands = append(commands, command)
			delete(s.due, command)
		}
	}
	return commands
}

// takeUp schedules whatever the last coordinator left unfinished.
func (c *coordinator) takeUp() {
	views := c.state.Views()
	for _, v := range views {
		if v.Session.Life != board.Over {
			c.schedule.set(board.Recover{View: v.ID}, time.Now())
		}
	}
	c.reconsider()
	c.reconcileJobs(board.Changes{Views: views, Items: c.state.Items()})
}

// reconsider looks again at all that depends on the configuration.
func (c *coordinator) reconsider() {
	c.schedule.update(c.state, c.settings.policy, board.Changes{Views: c.state.Views()})
	if items := c.state.Items(); len(items) > 0 {
		settings := c.settings.config
		c.work(func() { c.restaff(settings, items) })
	}
}

// setAlarm arranges for the loop's next waking, if it needs one.
func (c *coordinator) setAlarm(alarm *time.Timer) {
	if len(c.schedule.due) == 0 && c.busy.Load() > 0 {
		alarm.Stop()
		return
	}
	wait := idleExit
	if len(c.schedule.due) > 0 {
		wait = maxSleep
	}
	for _, at := range c.schedule.due {
		wait = min(wait, time.Until(at))
	}
	alarm.Reset(wait)
}

func (c *coordinator) idle() bool { return len(c.schedule.due) == 0 && c.busy.Load() == 0 }

// occupy keeps the coordinator running until release is called.
func (c *coordinator) occupy() (release func()) {
	c.busy.Add(1)
	return func() {
		if c.busy.Add(-1) == 0 {
			_ = c.read(func() error { return nil }) // wakes the loop to start the idle time
		}
	}
}
