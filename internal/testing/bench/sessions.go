package main

import (
	"fmt"
	"strconv"
	"time"

	"muster/internal/testing/workload"
)

// These measure what a session costs.

const (
	// crowd is how many sessions a busy person has.
	crowd = 50
	// restAfter is how long sessions are given to come to rest.
	restAfter = 5 * time.Second
)

func absorb(l *lab) (table []row) {
	both, discarding := l.rivals(), drains{}
	defer both.close()
	defer discarding.close()
	keepers := [...]keeper{both[0], both[1], discarding}
	for n, w := range workload.All {
		session := "s" + strconv.Itoa(n)
		var rates [len(keepers)][]float64
		var guests [len(keepers)]guest
		for i, k := range keepers {
			guests[i] = l.invite(k, session, pourer)
			guests[i].pour(workload.Plain, 1) // the history is full from the start
		}
		for range l.samples(15) {
			for i, k := range keepers {
				server := k.server(session)
				before := cpu(server)
				bytes := guests[i].pour(w, 5)
				rates[i] = append(rates[i], float64(bytes)/1e6/(cpu(server)-before).Seconds())
			}
		}
		ours, theirs, limit := median(rates[0]), median(rates[1]), median(rates[2])
		share := 0.6
		if w.Name == workload.Plain.Name {
			share = 0.8
		}
		rate := fmt.Sprintf("%.0f MB", ours)
		table = append(table,
			row{measure: "Output per CPU second: " + w.Name, muster: rate, beside: fmt.Sprintf("tmux %.1f MB", theirs)}.atLeast(2, ours/theirs),
			row{measure: "The same beside a drain", muster: rate, beside: fmt.Sprintf("drain %.0f MB", limit)}.atLeast(share, ours/limit))
	}
	return table
}

// fill starts a crowd of agents, and returns their sessions' names.
func (l *lab) fill(r rival) (sessions []string) {
	for n := range crowd {
		sessions = append(sessions, "agent-"+strconv.Itoa(n))
		l.invite(r, sessions[n], agent)
	}
	return sessions
}

// idle watches for two periods, because the board and the runtime each wake
// once a minute.
func idle(l *lab) []row {
	const period, limit = 30, 50 * time.Millisecond
	m, x := l.muster(), l.tmux()
	defer rivals{m, x}.close()
	ours := []int{m.coordinator()}
	for _, session := range l.fill(m) {
		ours = append(ours, m.server(session))
	}
	session := l.fill(x)[0]
	board, client := openTerminal(m.command(), boardCols, boardRows), openTerminal(x.attach(session), cols, rows)
	defer board.close()
	defer client.close()
	ours = append(ours, board.cmd.Process.Pid)
	theirs := []int{x.server(session), client.cmd.Process.Pid}
	board.awaitText("agent-")
	watch := func(d time.Duration) {
		for end := time.Now().Add(d); time.Now().Before(end); check(l.ctx.Err()) {
			board.watch(250 * time.Millisecond)
			client.watch(250 * time.Millisecond)
		}
	}

	watch(restAfter)
	seconds := time.Duration(l.samples(2 * period))
	before := [2]time.Duration{cpu(ours...), cpu(theirs...)}
	watch(seconds * time.Second)
	r := under(fmt.Sprintf("CPU per %d s: %d idle sessions and a board", period, crowd), (cpu(ours...)-before[0])*period/seconds, limit)
	r.beside = "tmux " + milliseconds((cpu(theirs...)-before[1])*period/seconds)
	return []row{r}
}

// memory takes few sessions, because the more there are, the smaller is each
// host's share of the binary. Each has been attached to before it is weighed.
func memory(l *lab) []row {
	const sessions = 10
	both := l.rivals()
	defer both.close()
	var guests []guest
	for n := range sessions {
		for _, r := range both {
			guests = append(guests, l.invite(r, "s"+strconv.Itoa(n), pourer))
		}
	}
	weigh := func(measure string, limit float64) row {
		for n := range sessions {
			for _, r := range both {
				t := openTerminal(r.attach("s"+strconv.Itoa(n)), cols, rows)
				t.watch(200 * time.Millisecond)
				t.close()
			}
		}
		l.pause(restAfter)
		var hosts []float64
		for n := range sessions {
			hosts = append(hosts, pss(both[0].server("s"+strconv.Itoa(n))))
		}
		ours, theirs := median(hosts), pss(both[1].server(""))/sessions
		return row{measure, fmt.Sprintf("%.1f MiB", ours), fmt.Sprintf("tmux %.1f MiB", theirs), fmt.Sprintf("at most %g MiB", limit), ours <= limit}
	}
	empty := weigh(fmt.Sprintf("Memory of one host in %d: idle", sessions), 4)
	for _, g := range guests {
		g.pour(workload.Plain, 2)
	}
	return []row{empty, weigh(fmt.Sprintf("Memory of one host in %d: full history", sessions), 10)}
}
