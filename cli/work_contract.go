package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

// contractFlags are those that add and edit share.
type contractFlags struct {
	api.NewItem
	after           []string
	on              string
	approve, accept bool
}

func (a *app) addContractFlags(cmd *cobra.Command, f *contractFlags) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Goal, "goal", "", "the `GOAL` in full; - reads standard input")
	flags.StringArrayVar(&f.Criteria, "criterion", nil, "a `CRITERION` that the reviewer must find met")
	flags.StringArrayVar(&f.Checks, "check", nil, "a shell `COMMAND` that must exit 0")
	flags.StringArrayVar(&f.Attachments, "attach", nil, "a `FILE` for the agents, copied at once")
	a.addTermsFlags(cmd, f)
	flags.BoolVar(&f.approve, "approve", false, "approve it too")
	acceptFlag(cmd, &f.accept)
}

// addTermsFlags are those that import has too.
func (a *app) addTermsFlags(cmd *cobra.Command, f *contractFlags) {
	flags := cmd.Flags()
	choiceFlag(cmd, &f.Risk, "risk", board.Risks, "the `RISK` (default medium)")
	choiceFlag(cmd, &f.Workflow, "workflow", board.Workflows, "the `WORKFLOW` (default reviewed)")
	flags.StringVar(&f.Writer, "agent", "", "the `AGENT` that writes it, as name or name:model")
	flags.StringVar(&f.ReviewedBy, "reviewer", "", "the `AGENT` that reviews it, as name or name:model")
	completeFlag(cmd, "agent", a.completeAgents)
	completeFlag(cmd, "reviewer", a.completeAgents)
	flags.StringSliceVar(&f.after, "after", nil, "an `ITEM` that must be done first")
	flags.StringVar(&f.on, "on", "", "an `ITEM` on whose accepted commit to start, without waiting for its merge")
	numberFlag(cmd, &f.Priority, "priority", "a higher `NUMBER` goes first")
	numberFlag(cmd, &f.MaxTokens, "max-tokens", "ask you once it has used this `NUMBER` of tokens, cached ones aside; 0 is no limit")
	flags.BoolVar(&f.AutoMerge, "merge", false, "merge it as soon as it is accepted")
	flags.BoolVar(&f.PR, "pr", false, "open a pull request as soon as it is accepted, and see it through")
	flags.BoolVar(&f.Network, "network", false, "let its contained writers use the network")
	flags.BoolVar(&f.Sandbox, "sandbox", false, "confine its setup and checks too, with bubblewrap")
	for _, flag := range []string{"after", "on"} {
		completeFlag(cmd, flag, func(cmd *cobra.Command, _ []string, begun string) ([]string, cobra.ShellCompDirective) {
			return a.completeItems(cmd, nil, begun)
		})
	}
}

// read finishes the draft from the flags that are not yet in its terms.
func (f *contractFlags) read() (err error) {
	if strings.TrimSpace(f.Goal) != "" {
		if f.Goal, err = readProse(f.Goal); err != nil {
			return err
		}
	}
	var failed failures
	f.After, failed = each(f.after, itemID)
	if len(failed) > 0 {
		return failed
	}
	return f.On.UnmarshalText([]byte(f.on))
}

// approveOrAccept does what --approve and --accept ask for.
func (a *app) approveOrAccept(ctx context.Context, id board.ItemID, f contractFlags) error {
	switch {
	case f.approve:
		return a.approve(ctx, id, f.accept)
	case f.accept:
		return a.acceptForItem(ctx, id, true)
	}
	return nil
}
