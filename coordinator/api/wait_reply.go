package api

import (
	"context"
	"fmt"
	"strings"

	"muster/board"
)

// AwaitReply waits for the end of the turn that a command's message starts, and returns that
// turn's reply, which is empty if the program gave none. A turn that was cut off for good is an error.
func (c *Client) AwaitReply(ctx context.Context, to board.Result, limit *Limit) (string, error) {
	if _, err := c.AwaitMessage(ctx, to, board.Confirmed, limit); err != nil {
		return "", err
	}
	state, err := c.AwaitView(ctx, to.View, limit, func(state *board.State, v *board.View) (bool, error) {
		m := state.Message(to.Message)
		if m != nil && m.Stage == board.Unknown { // the agent died before it had stored the prompt
			return false, fmt.Errorf("%s got no reply; %s", m.ID, MessageOf(state, m).Stands())
		}
		return m == nil || v.Answered(m), nil
	}, func(state *board.State) string {
		v := ViewOf(state, state.View(to.View))
		return strings.TrimSuffix(fmt.Sprintf("%s has no reply yet; %s is %s: %s", to.Message, v.Name, v.State, v.Summary), ": ")
	})
	if err != nil {
		return "", err
	}
	reply, err := c.passage(ctx, Search{ReplyTo: to.Message})
	if cut := cutOff[reply.Kind]; cut != "" {
		return "", fmt.Errorf("%s got no reply: %s's %s", to.Message, state.View(to.View).Name, strings.TrimSuffix(cut+": "+reply.Text, ": "))
	}
	return reply.Text, err
}

var cutOff = map[board.PassageKind]string{
	board.PassageFailed: "turn failed", board.PassageInterrupted: "turn was interrupted", board.PassageEnded: "session ended",
}
