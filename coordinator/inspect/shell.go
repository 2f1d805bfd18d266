package inspect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// top stands for the repository's absolute path, as in $PWD.
	top = "/\x01"
	// unknown stands for what only running a command would tell.
	unknown = "\x02"
	// maxWordBytes bounds what variables expand to.
	maxWordBytes = 16 << 10
)

// command is one run of a program.
type command struct {
	dir  string // relative to the top, or unknown
	args []string
	// examined is set if something looks at its output, or expects it to fail.
	examined bool
}

// file returns the path from the top that a word of the command names, or unknown.
func (c command) file(word string) string {
	if !path.IsAbs(word) {
		word = top + "/" + c.dir + "/" + word
	}
	name, inside := strings.CutPrefix(path.Clean(word)+"/", top+"/")
	if !inside || strings.Contains(word, unknown) {
		return unknown
	}
	return path.Clean(name)
}

// shell reads commands without running them. Every branch counts as taken.
type shell struct {
	command
	source  string
	vars    map[string]string
	found   *[]command
	looping bool
}

// commandsIn lists the commands in shell source, as far as it parses. The source
// is that of the file self, if that is not "".
func commandsIn(source, dir, self string) (found []command) {
	s := shell{command: command{dir: dir}, source: source, vars: map[string]string{}, found: &found}
	if self != "" {
		s.vars["0"], s.vars["BASH_SOURCE"] = top+"/"+self, top+"/"+self
	}
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(source)) {
		if err == nil {
			s.walk(stmt)
		}
	}
	return found
}

func (s *shell) subshell(examined bool) *shell {
	sub := *s
	sub.vars, sub.examined = maps.Clone(s.vars), s.examined || examined
	return &sub
}

func (s *shell) walk(node syntax.Node) { syntax.Walk(node, s.visit) }

func (s *shell) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Stmt:
		s.statement(n)
	case *syntax.Subshell:
		s.subshell(false).all(n.Stmts)
	case *syntax.CmdSubst:
		s.subshell(true).all(n.Stmts)
	case *syntax.ProcSubst:
		s.subshell(true).all(n.Stmts)
	case *syntax.FuncDecl:
		s.subshell(false).walk(n.Body)
	case *syntax.BinaryCmd:
		if n.Op != syntax.Pipe && n.Op != syntax.PipeAll {
			return true
		}
		from, to := s.args(n.X), s.args(n.Y)
		s.subshell(len(to) == 0 || !among(to[0], "tee tail head cat")).walk(n.X)
		s.subshell(false).walk(n.Y)
		if len(from) == 2 && from[0] == "cat" {
			s.feed(to, from[1])
		}
	case *syntax.ForClause:
		s.loop(n)
	case *syntax.Assign:
		if n.Name != nil && n.Value != nil {
			s.vars[n.Name.Value] = s.expand(n.Value.Parts)
		}
		return true
	default:
		return true
	}
	return false
}

func (s *shell) all(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		s.walk(stmt)
	}
}

// loop reads the body once for each word, but not in a loop within a loop.
func (s *shell) loop(n *syntax.ForClause) {
	s.walk(n.Loop)
	words, ok := n.Loop.(*syntax.WordIter)
	if !ok || s.looping || len(words.Items) == 0 {
		s.all(n.Do)
		return
	}
	for _, word := range s.fields(words.Items) {
		if len(*s.found) < maxCommands {
			body := s.subshell(false)
			body.vars[words.Name.Value], body.looping = word, true
			body.all(n.Do)
		}
	}
}

func (s *shell) statement(stmt *syntax.Stmt) {
	defer func(was bool) { s.examined = was }(s.examined)
	s.examined = s.examined || stmt.Negated || stmt.Background
	args := s.args(stmt)
	for _, r := range stmt.Redirs {
		s.walk(r)
		switch target := s.source[r.Word.Pos().Offset():r.Word.End().Offset()]; r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll:
			s.examined = s.examined || !strings.HasPrefix(target, "/dev/") && strings.Contains(s.source[r.End().Offset():], target)
		case syntax.RdrIn:
			s.feed(args, s.expand(r.Word.Parts))
		case syntax.Hdoc, syntax.DashHdoc:
			if r.Hdoc != nil && len(args) > 0 && among(args[0], "sh bash") {
				s.feed(args, "-c", s.expand(r.Hdoc.Parts))
			}
		default:
		}
	}
	if stmt.Cmd != nil {
		s.walk(stmt.Cmd)
	}
	if len(args) > 1 && among(args[0], "cd pushd") {
		s.dir = s.file(args[len(args)-1])
	} else if len(args) > 0 {
		*s.found = append(*s.found, command{s.dir, args, s.examined})
	}
}

// feed records that an interpreter with no script of its own runs its input.
func (s *shell) feed(args []string, input ...string) {
	if len(args) > 0 && interpreterOf(args[0]) != nil && !slices.ContainsFunc(args[1:], isOperand) {
		*s.found = append(*s.found, command{s.dir, slices.Concat(args, input), s.examined})
	}
}

// args returns the words of a simple command.
func (s *shell) args(stmt *syntax.Stmt) []string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return s.fields(call.Args)
	}
	return nil
}

func (s *shell) fields(words []*syntax.Word) (fields []string) {
	for _, word := range words {
		if _, split := word.Parts[0].(*syntax.ParamExp); split {
			fields = append(fields, strings.Fields(s.expand(word.Parts))...)
		} else {
			fields = append(fields, s.expand(word.Parts))
		}
	}
	return fields
}

func (s *shell) expand(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text += strings.NewReplacer(`\ `, " ", `\"`, `"`, `\$`, "$").Replace(p.Value)
		case *syntax.SglQuoted:
			text += p.Value
		case *syntax.DblQuoted:
			text += s.expand(p.Parts)
		case *syntax.ParamExp:
			text += s.variable(p)
		case *syntax.CmdSubst:
			text += s.subshell(true).output(p.Stmts)
		default:
			text += unknown
		}
		if len(text) > maxWordBytes {
			return unknown
		}
	}
	return text
}

func (s *shell) variable(p *syntax.ParamExp) string {
	if p.Param == nil {
		return unknown
	}
	value, known := s.vars[p.Param.Value]
	switch {
	case p.Param.Value == "PWD":
		return top + "/" + s.dir
	case p.Exp != nil && p.Exp.Word != nil && p.Exp.Op == syntax.RemSmallSuffix && p.Exp.Word.Lit() == "/*" && known:
		return path.Dir(value)
	case known:
		return value
	case p.Exp != nil && p.Exp.Word != nil && among(p.Exp.Op.String(), ":- - := ="):
		return s.expand(p.Exp.Word.Parts)
	}
	return unknown
}

// output knows the commands with which scripts find their own directory.
func (s *shell) output(stmts []*syntax.Stmt) string {
	var ran []command
	s.found = &ran
	if s.all(stmts); len(ran) == 0 {
		return unknown
	}
	args := ran[len(ran)-1].args
	switch last := args[len(args)-1]; {
	case args[0] == "pwd":
		return top + "/" + s.dir
	case args[0] == "dirname":
		return path.Dir(last) + strings.Repeat(unknown, strings.Count(path.Base(last), unknown))
	case among(args[0], "realpath readlink"):
		return top + "/" + s.file(last)
	case last == "--show-toplevel":
		return top
	}
	return unknown
}
