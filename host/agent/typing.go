package agent

import (
	"strings"
	"time"
)

// textLabel goes before a message that an agent would take for a command
// whatever white space came first.
const textLabel = "Message: "

const (
	enter     = "\r"
	escape    = "\x1b"
	ctrlC     = "\x03"
	backspace = "\x7f"
	// vimAppend goes back to insert mode, where Escape left it.
	vimAppend = "a"
)

func paste(text string) string { return PasteStart + text + PasteEnd }

// blank is a character that JavaScript trims, as agents do before they look for a command.
const blank = `[\s\pZ\x{feff}]`

// slashCommand is a first word with one slash, unlike a path such as /etc/hosts.
var slashCommand = newPattern(`^` + blank + `*/[^\s/]*(` + blank + `|$)`)

var shellEscape = newPattern(`^` + blank + `*!`)

// exitWord is a whole message that ends the session of some agents.
var exitWord = newPattern(`^` + blank + `*(exit|quit|:w?q!?)` + blank + `*$`)

// labelled returns the text, behind [textLabel] if it looks like a command.
func labelled(text string, commands ...pattern) string {
	for _, command := range commands {
		if command().MatchString(text) {
			return textLabel + text
		}
	}
	return text
}

// withTrailingSpace ends a text with one space. Without it, Enter after a backslash
// starts a new line, and after "@name" it takes a completion. Agents trim it off again.
func withTrailingSpace(text string) string { return strings.TrimRight(text, " \t\n") + " " }

// imageExtension finds where a pasted text names an image.
var imageExtension = newPattern(`\.(png|jpe?g|gif|webp|bmp|svg|pdf)\b`)

// splitImages cuts a text inside each image's extension, because a paste that
// is the path of an image is replaced by the image.
func splitImages(text string) []string {
	var pieces []string
	start := 0
	for _, match := range imageExtension().FindAllStringIndex(text, -1) {
		pieces, start = append(pieces, text[start:match[0]+1]), match[0]+1
	}
	return append(pieces, text[start:])
}

// splitImagesIfOneLine is [splitImages] for agents that look only at a paste of one line.
func splitImagesIfOneLine(text string) []string {
	if strings.Contains(text, "\n") {
		return []string{text}
	}
	return splitImages(text)
}

// pasteAll is each piece as a paste of its own.
func pasteAll(pieces []string) string { return paste(strings.Join(pieces, PasteEnd+PasteStart)) }

// keyGap parts keys from each other and from a paste, for agents that go by timing.
const keyGap = 150 * time.Millisecond

// TypeApart types each key or paste after a pause.
func TypeApart(k Keyboard, keys ...string) error {
	for i, key := range keys {
		if i > 0 {
			k.Pause(keyGap)
		}
		if err := k.Type(key); err != nil {
			return err
		}
	}
	return nil
}
