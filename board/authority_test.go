package board

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestEveryCommandHasOneRow(t *testing.T) {
	rows := map[string]int{}
	for _, g := range authority {
		rows[reflect.TypeOf(g.command).Name()]++
	}
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	commands := 0
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name == "apply" && f.Recv != nil && !strings.HasSuffix(name, "_test.go") {
				commands++
				if command := types.ExprString(f.Recv.List[0].Type); rows[command] != 1 {
					t.Errorf("%s has %d rows in the table of authority", command, rows[command])
				}
			}
		}
	}
	if commands != len(grants()) {
		t.Errorf("there are %d commands, and rows for %d kinds", commands, len(grants()))
	}
}

type rowless struct{}

func (rowless) Kind() Kind { return "rowless" }

func (rowless) apply(tx *tx) error { return PauseWork{}.apply(tx) }

func TestWhatIsNotGrantedIsRefused(t *testing.T) {
	refused := func(source Source, command Command) {
		t.Helper()
		state := NewState(Changes{})
		outcome := state.Apply(Request{Source: source, Command: command})
		if CodeOf(outcome.Result.Err()) != Forbidden || !outcome.Changes.Empty() || state.Controls().Paused {
			t.Errorf("%s from the %s: %+v", command.Kind(), source, outcome)
		}
	}
	for _, source := range []Source{SourceUser, SourceAgent, SourceSystem, ""} {
		refused(source, rowless{})
	}
	refused(SourceAgent, PauseWork{})
	refused(SourceUser, Reconsider{})
}
