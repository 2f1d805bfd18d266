package board_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"muster/board"
)

var seeds = flag.Uint64("seeds", 0, "how many random transcripts to play, in place of the default")

// moves are transcript lines in which V and M stand for some view and message.
// Hosts are not held to what a real one would report.
var moves = []string{
	`new "go"`, `new shell`, `new cols=-1`,
	`send V "one"`, `send V "two"`, `send V "now" now`, `send V "keyed" key=k`, `send V ""`,
	`edit M "edited"`, `move M to=1`, `move M to=3`, `drop M`, `resend M`, `release V`, `release V`,
	`done V`, `hold V`, `reopen V`, `stop V`, `resume V`, `interrupt V`,
	`pin V`, `unpin V`, `rename V "name"`, `rename V ""`, `archive V`, `unarchive V`, `unarchive V env=new`,
	`host V started`, `host V started`, `host V idle`, `host V idle`, `host V idle gate=draft`, `host V idle attached`,
	`host V working`, `host V blocked dialog=permission`, `host V progress "step"`, `host V reply "Which?"`,
	`host V finishes`, `host V finishes`, `host V fails transient`, `host V fails limit`, `host V fails auth`, `host V turn_ended`,
	`host V prompted`, `host V interrupted`, `host V exited crashed`, `host V exited parked`,
	`host V delivers M`, `host V delivers M`, `host V accepted M`, `host V applied M final`, `host V confirmed M`,
	`host V declined M`, `host V rejected M`, `host V unknown M`,
	`host V dies`, `host V dies found`, `host V dies missing`, `host_gone V`, `swept V`, `connected V`,
	`wait 1s`, `wait 15s`, `wait 3m`, `set park_after=2m`, `set max_idle=1`, `set pause_on_question=true`,
}

func randomMove(random *rand.Rand, w *world) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	view, message := board.ViewID(1+random.IntN(2)), board.MessageID(1+random.IntN(9))
	if queue := w.state.Queue(view); len(queue) > 0 && random.IntN(5) > 0 {
		message = queue[random.IntN(min(len(queue), 2))].ID
	}
	move := strings.NewReplacer("V", view.String(), "M", message.String()).Replace(pick(moves...))
	if random.IntN(4) == 0 && !strings.HasPrefix(move, "set") {
		move += " " + pick("by=agent", "from=v2", "revision=3", fmt.Sprint("id=", random.IntN(20)))
	}
	return move
}

// TestPromisesHoldWhateverHappens plays seeded random transcripts, and prints
// the one that breaks a promise.
func TestPromisesHoldWhateverHappens(t *testing.T) { playAtRandom(t, 150, "given idle", randomMove) }

func playAtRandom(t *testing.T, runs uint64, first string, next func(*rand.Rand, *world) string) {
	const length = 80
	for seed := range cmp.Or(*seeds, runs) {
		random, w := rand.New(rand.NewPCG(seed, 0)), newWorld()
		a := &auditor{state: w.state, mirror: board.NewState(board.Changes{}), handedOut: map[any]string{}}
		var played []string
		check := func(err error) {
			if err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, strings.Join(played, "\n"))
			}
		}
		w.decide = func(r board.Request) board.Outcome {
			outcome, err := a.apply(r)
			check(err)
			return outcome
		}
		new(shadow).beside(w, check)
		for move := first; len(played) < length; move = next(random, w) {
			played, w.last = append(played, move), board.Outcome{}
			w.step(parseLine("random", move))
		}
		check(a.unaltered())
	}
}

// auditor follows a state as a subscriber does.
type auditor struct {
	state, mirror *board.State
	// handedOut holds every row that was ever published, as it was then.
	handedOut map[any]string
}

func asJSON(row any) string {
	data, err := json.Marshal(row)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func (a *auditor) handOut(c board.Changes) {
	for _, v := range c.Views {
		a.handedOut[v] = asJSON(v)
	}
	for _, m := range c.Messages {
		a.handedOut[m] = asJSON(m)
	}
	for _, it := range c.Items {
		a.handedOut[it] = asJSON(it)
	}
}

func (a *auditor) unaltered() error {
	for row, was := range a.handedOut {
		if asJSON(row) != was {
			return fmt.Errorf("a row was altered in place, from\n%s\nto\n%s", was, asJSON(row))
		}
	}
	return nil
}

// mirrored reports a difference between the state and the subscriber's copy.
func (a *auditor) mirrored(after string) error {
	if got, want := rowsOf(a.state), rowsOf(a.mirror); !reflect.DeepEqual(got, want) {
		return fmt.Errorf("after %s the state is\n%s\nand its changes lead to\n%s", after, asJSON(got), asJSON(want))
	}
	return nil
}

// apply applies a request, undoes it and applies it again.
func (a *auditor) apply(r board.Request) (board.Outcome, error) {
	state, mirror := a.state, a.mirror
	first := state.Apply(r)
	if first.Result.Refusal != nil && (a.mirrored("a refusal") != nil || !first.Changes.Empty() || len(first.Effects) > 0) {
		return first, fmt.Errorf("the refusal %q changed something", first.Result.Refusal.Message)
	}
	first.Undo()
	if err := a.mirrored("undo"); err != nil {
		return first, err
	}

	outcome := state.Apply(r)
	again := visible(outcome)
	if !reflect.DeepEqual(again, first) {
		return outcome, fmt.Errorf("after undo the outcome is\n%+v\nnot\n%+v", again, first)
	}
	err := cmp.Or(
		auditFence(mirror, state, r, outcome), auditMessages(mirror, state, r, outcome),
		auditItems(mirror, state, r, outcome), auditWorktrees(mirror, state, r, outcome),
	)
	mirror.Merge(outcome.Changes)
	a.handOut(outcome.Changes)
	return outcome, cmp.Or(err, a.mirrored(string(r.Command.Kind())))
}

// auditFence checks that only the person changes a verdict, or starts anything under one.
func auditFence(before, after *board.State, r board.Request, outcome board.Outcome) error {
	_, observed := r.Command.(board.Observe)
	byPerson := r.Source == board.SourceUser && before.SourceFrom(r.From) == board.SourceUser ||
		observed && slices.ContainsFunc(outcome.Events, func(e board.Event) bool { return e.Kind == "prompted" })
	for _, old := range before.Views() {
		v := after.View(old.ID)
		switch {
		case v.Verdict != old.Verdict && !byPerson:
			return fmt.Errorf("the verdict on %s changed without the person", v.ID)
		case v.Verdict != "" && v.Session.Instance != old.Session.Instance && !byPerson && !old.Session.Again:
			return fmt.Errorf("a session of %s started under a verdict", v.ID)
		case v.Archived && v.Session.Running():
			return fmt.Errorf("%s runs in the archive", v.ID)
		case v.Verdict != "" && slices.ContainsFunc(after.Queue(v.ID), (*board.Message).InFlight):
			return fmt.Errorf("a message to %s is in flight under a verdict", v.ID)
		}
	}
	return nil
}

// auditMessages checks that no message is lost, doubled or offered out of turn.
func auditMessages(before, after *board.State, r board.Request, outcome board.Outcome) error {
	_, resent := r.Command.(board.Resend)
	_, dropped := r.Command.(board.Drop)
	for _, m := range outcome.Changes.Messages {
		old := before.Message(m.ID)
		switch offered := m.InFlight() && (old == nil || m.Ticket() != old.Ticket()); {
		case offered && after.View(m.View).Session.Status.Input != board.InputOpen:
			return fmt.Errorf("%s was offered at a closed gate", m.ID)
		case offered && m.Paused:
			return fmt.Errorf("%s was offered while paused", m.ID)
		case old == nil:
		case !resent && (m.Attempt != old.Attempt || m.Stage == board.Queued && old.Stage != board.Queued):
			return fmt.Errorf("%s went from %s back into the queue without a resend", m.ID, old.Stage)
		case !dropped && m.Stage == board.Dropped && m.Author != board.SourceSystem && after.View(m.View).Item == 0:
			return fmt.Errorf("%s was dropped unasked", m.ID)
		}
	}
	for _, v := range after.Views() {
		inFlight := slices.DeleteFunc(after.Queue(v.ID), func(m *board.Message) bool { return !m.InFlight() })
		if len(inFlight) > 1 {
			return fmt.Errorf("%s has %d messages in flight", v.ID, len(inFlight))
		}
	}
	return nil
}
