package api

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"muster/board"
	"muster/host/agent"
)

// What a client does with a view beyond one plain command. Those are in package
// board: [board.AskPlan] and [board.ApprovePlan] plan first, [board.Seen] clears
// [board.View.Unread], and [Start] has Fork and Adopt. A new [board.Alert] on a
// view or an item is an open board's cue to ring the terminal; the coordinator
// does the other notifications.

// Activity is what has happened in a view, as its agent reported it.
type Activity struct {
	agent.History
	// Recorded is false if the agent keeps no record that muster can read. The
	// entries are then the messages that it was sent, and its last reply.
	Recorded bool `json:"recorded"`
	// Files are those that it changed, and References the issues and pull
	// requests that were named, each with the latest last.
	Files      []string      `json:"files"`
	References []string      `json:"references"`
	Events     []board.Event `json:"events"`
	// Diagnostics say what is wrong with the session, if anything is.
	Diagnostics []string `json:"diagnostics"`
}

// MaxActivityEvents is how many of a view's latest events its activity has.
const MaxActivityEvents = 200

// Activity reads a view's transcript and events.
func (c *Client) Activity(ctx context.Context, view board.ViewID) (a Activity, err error) {
	state, err := c.Await(ctx, view, func(*board.State, *board.View) (bool, error) { return true, nil })
	if err != nil {
		return a, err
	}
	v := state.View(view)
	problems := []string{v.Session.Status.Degraded, v.Failure.Message, v.Session.EndNote, v.MergeRefused, v.Cleanup.Kept}
	if historian, ok := agent.New(v.Program.Agent).(agent.Historian); ok && v.Conversation.ID != "" {
		a.History, err = historian.History(v.Conversation)
		if a.Recorded = err == nil; err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, "its transcript cannot be read: "+err.Error())
		}
	}
	if !a.Recorded {
		a.Entries = ownRecord(state, v)
	}
	a.Diagnostics = slices.DeleteFunc(problems, func(problem string) bool { return problem == "" })
	a.index(v.Reference)
	for event, err := range c.Events(ctx, view.String(), false) {
		if err != nil {
			return a, err
		}
		a.Events = append(a.Events[max(len(a.Events)-MaxActivityEvents+1, 0):], event)
	}
	a.Entries, a.Files, a.References, a.Events = list(a.Entries), list(a.Files), list(a.References), list(a.Events)
	return a, nil
}

func ownRecord(state *board.State, v *board.View) (entries []agent.Entry) {
	for _, m := range slices.Concat(state.Finished(v.ID), state.Queue(v.ID)) {
		if m.Reached(board.Applied) {
			entries = append(entries, agent.Entry{Kind: agent.EntryPrompt, At: m.Offer.At, Text: m.Text})
		}
	}
	if v.Reply != "" {
		entries = append(entries, agent.Entry{Kind: agent.EntryReply, At: v.Since, Text: v.Reply})
	}
	return entries
}

func (a *Activity) index(latestReference string) {
	for _, e := range a.Entries {
		switch {
		case e.Kind == agent.EntryEdit && e.Ending == agent.EndedWell:
			a.Files = moveLast(a.Files, e.Text)
		case e.Kind == agent.EntryPrompt || e.Kind == agent.EntryReply:
			for _, reference := range board.References(e.Text) {
				a.References = moveLast(a.References, reference)
			}
		}
	}
	if latestReference != "" {
		a.References = moveLast(a.References, latestReference)
	}
}

func moveLast(list []string, last string) []string {
	return append(slices.DeleteFunc(list, func(other string) bool { return other == last }), last)
}

// Adoptable lists the built-in agents' recent conversations that no view on the
// board has, newest first. An agent whose files cannot be read has none.
func (c *Client) Adoptable(ctx context.Context) ([]agent.Past, error) {
	views, err := c.List(ctx, false)
	if err != nil {
		return nil, err
	}
	all := []agent.Past{}
	for _, builtin := range agent.Builtins {
		if historian, ok := builtin.New().(agent.Historian); ok {
			recent, _ := historian.Recent(os.Environ())
			all = append(all, recent...)
		}
	}
	slices.SortStableFunc(all, func(a, b agent.Past) int { return b.At.Compare(a.At) })
	return slices.DeleteFunc(all, func(past agent.Past) bool {
		return slices.ContainsFunc(views, func(v View) bool { return v.Conversation == past.ID })
	}), nil
}

// MergeView merges a view's worktree into its base, and returns once that has
// landed or been refused.
func (c *Client) MergeView(ctx context.Context, view board.ViewID) error {
	if _, err := c.Do(ctx, board.MergeView{View: view}); err != nil {
		return err
	}
	_, err := c.Await(ctx, view, func(_ *board.State, v *board.View) (bool, error) {
		if v.MergeRefused != "" {
			return true, board.Refuse(board.WouldLoseWork, "%s was not merged: %s", v.Name, v.MergeRefused)
		}
		return !v.Merging.UnderWay(), nil
	})
	return err
}
