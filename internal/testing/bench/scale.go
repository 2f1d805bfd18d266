package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/store"
)

// These measure muster with a long past, which tmux has nothing like.

const (
	boardCols, boardRows = 200, 50
	manyViews            = 10_000
	clients              = 32
)

func bigBoard(l *lab) []row {
	m := l.musterWith(manyViews)
	defer m.close()
	m.coordinator()
	var starts, keys []time.Duration
	for range l.samples(10) {
		l.pause(time.Second / 2)
		start, moves := visitBoard(m, " 1 of ")
		starts, keys = append(starts, start), append(keys, moves...)
	}
	return []row{
		under("10,000 views, 1,000 WorkItems: first frame", median(starts), 200*time.Millisecond),
		under("10,000 views, 1,000 WorkItems: key to frame", median(keys), 5*time.Millisecond),
	}
}

// visitBoard opens a board, waits for a text that shows it to be whole, and moves down its list.
func visitBoard(m muster, whole string) (start time.Duration, moves []time.Duration) {
	const keys, gap = 30, 25 * time.Millisecond
	began := time.Now()
	t := openTerminal(m.command(), boardCols, boardRows)
	defer t.close()
	start = t.await(func() bool { return t.wholeFrame() && strings.Contains(t.text(), whole) }).Sub(began)
	t.press("g") // the selection begins with whichever machine answers first
	t.watch(time.Second / 2)
	for n := range keys {
		position, pressed := fmt.Sprintf(" %d of ", n+2), time.Now()
		t.press("j")
		moves = append(moves, t.await(func() bool { return t.wholeFrame() && strings.Contains(t.text(), position) }).Sub(pressed))
		t.watch(gap + mathrand.N(gap)) // uneven, or keys would keep step with frames
	}
	return start, moves
}

// wholeFrame reports whether the board has drawn its last line, and is not in the middle of drawing.
func (t *terminal) wholeFrame() bool {
	return !t.screen.Modes().Synchronized && t.screen.Line(boardRows-1) != ""
}

// commandsInRun are follow-ups, shared among the views that both sizes of store have.
const commandsInRun = clients * 200

func nthCommand(n int) board.Command {
	return board.Send{View: board.ViewID(1 + n%(manyViews/10/2)), Text: "Then update the changelog, step " + strconv.Itoa(n)}
}

func commands(l *lab) []row {
	var alone, few, many []float64
	for range l.samples(5) {
		alone = append(alone, l.commitEach(manyViews/10))
		few = append(few, l.commandRate(manyViews/10))
		many = append(many, l.commandRate(manyViews))
	}
	rate := func(rates []float64) string { return fmt.Sprintf("%.0f/s", median(rates)) }
	return []row{
		row{measure: "Durable commands, 32 clients", muster: rate(few), beside: "one each " + rate(alone)}.atLeast(2, median(few)/median(alone)),
		row{measure: "The same with 10x the stored rows", muster: rate(many), beside: "above " + rate(few)}.atLeast(1, median(many)/median(few)),
	}
}

func (l *lab) commandRate(views int) float64 {
	m := l.musterWith(views)
	defer m.close()
	m.coordinator()
	var connected [clients]*api.Client
	for i := range connected {
		connected[i] = api.NewClient(api.Local{Home: m.home})
		defer connected[i].Close()
		must(connected[i].Status(l.ctx))
	}
	l.rush(connected[:]) // a new coordinator's heap has yet to be paged in
	return commandsInRun / l.rush(connected[:]).Seconds()
}

// rush has each client send its share of the commands, one after another.
func (l *lab) rush(connected []*api.Client) time.Duration {
	var running sync.WaitGroup
	failed := make([]error, len(connected))
	began := time.Now()
	for i, client := range connected {
		running.Go(func() {
			for n := i; n < commandsInRun && failed[i] == nil; n += len(connected) {
				_, failed[i] = client.Do(l.ctx, nthCommand(n))
			}
		})
	}
	running.Wait()
	check(errors.Join(failed...))
	return time.Since(began)
}

// commitEach stores the same commands' rows with a transaction for each. Only
// the transactions are timed: no client, socket or rule.
func (l *lab) commitEach(views int) float64 {
	const count = commandsInRun / 4
	db := must(store.Open(l.musterWith(views).home.Database()))
	defer db.Close()
	state := must(db.Load())
	var took time.Duration
	for n := range 2 * count {
		if n == count {
			took = 0 // it has warmed up, as the coordinator does
		}
		request := board.Request{ID: board.CommandID(rand.Text()), Source: board.SourceUser, Now: time.Now(), Command: nthCommand(n)}
		outcome := state.Apply(request)
		for ; state.Lacking(); outcome = state.Apply(request) {
			must(db.Recall(state))
		}
		check(outcome.Result.Err())
		began := time.Now()
		check(db.Commit(outcome.Changes, outcome.Events))
		took += time.Since(began)
	}
	return count / took.Seconds()
}
