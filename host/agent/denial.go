package agent

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"muster/board"
	"muster/internal/sandbox"
)

// Denials finds in a contained writer's hooks what it was denied. Neither agent announces
// that, so it goes by what programs print when a sandbox stops them. Nil finds nothing.
type Denials struct {
	launch Launch
	mu     sync.Mutex
	// unanswered are the calls of tools that no hook has seen the end of. A denied one has none.
	unanswered map[string]board.Reach
}

// NewDenials returns the finder for a launch, or nil if it has no sandbox.
func NewDenials(l Launch) *Denials {
	if !l.Program.Sandboxed() {
		return nil
	}
	return &Denials{launch: l, unanswered: map[string]board.Reach{}}
}

// Hook returns what a payload shows to have been denied.
func (d *Denials) Hook(payload []byte) (denied []board.Reach) {
	if d == nil {
		return nil
	}
	p := decode[struct {
		hookPayload
		Call     string          `json:"tool_use_id"`
		Response json.RawMessage `json:"tool_response"`
	}](payload)
	d.mu.Lock()
	defer d.mu.Unlock()
	switch p.Event {
	case hookBeforeTool:
		if reach, ok := toolReach(p.Tool, p.Input); ok && len(d.unanswered) < board.MaxDenials {
			d.unanswered[p.Call] = reach
		}
	case hookAfterTool, hookToolFailed:
		delete(d.unanswered, p.Call)
		if toolKinds[p.Tool] == board.EntryCommand {
			streams := decode[struct{ Stdout, Stderr string }](p.Response)
			denied = commandDenials(p.Input.Command, cmp.Or(p.Error, decode[string](p.Response), streams.Stdout+"\n"+streams.Stderr))
		}
	case hookStop, hookStopFailure:
		for _, reach := range d.unanswered {
			denied = append(denied, reach)
		}
		clear(d.unanswered)
		slices.SortFunc(denied, func(a, b board.Reach) int { return cmp.Compare(a.What, b.What) })
	default:
	}
	denied = slices.DeleteFunc(denied, func(reach board.Reach) bool { return !d.beyond(reach) })
	for i, reach := range denied {
		if reach.Kind == board.ReachWrite {
			denied[i] = d.toOpen(reach)
		}
	}
	return denied
}

// beyond reports whether a reach goes past the sandbox. That git is read-only is in the brief, and no news.
func (d *Denials) beyond(reach board.Reach) bool {
	switch l := d.launch; reach.Kind {
	case board.ReachNetwork:
		return !l.hasNetwork()
	case board.ReachWrite:
		c := checkoutOf(l.Dir)
		return filepath.IsAbs(reach.What) && !sandbox.Within(reach.What, cmp.Or(c.top, l.Dir)) && (c.top == "" || !sandbox.Within(reach.What, c.git))
	default:
		return true
	}
}

// toOpen is the reach that would have to be granted for a write. Codex's sandbox opens only folders.
func (d *Denials) toOpen(write board.Reach) board.Reach {
	l, path := d.launch, write.What
	if l.Program.Agent == "codex" && !strings.HasSuffix(path, "/") && !isDir(path) {
		path = filepath.Dir(path) + "/"
	}
	if git := checkoutOf(l.Dir).git; !sandbox.MayOpen(path, l.Env) || git != "" && sandbox.Within(git, path) {
		return board.Reach{Kind: board.ReachWrite, What: write.What, Never: true}
	}
	return board.Reach{Kind: board.ReachWrite, What: path}
}

// toolReach is what a tool other than the shell needs.
func toolReach(tool string, in toolInput) (board.Reach, bool) {
	switch {
	case toolKinds[tool] == board.EntryEdit:
		return board.Reach{Kind: board.ReachWrite, What: toMake(cmp.Or(in.FilePath, in.Notebook), false)}, true
	case tool == "WebFetch" || tool == "WebSearch":
		return board.Reach{Kind: board.ReachNetwork, What: hostOf(in.URL)}, true
	}
	return board.Reach{Kind: board.ReachTool, What: tool}, strings.HasPrefix(tool, "mcp__")
}

var (
	// closedNetwork has the host in whichever group matches.
	closedNetwork = newPattern(`(?i)deny network-outbound (\S+)|could not resolve host:? ([\w.-]+)|unable to resolve host address \W*([\w.-]+)` +
		`|getaddrinfo (?:EAI_AGAIN|ENOTFOUND|EPERM) ([\w.-]+)|dial tcp: lookup ([\w.-]+)|failed to connect to ([\w.-]+) port` +
		`|(?:dial|listen) (?:tcp|udp)\d? \S+ socket: operation not permitted|(?:connect|listen) EPERM|urlopen error \[Errno (?:1|-3)\]` +
		`|temporary failure in name resolution|network is unreachable|(?s:socket\.py.{0,400}operation not permitted)`)
	// fetcher is a command that may fail without a word.
	fetcher    = newPattern(`\b(?:curl|wget)\b[^;&|\n]*?(https?://[^\s'";&|)]+)`)
	wordless   = newPattern(`^\s*(?:Exit code \d+)?\s*$`)
	readOnly   = newPattern(`(?im)^.*read-only file system.*$`)
	pathInLine = newPattern(`'(/[^']+)'|‘(/[^’]+)’|"(/[^"]+)"|(?:^|\s)(/[^\s:]+)`)
	makesDir   = newPattern(`(?i)mkdir|makedirs|directory|cache`)
)

// commandDenials reads a command's output.
func commandDenials(command, output string) (denied []board.Reach) {
	for _, match := range closedNetwork().FindAllStringSubmatch(output, board.MaxDenials) {
		host, _, _ := strings.Cut(cmp.Or(match[1:]...), ":")
		denied = append(denied, board.Reach{Kind: board.ReachNetwork, What: host})
	}
	if match := fetcher().FindStringSubmatch(command); match != nil && wordless().MatchString(output) {
		denied = append(denied, board.Reach{Kind: board.ReachNetwork, What: hostOf(match[1])})
	}
	for _, line := range readOnly().FindAllString(output, board.MaxDenials) {
		if paths := pathInLine().FindAllStringSubmatch(line, -1); paths != nil {
			path := cmp.Or(paths[len(paths)-1][1:]...) // the first may be the shell's own
			if !strings.Contains(line, path+": line ") {
				folder := makesDir().MatchString(strings.ReplaceAll(line, path, ""))
				denied = append(denied, board.Reach{Kind: board.ReachWrite, What: toMake(path, folder)})
			}
		}
	}
	return denied
}

// toMake is a path or, if its folder does not exist either, the first folder that is missing.
func toMake(path string, folder bool) string {
	path = filepath.Clean(path)
	for parent := filepath.Dir(path); parent != path; parent = filepath.Dir(path) {
		if _, err := os.Stat(parent); !os.IsNotExist(err) {
			break
		}
		path, folder = parent, true
	}
	if folder {
		return path + "/"
	}
	return path
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}
