package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"muster/board"
)

func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("there is no command %q", args[0])
}

// checkHelpTopics makes it wrong usage to ask for help on a command that there is not.
func checkHelpTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // it has just been added
	help.Args = func(_ *cobra.Command, args []string) error {
		topic, rest, _ := root.Find(args) // it fails only under a command that does not check its arguments
		if !topic.HasSubCommands() {
			return nil
		}
		return noSuchCommand(topic, rest)
	}
}

// asInUse accepts the arguments that a command's Use names: each one that is not
// in brackets, and any number more after "...".
func asInUse(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	switch n := len(args); {
	case n < len(names) && !strings.HasPrefix(names[n], "["):
		return fmt.Errorf("%s is missing", strings.TrimSuffix(names[n], "..."))
	case n > len(names) && !strings.HasSuffix(cmd.Use, "..."):
		return tooMany(args[len(names)])
	}
	return nil
}

func tooMany(arg string) error {
	return fmt.Errorf("%.40q is one argument too many; a text with spaces needs quotes", arg)
}

// checkUTF8 refuses what JSON would quietly alter on its way to the coordinator.
func checkUTF8(args []string) error {
	for _, arg := range args {
		if !utf8.ValidString(arg) {
			return board.Refuse(board.Invalid, "%.40q is not valid UTF-8", arg)
		}
	}
	return nil
}

// asksForJSON is for a command line whose flags could not all be parsed.
func asksForJSON(args []string) bool {
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		args = args[:dashes]
	}
	return slices.Contains(args, "--json")
}

// textMark hides the dash that begins a text from the flag parser. No argument can contain it.
const textMark = "\x00"

// takesAnyWord is the annotation of a command to which a flag that it lacks is a word like any other.
const takesAnyWord = "takes any word"

// setArgs lets a text such as "- first point" be an argument. It cannot be a
// flag, because no flag has white space in its name.
func setArgs(root *cobra.Command, args []string) {
	cmd, _, _ := root.Find(args) // running it reports a wrong command
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		switch flag := cmd.Flag(strings.TrimPrefix(name, "--")); {
		case !strings.HasPrefix(name, "-"):
		case strings.ContainsFunc(name, unicode.IsSpace), flag == nil && cmd.Annotations[takesAnyWord] != "" && name != "-h" && name != "--help":
			args[i] = textMark + args[i]
		case flag != nil && flag.NoOptDefVal == "" && !hasValue:
			i++ // its value is taken as it is
		}
	}
	root.SetArgs(args)
	hideMarks(root)
}

// hideMarks keeps [textMark] from a command and all those below it.
func hideMarks(cmd *cobra.Command) {
	cmd.Args, cmd.RunE = unmarking(cmd.Args), unmarking(cmd.RunE)
	for _, sub := range cmd.Commands() {
		hideMarks(sub)
	}
}

func unmarking(use func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	if use == nil {
		return nil
	}
	return func(cmd *cobra.Command, args []string) error {
		texts := make([]string, len(args))
		for i, arg := range args {
			texts[i] = strings.TrimPrefix(arg, textMark)
		}
		return use(cmd, texts)
	}
}
