package cli

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

func TestEveryCommandThatTheSkillShowsParses(t *testing.T) {
	var shown []string
	for _, code := range regexp.MustCompile("(?s)```sh\n(.*?)\n```|`(muster [^`]+)`").FindAllStringSubmatch(skill, -1) {
		shown = append(shown, strings.Split(code[1]+code[2], "\n")...)
	}
	if len(shown) < 10 {
		t.Fatalf("only these commands were found: %q", shown)
	}
	for _, line := range shown {
		words, err := shell.Fields(line, nil)
		if err != nil || words[0] != "muster" {
			t.Fatalf("%s is no command of muster's (%v)", line, err)
		}
		root := Tree()
		checkHelpTopics(root)
		cmd, rest, err := root.Find(words[1:])
		if err = cmp.Or(err, cmd.ParseFlags(rest)); err == nil {
			err = cmp.Or(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags())
		}
		if err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
}
