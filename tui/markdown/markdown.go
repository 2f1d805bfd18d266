// Package markdown lays Markdown out as styled lines. Whatever the source holds,
// the lines have nothing in them but text and styles.
package markdown

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"muster/board"
	"muster/tui/paint"
)

// minWidth is what deep nesting leaves to the text, even if that overflows.
const minWidth = 8

// Render returns the lines of a text. Line breaks are kept, as in a chat.
func Render(t *paint.Theme, source string, width int) []string {
	r := renderer{t, []byte(board.Printable(source))}
	p := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(parser.DefaultInlineParsers()...))
	return r.blocks(p.Parse(text.NewReader(r.source)), width, true)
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
	case *ast.Paragraph, *ast.TextBlock:
		return r.Flow(width, r.spans(node, "")...)
	case *ast.ThematicBreak:
		return []string{r.Line.Paint(strings.Repeat("─", width))}
	case *ast.Blockquote:
		bar := r.Line.Paint("│ ")
		return paint.Hang(bar, bar, r.blocks(node, width-2, true))
	case *ast.List:
		return r.list(node, width)
	}
	code := string(node.Lines().Value(r.source))
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		code += string(html.ClosureLine.Value(r.source))
	}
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
			spans = append(spans, r.spans(node, ink+r.Code)...)
		case *ast.Emphasis:
			emphasis := r.Italic
			if node.Level > 1 {
				emphasis = r.Strong
			}
			spans = append(spans, r.spans(node, ink+emphasis)...)
		case *ast.Link:
			spans = append(append(spans, r.spans(node, ink)...), r.Faint.Span(" ("+string(node.Destination)+")"))
		case *ast.AutoLink:
			spans = append(spans, ink.Span(string(node.Label(r.source))))
		case *ast.RawHTML:
			spans = append(spans, ink.Span(string(node.Segments.Value(r.source))))
		default:
			spans = append(spans, r.spans(node, ink)...)
		}
	}
	return spans
}

func (r renderer) text(node *ast.Text) string {
	value := node.Value(r.source)
	if !node.IsRaw() {
		value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
	}
	words := board.Printable(string(value)) // a reference can name any character
	if node.SoftLineBreak() || node.HardLineBreak() {
		words += "\n"
	}
	return words
}
