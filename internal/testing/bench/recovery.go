package main

import (
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"muster/coordinator/api"
	"muster/internal/proc"
)

// These measure how the cost of a crowd's coming and going grows with its size.

const fewSessions, manySessions = 20, 200

func recovery(l *lab) []row {
	defer adoptOrphans()()
	var revivals, shutdowns [2][]time.Duration
	for range l.samples(5) {
		for i, sessions := range []int{fewSessions, manySessions} {
			revival, shutdown := l.reviveAndShutDown(sessions)
			revivals[i] = append(revivals[i], revival/time.Duration(sessions))
			shutdowns[i] = append(shutdowns[i], shutdown/time.Duration(sessions))
		}
	}
	compare := func(what string, costs [2][]time.Duration) row {
		r := within(fmt.Sprintf("CPU per session of %d: %s", manySessions, what), median(costs[1]), median(costs[0]), 2)
		r.beside = fmt.Sprintf("of %d: %s", fewSessions, milliseconds(median(costs[0])))
		return r
	}
	return []row{compare("revival", revivals), compare("`shutdown --sessions`", shutdowns)}
}

// reviveAndShutDown returns the CPU time that each takes, in all processes together.
func (l *lab) reviveAndShutDown(sessions int) (revival, shutdown time.Duration) {
	m := l.muster()
	defer m.close()
	for n := range sessions {
		m.start("s"+strconv.Itoa(n), []string{"cat"})
	}
	client := api.NewClient(api.Local{Home: m.home})
	var hosts, programs []int
	for _, v := range must(client.List(l.ctx, false)) {
		hosts, programs = append(hosts, v.HostPID), append(programs, v.AgentPID)
	}
	client.Close()
	first := m.coordinator()
	l.pause(restAfter)

	before := cpu(hosts...)
	check(syscall.Kill(first, syscall.SIGKILL))
	must(syscall.Wait4(first, nil, 0, nil))
	second := l.awaitRevival(m, sessions)
	l.pause(restAfter)
	revival = cpu(hosts...) - before + cpu(second)

	// A process's whole time is counted when it is reaped, so what is spent already comes off.
	before = reaped() + cpu(hosts...) + cpu(programs...) + cpu(second)
	m.close()
	for err := error(nil); err != syscall.ECHILD; { //nolint:errorlint // Wait4 returns a bare errno
		_, err = syscall.Wait4(-1, nil, 0, nil)
	}
	return revival, reaped() - before
}

// awaitRevival runs no command, because that would start a coordinator itself.
// It returns the pid of one that has a socket for every host.
func (l *lab) awaitRevival(m muster, hosts int) int {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); l.pause(50 * time.Millisecond) {
		owner, _ := api.Owner(m.home)
		if open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", owner.PID)); proc.Alive(owner) && len(open) > hosts {
			return owner.PID
		}
	}
	panic(failure{fmt.Errorf("no host of %d started a coordinator", hosts)})
}

// reaped is the CPU time of all the descendants that have been waited for.
func reaped() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
