package cli

import "github.com/spf13/cobra"

// Tree returns the commands for a generator of documentation. They cannot be run.
func Tree() *cobra.Command { return new(app).root() }
