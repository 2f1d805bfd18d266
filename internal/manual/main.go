// Command manual writes the man pages and shell completions of the packages into
// a directory. It is apart from muster so that no hook pays for its imports.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"muster/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: manual DIRECTORY")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	for _, dir := range []string{man, completions} {
		if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
			return err
		}
	}
	root := cli.Tree()
	root.DisableAutoGenTag = true
	keepLiteral(root)
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "muster", Manual: "muster manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "muster.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_muster")),
		root.GenFishCompletionFile(filepath.Join(completions, "muster.fish"), true),
	)
}

// keepLiteral escapes the help, which cobra reads as Markdown on its way to a man page.
func keepLiteral(cmd *cobra.Command) {
	cmd.Long = strings.NewReplacer(`\`, `\\`, "<", `\<`, "*", `\*`, "_", `\_`).Replace(cmd.Long)
	for _, sub := range cmd.Commands() {
		keepLiteral(sub)
	}
}
