package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/textutil"
)

func (a *app) adoptCommand() *cobra.Command {
	var start startFlags
	cmd := &cobra.Command{
		Use: "adopt [ID]", Short: "Take up a conversation that began outside muster",
		Long: `Take up a conversation that began outside muster, in its own directory, and
print its view's id. First quit any agent that still has it open. ID is the
agent's id for the conversation, or the beginning of that id. Without an ID,
list the built-in agents' recent conversations and, on a terminal, ask which.`,
		Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, args []string) error {
			past, err := a.chooseConversation(ctx, start.Agent, args)
			if err != nil || past.ID == "" {
				return err
			}
			start.Agent, start.Dir = past.Agent, past.Dir
			start.Adopt, start.Topic = past.Conversation, past.Title
			return a.start(ctx, start)
		}),
	}
	cmd.Flags().StringVar(&start.Agent, "agent", "", "look only at this `AGENT`'s conversations")
	start.addFlags(cmd, "the conversation")
	completeFlag(cmd, "agent", a.completeAgents)
	return cmd
}

// chooseConversation returns none if all that was wanted was the list.
func (a *app) chooseConversation(ctx context.Context, of string, args []string) (none api.Conversation, err error) {
	recent, err := a.client.Adoptable(ctx, of)
	if err != nil {
		return none, err
	}
	switch {
	case len(args) > 0:
		return a.findConversation(ctx, recent, args[0])
	case len(recent) > 0 && a.watched() && terminal().Check() == nil:
		return a.pickConversation(recent)
	}
	return none, a.emit(recent, func() { a.printConversations(recent, "ID", func(i int) string { return recent[i].ID }) })
}

func (a *app) findConversation(ctx context.Context, recent []api.Conversation, id string) (none api.Conversation, err error) {
	begins := func(whole string) bool { return id != "" && strings.HasPrefix(whole, id) }
	if i := slices.IndexFunc(recent, func(past api.Conversation) bool { return past.ID == id }); i >= 0 {
		return recent[i], nil
	}
	switch recent = slices.DeleteFunc(recent, func(past api.Conversation) bool { return !begins(past.ID) }); {
	case len(recent) == 1:
		return recent[0], nil
	case len(recent) > 1:
		return none, board.Refuse(board.Invalid, "%d conversations begin with %q; give more of the id", len(recent), id)
	}
	views, err := a.client.List(ctx, false)
	if err != nil {
		return none, err
	}
	if i := slices.IndexFunc(views, func(v api.View) bool { return begins(v.Conversation) }); i >= 0 {
		return none, board.Refuse(board.Invalid, "that conversation is already %s (%s); fork it instead", views[i].Name, views[i].ID)
	}
	return none, board.Refuse(board.NotFound, "no recent conversation is called %q; muster adopt lists them", id)
}

// maxOffered is how many conversations a person is asked to choose from.
const maxOffered = 20

func (a *app) pickConversation(recent []api.Conversation) (none api.Conversation, err error) {
	offered := recent[:min(len(recent), maxOffered)]
	a.printConversations(offered, "#", func(i int) string { return strconv.Itoa(i + 1) })
	if len(recent) > len(offered) {
		a.hint("For older ones: muster adopt | less")
	}
	fmt.Fprint(a.stdout, "Adopt which? (Enter for none) ")
	if err := a.stdout.Flush(); err != nil {
		return none, err
	}
	answer := readAnswer()
	if answer == "" {
		return none, nil
	}
	if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(offered) {
		return offered[n-1], nil
	}
	return none, fmt.Errorf("%q is not one of the numbers", answer)
}

func (o *output) printConversations(recent []api.Conversation, key string, keyOf func(int) string) {
	if len(recent) == 0 {
		o.hint("The built-in agents have no recent conversation that is not on the board.")
		return
	}
	var rows [][]string
	for i, past := range recent {
		rows = append(rows, []string{
			o.cell(bold, keyOf(i)), o.cell(plain, past.Agent), o.cell(faint, textutil.Age(time.Since(past.At))),
			o.cell(plain, home.Abbreviate(past.Dir)), board.Summarize(past.Title),
		})
	}
	o.table(key+" AGENT AGO DIRECTORY TITLE", rows)
}
