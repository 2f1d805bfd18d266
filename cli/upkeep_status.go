package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"muster/internal/home"
	"muster/internal/textutil"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Describe the coordinator", Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			status, err := a.client.Status(ctx)
			if err != nil {
				return err
			}
			return a.emit(status, func() {
				a.fields(
					field{"version", status.Version},
					field{"coordinator", "pid " + strconv.Itoa(status.CoordinatorPID)},
					field{"board", textutil.Count(status.Views, "view") + ", " + textutil.Count(status.Sessions, "session")},
					field{"database", home.Abbreviate(status.Database)},
					field{"configuration", home.Abbreviate(status.Config)},
				)
			})
		}),
	}
}
