package board

import "regexp"

var secrets = []struct {
	pattern func() *regexp.Regexp
	with    string
}{
	{lazily(`(?i)\b(bearer|basic)\s+[\w.~+/=-]*[\d._=-][\w.~+/=-]*`), "$1 [removed]"},
	{lazily(`(?i)(key|token|secret|password|authorization)(["']?\s*[=:]\s*["']?)[\w.~+/=*-]{8,}`), "$1$2[removed]"},
	{lazily(`(?i)\b(sk-|gh[opsu]_|xox[abp]-|ya29\.|(?-i:AIza|AKIA|eyJ))[\w.*-]{8,}`), "[removed]"},
	{lazily(`(?i)://[^\s/@]+@`), "://[removed]@"},
}

// Redact removes what looks like a credential from a diagnostic.
func Redact(text string) string {
	for _, s := range secrets {
		text = s.pattern().ReplaceAllString(text, s.with)
	}
	return text
}
