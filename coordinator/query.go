package coordinator

import (
	"os"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/build"
)

// These run on the loop's goroutine.

// list has, with all, the archived views too: those whose name or id begins with the prefix.
func (c *coordinator) list(all bool, prefix string) (views []api.View) {
	if all {
		c.state.Need(board.Want{AllViews: prefix == "", Prefix: prefix})
	}
	for _, v := range c.state.Views() {
		if !v.Archived || all && (strings.HasPrefix(v.Name, prefix) || strings.HasPrefix(v.ID.String(), prefix)) {
			views = append(views, api.ViewOf(c.state, v))
		}
	}
	return views
}

func (c *coordinator) find(ref string) (board.ViewID, error) {
	v, err := c.state.Find(ref)
	if err != nil {
		return 0, err
	}
	return v.ID, nil
}

func (c *coordinator) show(ref string) ([]api.View, error) {
	v, err := c.state.Find(ref)
	if err != nil {
		return nil, err
	}
	view := api.ViewOf(c.state, v)
	view.Command, view.Reply = v.Program.Argv, v.Reply
	return []api.View{view}, nil
}

func (c *coordinator) queue(ref string, all bool) ([]api.Message, error) {
	v, err := c.state.Find(ref)
	if err != nil {
		return nil, err
	}
	queue := c.state.Queue(v.ID)
	if all {
		queue = slices.Concat(c.state.Finished(v.ID), queue)
	}
	messages := make([]api.Message, len(queue))
	for i, m := range queue {
		messages[i] = api.MessageOf(c.state, m)
	}
	return messages, nil
}

func (c *coordinator) status() api.Status {
	status := api.Status{Version: build.Version(), CoordinatorPID: os.Getpid(), Database: c.home.Database(), Config: c.home.Config}
	status.WorkPaused, status.LoggedOut = c.state.Controls().Paused, c.state.Controls().LoggedOut
	for _, v := range c.state.Views() {
		if !v.Archived {
			status.Views++
		}
		if v.Session.Hosted() {
			status.Sessions++
		}
	}
	return status
}

func (c *coordinator) items(only board.ItemID, all bool) (items []api.Item, err error) {
	if only != 0 {
		it, err := c.state.FindItem(only)
		if err != nil {
			return nil, err
		}
		return []api.Item{api.ItemOf(c.state, it)}, nil
	}
	c.state.Need(board.Want{AllItems: all})
	for _, it := range c.state.Items() {
		if all || !it.Archived {
			items = append(items, api.ItemOf(c.state, it))
		}
	}
	return items, nil
}
