package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"muster/board"
)

func fileFlag(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVar(files, "file", nil, "a picture or other `FILE` to go with the message; repeatable")
}

// textOrFiles accepts a VIEW and a TEXT, for which files may stand in.
func textOrFiles(files *[]string) cobra.PositionalArgs {
	return cobra.MatchAll(asInUse, func(_ *cobra.Command, args []string) error {
		if len(args) < 2 && len(*files) == 0 {
			return errors.New("TEXT is missing")
		}
		return nil
	})
}

// readMessage is [readText] for an argument that may be missing, or empty, if there are files.
func readMessage(arg, files []string) (text string, err error) {
	if len(arg) > 0 {
		text, err = textOrInput(arg[0])
	}
	return text, cmp.Or(err, board.CheckMessage(text, len(files)))
}
