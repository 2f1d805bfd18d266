package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

// flagHelpWidth is what a flag's name leaves of 80 columns.
const flagHelpWidth = 52

// parsed is a flag that checks its own value, so a wrong one is wrong usage.
type parsed func(string) error

func (p parsed) Set(text string) error { return p(text) }
func (parsed) String() string          { return "" }
func (parsed) Type() string            { return "value" }

// choiceFlag adds a flag that takes one of the choices.
func choiceFlag[T ~string](cmd *cobra.Command, chosen *T, name string, choices []T, usage string) {
	addChoices(cmd, name, choices, usage, func(text string) (err error) {
		*chosen, err = choose(text, choices)
		return err
	})
}

// choicesFlag adds a flag that takes several of the choices, with commas.
func choicesFlag[T ~string](cmd *cobra.Command, chosen *[]T, name string, choices []T, usage string) {
	addChoices(cmd, name, choices, usage, func(text string) error {
		for word := range strings.SplitSeq(text, ",") {
			choice, err := choose(word, choices)
			if err != nil {
				return err
			}
			*chosen = append(*chosen, choice)
		}
		return nil
	})
}

func addChoices[T ~string](cmd *cobra.Command, name string, choices []T, usage string, set parsed) {
	cmd.Flags().Var(set, name, ansi.Wrap(usage+": "+strings.Join(asStrings(choices), ", "), flagHelpWidth, ""))
	completeFlag(cmd, name, cobra.FixedCompletions(asStrings(choices), cobra.ShellCompDirectiveNoFileComp))
}

func choose[T ~string](word string, choices []T) (T, error) {
	if choice := T(strings.TrimSpace(word)); slices.Contains(choices, choice) {
		return choice, nil
	}
	return "", errors.New("the choices are " + strings.Join(asStrings(choices), ", "))
}

func asStrings[T ~string](values []T) (words []string) {
	for _, value := range values {
		words = append(words, string(value))
	}
	return words
}

func (a *app) timeoutFlag(cmd *cobra.Command, limit *api.Limit) {
	cmd.Flags().Var(parsed(func(text string) error {
		length, err := time.ParseDuration(strings.TrimSpace(text))
		if err != nil || length < 0 {
			return errors.New("it should be a length of time, such as 30s")
		}
		*limit, a.timeout = *api.Within(length), &length
		return nil
	}), "timeout", "stop waiting after this `DURATION`, with exit code 4")
}

// numberFlag adds a flag that takes a decimal number. The flag package's own
// would read 010 as eight.
func numberFlag[T int | int64](cmd *cobra.Command, number *T, name, usage string) {
	cmd.Flags().Var(parsed(func(text string) error {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil {
			return errors.New("it should be a whole number")
		}
		*number = T(n)
		return nil
	}), name, usage)
}

func dirFlag(cmd *cobra.Command, dir *string, purpose string) {
	cmd.Flags().StringVar(dir, "dir", "", "the `DIRECTORY` to "+purpose+" (default: this one, or with --machine the home directory there)")
	completeFlag(cmd, "dir", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
}

func baseFlag(cmd *cobra.Command, base *string) {
	cmd.Flags().StringVar(base, "base", "", "the `BRANCH` to start from, such as origin/main (default: .muster.toml's, or the current)")
}

func sizeFlag(cmd *cobra.Command, size *board.Size) {
	usage := fmt.Sprintf("size as `COLSxROWS`, until you attach (default %dx%d)", board.DefaultSize.Cols, board.DefaultSize.Rows)
	cmd.Flags().Var(parsed(func(text string) error {
		cols, rows, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "x")
		var colsErr, rowsErr error
		size.Cols, colsErr = strconv.Atoi(cols)
		size.Rows, rowsErr = strconv.Atoi(rows)
		if colsErr != nil || rowsErr != nil || size.Cols < 1 || size.Rows < 1 {
			return errors.New("it should be columns and rows, such as 80x24")
		}
		return nil
	}), "size", usage)
}
