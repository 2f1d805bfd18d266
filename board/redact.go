package board

import (
	"regexp"
	"sync"
)

type secret struct {
	pattern *regexp.Regexp
	with    string
}

// secrets are compiled on first use: every hook pays for what is done at start.
var secrets = sync.OnceValue(func() []secret {
	pattern := func(text string) *regexp.Regexp { return regexp.MustCompile("(?i)" + text) }
	return []secret{
		{pattern(`\b(bearer|basic)\s+[\w.~+/=-]*[\d._=-][\w.~+/=-]*`), "$1 [removed]"},
		{pattern(`(key|token|secret|password|authorization)(["']?\s*[=:]\s*["']?)[\w.~+/=*-]{8,}`), "$1$2[removed]"},
		{pattern(`\b(sk-|gh[opsu]_|xox[abp]-|ya29\.|(?-i:AIza|AKIA|eyJ))[\w.*-]{8,}`), "[removed]"},
		{pattern(`://[^\s/@]+@`), "://[removed]@"},
	}
})

// Redact removes what looks like a credential from a diagnostic.
func Redact(text string) string {
	for _, s := range secrets() {
		text = s.pattern.ReplaceAllString(text, s.with)
	}
	return text
}
