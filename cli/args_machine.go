package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"muster/board"
	"muster/internal/config"
	"muster/internal/machines"
)

// A command knows nothing of machines. Before it runs, [app.route] finds the arguments and flags that
// its help calls VIEW, ITEM, MESSAGE or RUN, takes "box/" off them, and points it at that machine.

func (a *app) machineFlag(root *cobra.Command) {
	root.PersistentFlags().StringVar(&a.only, "machine", "", "act on this `MACHINE` alone; local is this one")
	completeFlag(root, "machine", func(cmd *cobra.Command, _ []string, begun string) ([]string, cobra.ShellCompDirective) {
		names, directive := a.completeMachines(cmd, nil, begun)
		return append(names, config.ThisMachine), directive
	})
}

// use points the client, the hosts and the output at a machine. Nil is this one.
func (a *app) use(m *machines.Machine) {
	if a.on = m; m == nil {
		a.client, a.hosts, a.machine = a.here, a.hostsHere, ""
	} else {
		a.client, a.hosts, a.machine, a.wary = m.Client(), m, m.Name, true
	}
}

// named returns the machine with a name, which is nil for this one.
func (a *app) named(name string) (*machines.Machine, error) {
	m := a.machines.Named(name)
	if m == nil && name != config.ThisMachine {
		return nil, board.Refuse(board.NotFound, "no machine is called %q; a table [machines.NAME] in %s adds one", name, a.home.Config)
	}
	return m, nil
}

// locate returns a row's machine, and what it is called there. A plain id or name is of the usual machine.
func (a *app) locate(ctx context.Context, ref string, usual *machines.Machine) (placed[string], error) {
	name, rest, qualified := strings.Cut(ref, "/")
	m := a.machines.Named(name)
	if !qualified || m == nil || a.located {
		return placed[string]{usual, ref}, nil
	}
	if usual == nil && a.here.Used() {
		switch _, err := a.here.Find(ctx, ref); board.CodeOf(err) {
		case board.NotFound:
		case "":
			return placed[string]{nil, ref}, err
		default: // several have that name, as the command will say
			return placed[string]{nil, ref}, nil
		}
	}
	return placed[string]{m, rest}, nil
}

// rowArg is a place on the command line where a row is named.
type rowArg struct {
	text string
	set  func(string) error
	// spreads is set if the command takes rows of several machines there, with [eachRow].
	spreads bool
}

func namesRow(word string) bool {
	first, _, _ := strings.Cut(strings.Trim(word, "[]."), "|")
	return slices.Contains([]string{"VIEW", "ITEM", "MESSAGE", "RUN"}, first)
}

func rowArgs(cmd *cobra.Command, args []string) (refs []rowArg) {
	names := strings.Fields(cmd.Use)[1:]
	for i := 0; i < len(args) && len(names) > 0; i++ {
		if name := names[min(i, len(names)-1)]; namesRow(name) {
			refs = append(refs, rowArg{args[i], func(text string) error { args[i] = text; return nil }, strings.HasSuffix(name, "...") || cmd.Flag("also") != nil})
		}
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if name, _ := pflag.UnquoteUsage(flag); name != "VIEW" && name != "ITEM" {
			return
		}
		several, ok := flag.Value.(pflag.SliceValue)
		if !ok {
			refs = append(refs, rowArg{text: flag.Value.String(), set: flag.Value.Set})
			return
		}
		values := several.GetSlice()
		for i, value := range values {
			refs = append(refs, rowArg{value, func(text string) error { values[i] = text; return several.Replace(values) }, flag.Name == "also"})
		}
	})
	return slices.DeleteFunc(refs, func(ref rowArg) bool { return ref.text == "" })
}

// route chooses the machine that a command acts on.
func (a *app) route(ctx context.Context, cmd *cobra.Command, args []string) (err error) {
	chosen := cmd.Flags().Changed("machine")
	if chosen {
		if a.usual, err = a.named(a.only); err != nil {
			return err
		}
	}
	on := a.usual
	// What is made in a directory is made here unless the person says otherwise, or a view gives the directory.
	settled := chosen || cmd.Flag("dir") != nil && !cmd.Flags().Changed("from")
	refs := rowArgs(cmd, args)
	if len(refs) > 1 && refs[0].spreads {
		refs = nil
	}
	for _, ref := range refs {
		row, err := a.locate(ctx, ref.text, a.usual)
		if err != nil {
			return err
		}
		if settled && row.on != on {
			return board.Refuse(board.Invalid, "%s is on %s, but this command acts on %s", ref.text, nameOf(row.on), nameOf(on))
		}
		if on, settled = row.on, true; row.value == "" {
			return board.Refuse(board.NotFound, "%q names no row", ref.text)
		}
		if err := ref.set(row.value); err != nil {
			return err
		}
	}
	a.usual, a.located = on, len(refs) > 0
	a.use(on)
	return nil
}

func isUnreachable(err error) bool {
	if all, several := errors.AsType[failures](err); several {
		return slices.ContainsFunc(all, isUnreachable)
	}
	return board.CodeOf(err) == board.Unreachable
}

// warnOfRepeats is for a person who meant the same words anew.
func (a *app) warnOfRepeats() {
	for _, m := range a.machines.All() {
		if m.Client().Repeated() {
			fmt.Fprintf(os.Stderr, "muster: warning: %s already had this, from a command that failed as unreachable, so nothing was added; run it once more if you want it twice\n", m.Name)
		}
	}
}

func nameOf(m *machines.Machine) string {
	if m == nil {
		return "this machine"
	}
	return m.Name
}

// routed runs an action on its machine. One that has talked nonsense gets an error, and no stack trace.
func (a *app) routed(cmd *cobra.Command, args []string, act action) (err error) {
	if err := a.route(cmd.Context(), cmd, args); err != nil {
		return err
	}
	defer func() {
		if !isUnreachable(err) {
			a.warnOfRepeats()
			return
		}
		if failed := a.machines.ExpectRepeat(); failed != nil {
			err = fmt.Errorf("%w; look before you run this again, since part of it was done and that cannot be noted: %w", err, failed)
		}
	}()
	defer func() {
		if a.on == nil {
			return
		}
		if problem := recover(); problem != nil {
			err = fmt.Errorf("its answer makes no sense: %v", problem)
		}
		err = a.blame(err)
	}()
	return act(cmd.Context(), args)
}
