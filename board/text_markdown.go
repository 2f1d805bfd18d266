package board

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

var markdownParser = sync.OnceValue(func() parser.Parser { return parser.New() })

var (
	tableRule = lazily(`(?m)^ *\|[-:| ]+$\n?`)
	tableRow  = lazily(`(?m)^ *\|(.*)\| *$`)
	struck    = lazily(`~~([^~\n]+)~~`)
	checkBox  = lazily(`(?m)^( *[-*+] )\[[ xX]\] `)
)

// SummarizeMarkdown is [Summarize] for an agent's prose: the words, without Markdown's marks.
func SummarizeMarkdown(prose string) string {
	const enough = 4 * MaxSummaryLength // bytes
	prose = strings.TrimSpace(prose)
	if len(prose) <= enough {
		return Summarize(withoutMarkdown(prose))
	}
	return Summarize(withoutMarkdown(strings.ToValidUTF8(prose[:enough], "")) + "…")
}

// withoutMarkdown returns the words of some prose, with punctuation where its layout parted them.
func withoutMarkdown(prose string) string {
	prose = Printable(prose)
	if !strings.ContainsAny(prose, "#*_`[<>|~\\&\n") && !strings.HasPrefix(prose, "- ") {
		return prose // most rows are spared the parser
	}
	// The parser knows CommonMark, and these are GitHub's additions to it.
	prose = tableRow().ReplaceAllStringFunc(tableRule().ReplaceAllString(prose, ""), func(row string) string {
		return "- " + strings.NewReplacer(" | ", ", ", "|", ", ").Replace(strings.Trim(row, "| "))
	})
	source := []byte(checkBox().ReplaceAllString(struck().ReplaceAllString(prose, "$1"), "$1"))

	var words strings.Builder
	var gap string // it counts only if more words follow
	add := func(more string) {
		if last, _ := utf8.DecodeLastRuneInString(words.String()); words.Len() == 0 || strings.ContainsRune(".,:;!?", last) || unicode.In(last, unicode.Terminal_Punctuation) {
			gap = strings.TrimLeft(gap, ":;")
		}
		words.WriteString(gap + more)
		gap = ""
	}
	_ = ast.Walk(markdownParser().Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		_, isBlock := node.(ast.BlockNode)
		switch {
		case entering:
			if own := wordsOf(node, source); own != "" {
				add(own)
			}
		case node.Kind() == ast.KindHeading:
			gap = ": "
		case node.Kind() == ast.KindListItem:
			gap = "; "
		case isBlock && gap == "":
			gap = " "
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(Printable(words.String())) // a reference can name any character
}

// wordsOf returns the text that a node has apart from its children's.
func wordsOf(node ast.Node, source []byte) string {
	switch node := node.(type) {
	case *ast.CodeBlock:
		return node.Value.Str(source)
	case *ast.HTMLBlock:
		return node.Value.Str(source)
	case *ast.CodeSpan:
		return node.Value.Value(source)
	case *ast.AutoLink:
		return node.Label.Str(source)
	case *ast.RawHTML: // more often a type's parameter than a tag
		return node.Value.Str(source)
	case *ast.Text:
		if node.SoftLineBreak() || node.HardLineBreak() {
			return node.Value.Value(source) + " "
		}
		return node.Value.Value(source)
	}
	return ""
}
