package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) workAddCommand() *cobra.Command {
	var f contractFlags
	var from string
	var cmd *cobra.Command
	cmd = &cobra.Command{
		Use: "add [TITLE]", Short: "Draft an item, and print its id", SuggestFor: []string{"new", "create"},
		Long: `Draft an item, and print its id. Nothing runs until it is approved. Without a
goal, the title is the goal. --criterion, --check, --after and --attach can be
given several times.

With --from, the item starts with a copy of a view's changes, and its agents are
told what that conversation came to. The view gives the directory, the base and,
if there is none, the TITLE. It stays as it is.`,
		Example: `  muster work add "Add rate limits" --goal "100 requests a minute for each key" \
    --criterion "Answers 429 with Retry-After" --check "go test ./..." --approve`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !cmd.Flags().Changed("from") {
				return errors.New("TITLE is missing")
			}
			return asInUse(cmd, args)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, args []string) (err error) {
			if len(args) > 0 {
				f.Title = args[0]
			}
			if cmd.Flags().Changed("from") {
				if f.From, err = a.viewID(ctx, from); err != nil {
					return err
				}
			}
			f.Stated.Network, f.Stated.Sandbox = cmd.Flags().Changed("network"), cmd.Flags().Changed("sandbox")
			return a.addItem(ctx, f)
		}),
	}
	a.addContractFlags(cmd, &f)
	dirFlag(cmd, &f.Dir, "work on")
	baseFlag(cmd, &f.Base)
	cmd.Flags().StringVar(&from, "from", "", "a `VIEW` whose outcome and changes it takes over")
	completeFlag(cmd, "from", func(cmd *cobra.Command, _ []string, begun string) ([]string, cobra.ShellCompDirective) {
		return a.completeViews(cmd, nil, begun)
	})
	return cmd
}

func (a *app) addItem(ctx context.Context, f contractFlags) error {
	if err := f.read(); err != nil {
		return err
	}
	added, err := a.client.AddItem(ctx, f.NewItem)
	if err != nil {
		return err
	}
	if err := a.printID(added.Item); err != nil {
		return err
	}
	if err := a.approveOrAccept(ctx, added.Item, f); err != nil {
		return fmt.Errorf("%s is a draft: %w", added.Item, err)
	}
	item, err := a.client.Item(ctx, added.Item)
	if err != nil {
		return err
	}
	warnOfBase(item.BaseFacts)
	return a.emit(item, func() { a.hint(item.Stands()) })
}
