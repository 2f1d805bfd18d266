package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"muster/board"
)

// flagHelpWidth is what a flag's name leaves of 80 columns.
const flagHelpWidth = 52

// parsed is a flag that checks its own value, so a wrong one is wrong usage.
type parsed func(string) error

func (p parsed) Set(text string) error { return p(text) }
func (parsed) String() string          { return "" }
func (parsed) Type() string            { return "value" }

// choiceFlag adds a flag that takes one of the choices or, with commas, several.
func choiceFlag[T ~string](cmd *cobra.Command, chosen *[]T, name string, choices []T, usage string) {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	cmd.Flags().Var(parsed(func(text string) error {
		for word := range strings.SplitSeq(text, ",") {
			if word = strings.TrimSpace(word); !slices.Contains(words, word) {
				return errors.New("the choices are " + strings.Join(words, ", "))
			}
			*chosen = append(*chosen, T(word))
		}
		return nil
	}), name, ansi.Wrap(usage+": "+strings.Join(words, ", "), flagHelpWidth, ""))
	completeFlag(cmd, name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// forever is the time limit of a wait that has none.
const forever time.Duration = -1

func timeoutFlag(cmd *cobra.Command, limit *time.Duration) {
	*limit = forever
	cmd.Flags().Var(parsed(func(text string) (err error) {
		if *limit, err = time.ParseDuration(strings.TrimSpace(text)); err != nil || *limit < 0 {
			return errors.New("it should be a length of time, such as 30s")
		}
		return nil
	}), "timeout", "stop waiting after this `DURATION`, with exit code 4")
}

func sizeFlag(cmd *cobra.Command, size *board.Size) {
	usage := fmt.Sprintf("`COLSxROWS` until somebody attaches (default %dx%d)", board.DefaultSize.Cols, board.DefaultSize.Rows)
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

// textMark hides the dash that begins a text from the flag parser. No argument can contain it.
const textMark = "\x00"

// markTexts lets a text such as "- first point" be an argument. It cannot be a
// flag, because no flag has white space in its name.
func markTexts(root *cobra.Command, args []string) []string {
	cmd, _, _ := root.Find(args) // running it reports a wrong command
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		switch flag := cmd.Flag(strings.TrimPrefix(name, "--")); {
		case !strings.HasPrefix(name, "-"):
		case strings.ContainsFunc(name, unicode.IsSpace):
			args[i] = textMark + args[i]
		case flag != nil && flag.NoOptDefVal == "" && !hasValue:
			i++ // its value is taken as it is
		}
	}
	return args
}

func unmarked(args ...string) []string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = strings.TrimPrefix(arg, textMark)
	}
	return texts
}

// readText returns an argument, or for "-" the standard input, if it can be a message.
func readText(arg string) (string, error) {
	if arg == "-" {
		data, err := io.ReadAll(io.LimitReader(os.Stdin, board.MaxMessageBytes+1))
		if err != nil {
			return "", err
		}
		arg = string(data)
	}
	return arg, board.CheckText(arg)
}
