package api

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/home"
	"muster/internal/textutil"
)

// OpOutlook asks what approving an Item would allow, and what would stop its work. It is a query.
const OpOutlook Op = "outlook"

// Outlook is what the person should know before they leave an item to itself.
type Outlook struct {
	Writers []Writer `json:"writers"`
	// Readers plan, review and lead.
	Readers   []board.Identity `json:"readers"`
	Obstacles []Obstacle       `json:"obstacles"`
}

// Writer is what one agent may do when it writes.
type Writer struct {
	board.Identity
	Containment board.Containment `json:"containment"`
	// Beyond is what the person's own settings allow outside its sandbox.
	Beyond []string `json:"beyond,omitempty"`
}

// Obstacle is something that would stop unattended work.
type Obstacle struct {
	Kind  ObstacleKind `json:"kind"`
	Agent string       `json:"agent"`
	// Detail is the untrusted folder, or why there is no sandbox or no agent.
	Detail string `json:"detail,omitempty"`
	// Item will wait for the person to merge Awaited. Stackable is set if it could be on that instead.
	Item      board.ItemID `json:"item,omitempty"`
	Awaited   board.ItemID `json:"awaited,omitempty"`
	Stackable bool         `json:"stackable,omitempty"`
}

// ObstacleKind says what is wrong.
type ObstacleKind string

const (
	Untrusted   ObstacleKind = "untrusted"
	LoggedOut   ObstacleKind = "logged_out"
	NoSandbox   ObstacleKind = "no_sandbox"
	NoAgent     ObstacleKind = "no_agent"
	AwaitsMerge ObstacleKind = "awaits_merge"
)

// Outlook assesses an item as this process's environment would run it.
func (c *Client) Outlook(ctx context.Context, item board.ItemID) (Outlook, error) {
	response, err := c.query(ctx, Request{Op: OpOutlook, Item: item})
	return response.Outlook, err
}

// InstallSandbox is the remedy for one that cannot start.
const InstallSandbox = "install bubblewrap and socat (apt install bubblewrap socat), and allow user namespaces"

// Problem says what is wrong.
func (o Obstacle) Problem() string {
	switch o.Kind {
	case Untrusted:
		return o.Agent + " has not been told to trust " + home.Abbreviate(o.Detail)
	case AwaitsMerge:
		return fmt.Sprintf("because of --after, %s will wait until you merge %s", o.Item, o.Awaited)
	case NoAgent:
		return "it lacks an agent that it needs"
	case LoggedOut:
		return o.Agent + " is logged out"
	default:
		return o.Agent + " has no sandbox"
	}
}

// String adds what to do about it.
func (o Obstacle) String() string {
	start := func(args ...string) string {
		return textutil.CommandLine(append([]string{"muster", "new", "--agent", o.Agent}, args...))
	}
	switch o.Kind {
	case Untrusted:
		return o.Problem() + ", and will stop to ask; answer it once now: " + start("--dir", o.Detail, "--attach")
	case AwaitsMerge:
		text := fmt.Sprintf("%s; let that merge by itself: muster work edit %s --merge", o.Problem(), o.Awaited)
		if o.Stackable {
			text += fmt.Sprintf(`; or build on it: muster work edit %s --after "" --on %s`, o.Item, o.Awaited)
		}
		return text
	case NoAgent:
		return o.Detail
	case LoggedOut:
		return o.Problem() + "; log in to it, and let it finish one turn: " + start("hello")
	default:
		return o.Problem() + ", so it will stop at permission dialogs: " + o.Detail + "; " + InstallSandbox + ", and approve again"
	}
}

// May says what a writer may do, to follow its name.
func (w Writer) May(network bool) string {
	switch w.Containment {
	case board.Contained:
		may := "contained to the worktree and caches, with no network"
		if network {
			may = "contained to the worktree and caches, with the network"
		}
		if len(w.Beyond) > 0 {
			may += "; your own settings also allow " + board.Summarize(strings.Join(w.Beyond, ", "))
		}
		return may
	case board.Asks:
		return "may edit files, and asks before most else"
	case board.OwnMode:
		return "not contained by muster: its own settings decide"
	case board.Uncontained:
		return "not contained: may do all that you may, without asking"
	default:
		return "not contained by muster: a custom agent"
	}
}

// Powers says what the writers may do, in one line for those that may do the same.
func (o Outlook) Powers(network bool) (lines []string) {
	var mays []string
	names := map[string][]string{}
	for _, w := range o.Writers {
		may := w.May(network)
		if !slices.Contains(mays, may) {
			mays = append(mays, may)
		}
		names[may] = append(names[may], w.String())
	}
	for _, may := range mays {
		lines = append(lines, strings.Join(names[may], ", ")+": "+may)
	}
	return lines
}
