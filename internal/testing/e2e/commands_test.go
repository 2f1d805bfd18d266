package e2e

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// TestCommands runs the scripts in testdata/commands. In them the stand-in holds
// a turn whose prompt has "slowly" until `release`, and asks permission in one
// that has "carefully". They have these commands beside testscript's own:
//
//	muster ARG...           exits with 0
//	error CODE ARG...       fails with that error code, with and without --json
//	json ARG...             prints muster's JSON as PATH=VALUE lines
//	prompts VIEW TEXT...    the agent gets exactly these prompts
//	screen VIEW TEXT        the session's screen comes to have the text
//	release
func TestCommands(t *testing.T) {
	t.Parallel()
	type rigKey struct{}
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, run := range scriptCommands {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("%s cannot be negated", name)
			}
			run(ts, ts.Value(rigKey{}).(*rig.Rig), args)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/commands", Cmds: commands, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			r := rig.New(env.T().(testing.TB))
			r.Dir = env.WorkDir
			r.Script(script.Turn{Match: "slowly", Hold: finish}, script.Turn{Match: "carefully", Permission: "rm -r build"})
			env.Vars, env.Values[rigKey{}] = append(env.Vars, r.Env...), r
			return nil
		},
	})
}

var scriptCommands = map[string]func(*testscript.TestScript, *rig.Rig, []string){
	"muster": func(ts *testscript.TestScript, r *rig.Rig, args []string) { relay(ts, r.Run(args...), 0) },
	"error":  failsWith,
	"json": func(ts *testscript.TestScript, r *rig.Rig, args []string) {
		var lines strings.Builder
		for _, value := range rig.JSON[json.RawMessage](r, args...) {
			flatten(&lines, "", value)
		}
		relay(ts, rig.Result{Stdout: lines.String()}, 0)
	},
	"prompts": func(_ *testscript.TestScript, r *rig.Rig, args []string) { r.AwaitPrompts(args[0], args[1:]...) },
	"screen":  func(_ *testscript.TestScript, r *rig.Rig, args []string) { r.AwaitScreen(args[0], args[1]) },
	"release": func(_ *testscript.TestScript, r *rig.Rig, _ []string) { r.Release(finish) },
}

// relay hands a command's output to the script, and checks its exit code.
func relay(ts *testscript.TestScript, result rig.Result, exit int) {
	if result.Code != exit {
		ts.Fatalf("want exit %d, got %s", exit, result)
	}
	_, err := ts.Stdout().Write([]byte(result.Stdout))
	ts.Check(err)
	_, err = ts.Stderr().Write([]byte(result.Stderr))
	ts.Check(err)
}

// failsWith holds a failure to the contract: its exit code, one line that names
// a refusal's code, and under --json the error object and nothing else.
func failsWith(ts *testscript.TestScript, r *rig.Rig, args []string) {
	code, args := args[0], args[1:]
	exit, notRefusal := map[string]int{"failed": 1, "usage": 2, "timeout": 4}[code]
	if !notRefusal {
		exit = 3
	}
	plain := r.Run(args...)
	relay(ts, plain, exit)
	if strings.Count(plain.Stderr, "\n") != 1 || !strings.HasPrefix(plain.Stderr, "muster: ") || !notRefusal && !strings.Contains(plain.Stderr, code) {
		ts.Fatalf("want one line for %s, got %s", code, plain)
	}
	var object struct{ Error board.Refusal }
	asJSON := r.Run(append(args, "--json")...)
	if json.Unmarshal([]byte(asJSON.Stdout), &object) != nil || string(object.Error.Code) != code || object.Error.Message == "" || asJSON.Code != exit {
		ts.Fatalf("want the error object for %s, got %s", code, asJSON)
	}
}

// flatten writes a line such as `0.name="x"` for each value that has no parts.
func flatten(lines *strings.Builder, path string, value json.RawMessage) {
	var object map[string]json.RawMessage
	var array []json.RawMessage
	switch {
	case json.Unmarshal(value, &object) == nil && len(object) > 0:
		for key, part := range object {
			flatten(lines, path+"."+key, part)
		}
	case json.Unmarshal(value, &array) == nil && len(array) > 0:
		for i, part := range array {
			flatten(lines, path+"."+strconv.Itoa(i), part)
		}
	default:
		lines.WriteString(strings.TrimPrefix(path, ".") + "=" + string(value) + "\n")
	}
}
