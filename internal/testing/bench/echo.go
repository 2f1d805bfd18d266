package main

import (
	"math"
	"time"

	"muster/internal/testing/workload"
)

// These measure how an attached session feels.

const (
	keysInRun = 300
	keyGap    = 4 * time.Millisecond
)

// echo has the rivals take turns at every key, so that both meet the same noise.
func echo(l *lab) []row {
	both := l.rivals()
	defer both.close()
	ours, theirs := l.sitDown(both[0]), l.sitDown(both[1])
	defer ours.close()
	defer theirs.close()
	client, host, server := ours.cmd.Process.Pid, both[0].server("typed"), both[1].server("typed")
	before := [...]time.Duration{cpu(client), cpu(host), cpu(server)}
	var times [2][]time.Duration
	keys := l.samples(10 * keysInRun)
	for range keys {
		times[0], times[1] = append(times[0], ours.typeKey()), append(times[1], theirs.typeKey())
	}
	perKey := func(pid int, before time.Duration) string {
		return milliseconds((cpu(pid) - before) / time.Duration(keys))
	}
	return append(echoRows("Echo", times, 1.1),
		row{measure: "Echo: CPU for a key in `attach`", muster: perKey(client, before[0])},
		row{measure: "Echo: CPU for a key in the host", muster: perKey(host, before[1]), beside: "tmux " + perKey(server, before[2])})
}

// echoInFlood has them take turns by the run, or each would suffer the other's flood.
func echoInFlood(l *lab) []row {
	var times [2][]time.Duration
	for range l.samples(5) {
		times[0] = append(times[0], l.typeInFlood(l.muster())...)
		times[1] = append(times[1], l.typeInFlood(l.tmux())...)
	}
	return echoRows("Echo while another session floods", times, 1)
}

func (l *lab) typeInFlood(r rival) (times []time.Duration) {
	defer r.close()
	l.invite(r, "flooded", pourer).begin(workload.Plain, math.MaxInt32)
	t := l.sitDown(r)
	defer t.close()
	for range keysInRun {
		times = append(times, t.typeKey())
	}
	return times
}

func echoRows(measure string, times [2][]time.Duration, factor float64) []row {
	return []row{
		within(measure+": median", median(times[0]), median(times[1]), factor),
		within(measure+": p99", percentile(times[0], 99), percentile(times[1], 99), factor),
	}
}

// typist is attached to a program that echoes.
type typist struct {
	*terminal
	lab   *lab
	typed int
}

func (l *lab) sitDown(r rival) *typist {
	l.invite(r, "typed", echoer)
	t := &typist{terminal: openTerminal(r.attach("typed"), cols, rows), lab: l}
	t.awaitText("ready")
	t.watch(200 * time.Millisecond)
	return t
}

// typeKey times a key, from the terminal to the program and back to the screen.
func (t *typist) typeKey() time.Duration {
	defer t.lab.pause(keyGap)
	key := string(rune('a' + t.typed%26))
	t.typed++
	pressed := time.Now()
	t.press(key)
	return t.await(func() bool { return t.screen.Line(0)[:1] == key }).Sub(pressed)
}
