package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"time"

	"muster/board"
	"muster/internal/home"
)

// musterWithArchive returns a muster with nothing on its board, whose archive has 10,000 views,
// 50,000 messages and 1,000 items. Each view has its session's folder, and a tenth were resumed.
func (l *lab) musterWithArchive() muster {
	const messagesEach, resumedOneIn = 5, 10
	m := l.muster()
	past, events := history(m.dir, manyViews, messagesEach)
	for _, v := range past.Views {
		if v.Archived, v.ArchivedAt = true, v.Since; v.ID%resumedOneIn == 0 {
			v.Session.Instance++
		}
		check(os.MkdirAll(m.home.Session(v.SessionID()).Dir, home.DirMode))
	}
	for _, it := range past.Items {
		it.Archived, it.ArchivedAt, it.Phase = true, it.Since, board.PhaseDone
	}
	for range board.KeptResults {
		past.Answers = append(past.Answers, board.Answer{Command: board.CommandID(rand.Text()), Result: board.Result{View: 1}})
	}
	m.store(past, events)
	return m
}

// costs are the samples of one home.
type costs struct {
	starts, commands, frames, completions []time.Duration
	memory                                []float64
}

func archive(l *lab) []row {
	homes := [2]muster{l.musterWithArchive(), l.muster()}
	for _, m := range homes {
		defer m.close()
		m.coordinator() // the first start copies the binary into the home
	}
	var of [2]costs
	for range l.samples(50) {
		for i, m := range homes {
			l.takeCosts(m, &of[i])
		}
	}
	compare := func(what string, full, empty []time.Duration) row {
		return besideEmpty(what, milliseconds(median(full)), milliseconds(median(empty)), float64(median(full))/float64(median(empty)))
	}
	full, empty := median(of[0].memory), median(of[1].memory)
	return []row{
		compare("cold `ls`", of[0].starts, of[1].starts),
		compare("cold command", of[0].commands, of[1].commands),
		besideEmpty("coordinator memory", fmt.Sprintf("%.1f MiB", full), fmt.Sprintf("%.1f MiB", empty), full/empty),
		compare("first frame", of[0].frames, of[1].frames),
		compare("completion", of[0].completions, of[1].completions),
	}
}

func besideEmpty(what, full, empty string, ratio float64) row {
	const factor = 2
	return row{"10,000 archived views: " + what, full, "empty " + empty, fmt.Sprintf("at most %dx: %.2fx", factor, ratio), ratio <= factor}
}

func (l *lab) takeCosts(m muster, c *costs) {
	timed := func(args ...string) time.Duration {
		l.pause(commandGap)
		began := time.Now()
		output(m.command(args...))
		return time.Since(began)
	}
	output(m.command("shutdown"))
	c.starts = append(c.starts, timed("ls"))
	output(m.command("shutdown"))
	c.commands = append(c.commands, timed("work", "resume"))
	c.completions = append(c.completions, timed("__complete", "send", ""))

	l.pause(commandGap)
	began := time.Now()
	t := openTerminal(m.command(), boardCols, boardRows)
	defer t.close()
	drawn := t.await(func() bool { return t.wholeFrame() && strings.Contains(t.text(), "Sessions") })
	c.frames, c.memory = append(c.frames, drawn.Sub(began)), append(c.memory, pss(m.coordinator()))
}
