package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// These time whole commands, from before the process exists. The rivals take turns.

// commandGap lets what one command has set off come to an end.
const commandGap = 20 * time.Millisecond

func send(l *lab) []row {
	both := l.rivals()
	defer both.close()
	guests := [2]guest{l.invite(both[0], "agent", agent), l.invite(both[1], "agent", agent)}
	var times [2][]time.Duration
	for n := range l.samples(200) {
		text := "follow-up-" + strconv.Itoa(n)
		for i, r := range both {
			l.pause(commandGap)
			cmd := r.send("agent", text)
			began := time.Now()
			check(cmd.Start())
			heard := guests[i].hear()
			times[i] = append(times[i], time.Since(began))
			check(cmd.Wait())
			if heard != text {
				check(fmt.Errorf("after %s the agent had %q", cmd, heard))
			}
		}
	}
	return []row{within("`send`, until an idle agent has the text", median(times[0]), median(times[1]), 3)}
}

func list(l *lab) []row {
	both := l.rivals()
	defer both.close()
	l.fill(both[0])
	l.fill(both[1])
	var times [2][]time.Duration
	for range l.samples(200) {
		for i, r := range both {
			l.pause(commandGap)
			cmd := r.list()
			began := time.Now()
			listing := output(cmd)
			times[i] = append(times[i], time.Since(began))
			if strings.Count(listing, "agent-") != crowd {
				check(fmt.Errorf("%s printed:\n%s", cmd, listing))
			}
		}
	}
	return []row{within(fmt.Sprintf("`ls` of %d sessions", crowd), median(times[0]), median(times[1]), 2)}
}
