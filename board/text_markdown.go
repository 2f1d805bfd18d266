package board

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(parser.DefaultInlineParsers()...))
})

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
	add := func(more []byte) {
		if last, _ := utf8.DecodeLastRuneInString(words.String()); words.Len() == 0 || strings.ContainsRune(".,:;!?", last) || unicode.In(last, unicode.Terminal_Punctuation) {
			gap = strings.TrimLeft(gap, ":;")
		}
		words.WriteString(gap + string(more))
		gap = ""
	}
	_ = ast.Walk(markdownParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		switch {
		case entering && node.Type() == ast.TypeBlock && node.IsRaw():
			add(node.Lines().Value(source))
		case entering:
			if own := wordsOf(node, source); len(own) > 0 {
				add(own)
			}
		case node.Kind() == ast.KindHeading:
			gap = ": "
		case node.Kind() == ast.KindListItem:
			gap = "; "
		case node.Type() == ast.TypeBlock && gap == "":
			gap = " "
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(Printable(words.String())) // a reference can name any character
}

// wordsOf returns the text that an inline node has apart from its children's.
func wordsOf(node ast.Node, source []byte) []byte {
	switch node := node.(type) {
	case *ast.AutoLink:
		return node.Label(source)
	case *ast.RawHTML: // more often a type's parameter than a tag
		return node.Segments.Value(source)
	case *ast.Text:
		words := node.Value(source)
		if !node.IsRaw() {
			words = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(words)))
		}
		if node.SoftLineBreak() || node.HardLineBreak() {
			return []byte(string(words) + " ")
		}
		return words
	}
	return nil
}
