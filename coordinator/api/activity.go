package api

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"muster/board"
	"muster/host/agent"
)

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
	problems := []string{v.Session.Status.Degraded, v.Failure.Message, v.MergeRefused, v.Cleanup.Note()}
	if v.Session.Ending != board.EndExited {
		problems = append(problems, v.Session.EndNote)
	}
	if historian, ok := agent.New(v.Program.Agent).(agent.Historian); ok && v.Conversation.ID != "" {
		a.History, err = historian.History(v.Conversation)
		a.Recorded = err == nil
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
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
