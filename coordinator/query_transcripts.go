package coordinator

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/agent"
)

func (c *coordinator) activity(ctx context.Context, request api.Request) (api.Response, error) {
	var snapshot board.Changes
	err := c.read(func() (err error) {
		if _, err = c.state.FindView(request.View); err == nil {
			snapshot, err = interest{view: request.View}.snapshot(c.state, 0, false)
		}
		return err
	})
	if err != nil {
		return api.Response{}, err
	}
	state := board.NewState(snapshot)
	a := activityOf(state, state.View(request.View))
	if !a.Recorded {
		if a.Entries, err = c.ownRecord(state, request.View); err != nil {
			return api.Response{}, err
		}
	}
	noteMentions(&a, state.View(request.View))
	err = c.events(ctx, api.Request{Ref: request.View.String()}, func(page api.Response) error {
		a.Events = append(a.Events, page.Events...)
		a.Events = a.Events[max(len(a.Events)-api.MaxActivityEvents, 0):]
		return ctx.Err()
	})
	return api.Response{Activity: a}, err
}

func activityOf(state *board.State, v *board.View) (a api.Activity) {
	problems := []string{v.Session.Status.Degraded, v.Failure.Message, v.MergeRefused, v.Cleanup.Note()}
	if v.Session.Ending != board.EndExited {
		problems = append(problems, v.Session.EndNote)
	}
	if historian, ok := agent.New(v.Program.Agent).(agent.Historian); ok && v.Conversation.ID != "" {
		history, err := historian.History(v.Conversation)
		a = api.Activity{Entries: history.Entries, Usage: history.Usage, Partial: history.Partial, Recorded: err == nil}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, "its transcript cannot be read: "+err.Error())
		}
	}
	a.Diagnostics = slices.DeleteFunc(problems, func(problem string) bool { return problem == "" })
	return a
}

// noteMentions lists the files and references that the entries name.
func noteMentions(a *api.Activity, v *board.View) {
	for _, e := range a.Entries {
		switch {
		case e.Kind == board.EntryEdit && e.Ending == board.EndedWell:
			a.Files = moveLast(a.Files, e.Text)
		case e.Spoken():
			for _, reference := range board.References(e.Text) {
				a.References = moveLast(a.References, reference)
			}
		}
	}
	if v.Reference != "" {
		a.References = moveLast(a.References, v.Reference)
	}
}

// ownRecord stands in for a transcript: the messages that were sent, and the replies that were kept.
func (c *coordinator) ownRecord(state *board.State, view board.ViewID) (entries []board.Entry, err error) {
	for _, m := range slices.Concat(state.Finished(view), state.Queue(view)) {
		if m.Reached(board.Applied) {
			entries = append(entries, board.Entry{Kind: board.EntryPrompt, At: m.Offer.At, Text: m.Typed()})
		}
	}
	replies, err := c.store.Replies(view, board.KeptMessages)
	for _, reply := range slices.Backward(replies) {
		entries = append(entries, board.Entry{Kind: board.EntryReply, At: reply.At, Text: reply.Text})
	}
	// A turn's end and the next offer may share a moment.
	slices.SortStableFunc(entries, func(a, b board.Entry) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(b.Kind, a.Kind)) })
	return entries, err
}

func moveLast(list []string, last string) []string {
	return append(slices.DeleteFunc(list, func(other string) bool { return other == last }), last)
}

// adoptable finds none of an agent whose files cannot be read.
func (c *coordinator) adoptable(_ context.Context, request api.Request) (response api.Response, err error) {
	if _, builtin := agent.Find(request.Agent); request.Agent != "" && !builtin {
		return response, board.Refuse(board.Invalid, "%q is not a built-in agent, so muster cannot read its conversations", request.Agent)
	}
	owned := map[string]bool{}
	err = c.read(func() error {
		for _, v := range c.state.Views() {
			owned[v.Conversation.ID] = owned[v.Conversation.ID] || !v.Archived
		}
		return nil
	})
	for _, builtin := range agent.Builtins {
		historian, ok := builtin.New().(agent.Historian)
		if !ok || request.Agent != "" && request.Agent != builtin.Name {
			continue
		}
		for _, past := range historian.Recent(request.Env) {
			if !owned[past.ID] {
				response.Conversations = append(response.Conversations, api.Conversation(past))
			}
		}
	}
	slices.SortStableFunc(response.Conversations, func(a, b api.Conversation) int { return b.At.Compare(a.At) })
	return response, err
}
