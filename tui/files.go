package tui

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/internal/home"
)

// A file that is dropped or pasted is copied at once, and a label in the text stands for that copy.
// So it is kept, restored and deleted with the text.

// labelOfFile has a file's name, and the folder that its copy is in.
var labelOfFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`⟦([^⟦⟧/\n]+) #([a-z2-7]{6})⟧`) })

// draftFile is the copy of a file that has yet to be sent.
type draftFile struct{ folder, name string }

func (f draftFile) label() string { return "⟦" + f.name + " #" + f.folder + "⟧" }

// splitFiles returns a draft's text, and its files. Labels in the middle of a sentence leave their names.
func splitFiles(draft string) (text string, files []draftFile) {
	if !strings.Contains(draft, "⟦") {
		return draft, nil
	}
	for _, found := range labelOfFile().FindAllStringSubmatch(draft, -1) {
		files = append(files, draftFile{folder: found[2], name: found[1]})
	}
	if files == nil {
		return draft, nil
	}
	var sentences int
	for _, between := range labelOfFile().Split(draft, -1) {
		if strings.TrimSpace(between) != "" {
			sentences++
		}
	}
	if sentences > 1 {
		return strings.TrimSpace(labelOfFile().ReplaceAllString(draft, "[$1]")), files
	}
	return strings.TrimSpace(labelOfFile().ReplaceAllString(draft, "")), files
}

// attachments is [splitFiles] with the paths of the copies, as a command takes them.
func (m *model) attachments(draft string) (text string, paths []string) {
	text, files := splitFiles(draft)
	for _, f := range files {
		paths = append(paths, m.terminal.PathOf(f))
	}
	return text, paths
}

// discardFiles removes the copies of a draft that the coordinator now has.
func (m *model) discardFiles(draft string) {
	if _, files := splitFiles(draft); files != nil {
		m.start(func() tea.Msg { m.terminal.Discard(files); return nil })
	}
}

// fileMode is a text mode whose text can have files.
type fileMode interface {
	textMode
	watcher
	// takesFiles says whether it does just now, and in which directory the agent works.
	takesFiles(*model) (dir string, ok bool)
}

func (c *composer) takesFiles(m *model) (string, bool) {
	v := m.state.View(c.view)
	if v == nil || c.editing != nil || v.Program.Agent == board.AgentShell && !m.isFar() {
		return "", false
	}
	return v.Dir, true
}

func (f *sessionForm) takesFiles(m *model) (string, bool) {
	return home.ExpandTilde(f.dir.value()), f.focused() == f.task && (f.agent.chosen != board.AgentShell || m.isFar())
}

func takesFiles(m *model) bool {
	md, ok := m.top().(fileMode)
	if ok {
		_, ok = md.takesFiles(m.front())
	}
	return ok
}

// pasteInto gives a paste to a text, unless it is files that were dropped on the terminal.
func (m *model) pasteInto(to typist, paste tea.PasteMsg) {
	md, ok := to.(fileMode)
	var dir string
	if ok {
		dir, ok = md.takesFiles(m)
	}
	if m.isFar() {
		dir = "" // the same path there is another file
	}
	again := paste.Content == m.dropped
	m.dropped = ""
	switch readings := droppedPaths(paste.Content); {
	case ok && paste.Content == "": // as some terminals paste a picture
		m.takeFiles(md, "", func() ([]draftFile, error) {
			files, _ := m.terminal.CopyClipboard() // nobody has asked for one
			return files, nil
		})
	case ok && readings != nil && !again:
		m.takeFiles(md, paste.Content, func() ([]draftFile, error) { return m.terminal.CopyDropped(readings, dir) })
	default:
		to.input(m, paste)
	}
}

func pastePicture(md fileMode, m *model) {
	if _, ok := md.takesFiles(m); !ok {
		m.complain("a picture can go with an agent's task or follow-up only")
		return
	}
	m.takeFiles(md, "", m.terminal.CopyClipboard)
}

// takeFiles puts the labels of some copies at the cursor or, if there are none, the text that was pasted. Keys wait meanwhile.
func (m *model) takeFiles(md fileMode, pasted string, take func() ([]draftFile, error)) {
	m.takingFiles = true
	m.await(func() tea.Msg {
		files, err := take()
		return outcome(func(m *model) {
			m.takingFiles = false
			text := md.focusText().text
			switch {
			case err != nil:
				m.typedAhead = withoutEnter(m.typedAhead)
				m.complain("%v", err)
			case files != nil && pasted != "":
				m.dropped = pasted
				m.tell("a copy goes with the message; paste it again to have its path as text")
			}
			if files == nil {
				text.Insert(pasted)
			}
			for _, f := range files {
				text.Insert(f.label() + " ")
			}
			md.changed(m)
		})
	})
}

// withoutEnter keeps the text that was typed ahead, so that it is not sent without its file.
func withoutEnter(typed []tea.Msg) (text []tea.Msg) {
	for _, msg := range typed {
		if key, pressed := msg.(tea.KeyPressMsg); !pressed || key.Text != "" {
			text = append(text, msg)
		}
	}
	return text
}

// droppedPaths returns the ways in which a paste can be read as nothing but paths. Terminals give a dropped
// file's path as it is, quoted, with backslashes or as a URL, and part several with spaces or lines.
func droppedPaths(paste string) (readings [][]string) {
	const longest = board.MaxAttachments * 4096
	if paste = strings.TrimSpace(paste); paste == "" || len(paste) > longest {
		return nil
	}
	lines := strings.FieldsFunc(paste, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, words := range [][]string{lines, shellWords(paste)} {
		var paths []string
		for _, word := range words {
			if link, err := url.Parse(word); err == nil && link.Scheme == "file" {
				word = link.Path
			}
			if word = home.ExpandTilde(word); filepath.IsAbs(word) {
				paths = append(paths, word)
			}
		}
		if paths != nil && len(paths) == len(words) {
			readings = append(readings, paths)
		}
	}
	return readings
}

// shellWords undoes quotes and backslashes, and expands nothing.
func shellWords(text string) (words []string) {
	var word []rune
	var quote rune
	var escaped bool
	for _, r := range text + " " {
		switch {
		case escaped:
			word, escaped = append(word, r), false
		case r == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote != 0 || !strings.ContainsRune(" \t\r\n", r):
			word = append(word, r)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if word != nil {
		return nil
	}
	return words
}
