package cli

import (
	_ "embed"
	"strings"

	"github.com/spf13/cobra"
)

//go:embed skill.md
var skill string

func (a *app) skillCommand() *cobra.Command {
	return &cobra.Command{
		Use: "skill", Short: "Print instructions that teach an agent to lead others",
		Long: `Print instructions that teach an agent to start other agents, ask them things
and wait for them. Save the text as a SKILL.md where your agent looks for
skills, or add it to a prompt. muster installs nothing itself.`,
		Example: "  mkdir -p ~/.claude/skills/muster\n  muster skill > ~/.claude/skills/muster/SKILL.md",
		Args:    asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			return ran(a.emit(struct {
				Skill string `json:"skill"`
			}{skill}, func() { a.println(strings.TrimSpace(skill)) }))
		},
	}
}
