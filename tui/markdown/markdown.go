// Package markdown lays Markdown out as styled lines. Whatever the source holds,
// the lines have nothing in them but text and styles.
package markdown

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"muster/board"
	"muster/tui/paint"
)

// minWidth is what deep nesting leaves to the text, even if that overflows.
const minWidth = 8

// Render returns the lines of a text. Line breaks are kept, as in a chat.
func Render(t *paint.Theme, source string, width int) []string {
	r := renderer{t, []byte(board.Printable(source))}
	return r.blocks(parser.New().Parse(r.source), width, true)
}

type renderer struct {
	*paint.Theme
	source []byte
}

func (r renderer) blocks(parent ast.Node, width int, spaced bool) (lines []string) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if spaced && len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, r.block(node, max(width, minWidth))...)
	}
	return lines
}

func (r renderer) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		return r.Flow(width, r.spans(node, r.Accent+r.Strong)...)
	case *ast.Paragraph:
		return r.Flow(width, r.spans(node, "")...)
	case *ast.ThematicBreak:
		return []string{r.Line.Paint(strings.Repeat("─", width))}
	case *ast.Blockquote:
		bar := r.Line.Paint("│ ")
		return paint.Hang(bar, bar, r.blocks(node, width-2, true))
	case *ast.List:
		return r.list(node, width)
	case *ast.CodeBlock:
		return r.code(node.Value.Str(r.source), width)
	case *ast.HTMLBlock:
		return r.code(node.Value.Str(r.source), width)
	case *ast.LinkReferenceDefinition:
		return r.code("["+node.Label.Str(r.source)+"]: "+node.Destination.Str(r.source)+strings.TrimRight(" "+node.Title.Str(r.source), " "), width)
	}
	return nil
}

func (r renderer) code(code string, width int) []string {
	return paint.Hang("  ", "  ", r.Flow(width-2, r.Code.Span(strings.TrimRight(code, "\n"))))
}

func (r renderer) list(list *ast.List, width int) (lines []string) {
	for item, n := list.FirstChild(), list.Start; item != nil; item, n = item.NextSibling(), n+1 {
		mark := "• "
		if list.IsOrdered() {
			mark = strconv.Itoa(n) + ". "
		}
		indent := r.Width(mark)
		lines = append(lines, paint.Hang(r.Faint.Paint(mark), paint.Spaces(indent), r.blocks(item, width-indent, !list.IsTight))...)
	}
	return lines
}

func (r renderer) spans(parent ast.Node, ink paint.Ink) (spans []paint.Span) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			spans = append(spans, ink.Span(r.text(node)))
		case *ast.CodeSpan:
			spans = append(spans, (ink + r.Code).Span(node.Value.Value(r.source)))
		case *ast.Emphasis:
			spans = append(spans, r.spans(node, ink+r.Italic)...)
		case *ast.Strong:
			spans = append(spans, r.spans(node, ink+r.Strong)...)
		case *ast.Link:
			spans = append(append(spans, r.spans(node, ink)...), r.Faint.Span(" ("+node.Destination.Str(r.source)+")"))
		case *ast.AutoLink:
			spans = append(spans, ink.Span(node.Label.Str(r.source)))
		case *ast.RawHTML:
			spans = append(spans, ink.Span(node.Value.Str(r.source)))
		default:
			spans = append(spans, r.spans(node, ink)...)
		}
	}
	return spans
}

func (r renderer) text(node *ast.Text) string {
	words := board.Printable(node.Value.Value(r.source)) // a reference can name any character
	if node.SoftLineBreak() || node.HardLineBreak() {
		words += "\n"
	}
	return words
}
