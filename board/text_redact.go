package board

import "regexp"

type secret struct {
	pattern func() *regexp.Regexp
	with    string
}

var (
	// likelySecrets go by the words before them, and so also match prose such as "basic rate-limiting".
	likelySecrets = []secret{
		{lazily(`(?i)\b(bearer|basic)\s+[\w.~+/=-]*[\d._=-][\w.~+/=-]*`), "$1 [removed]"},
		{lazily(`(?i)(key|token|secret|password|authorization)(["']?\s*[=:]\s*["']?)[\w.~+/=*-]{8,}`), "$1$2[removed]"},
	}
	evidentSecrets = []secret{
		{lazily(`(?i)\b(sk-|gh[opsu]_|xox[abp]-|ya29\.|(?-i:AIza|AKIA|eyJ))[\w.*-]{8,}`), "[removed]"},
		{lazily(`(?i)://[^\s/@]+@`), "://[removed]@"},
	}
)

// Redact removes what looks like a credential from a diagnostic.
func Redact(text string) string { return redactProse(removeSecrets(likelySecrets, text)) }

// redactProse removes only what can be nothing but a credential.
func redactProse(text string) string { return removeSecrets(evidentSecrets, text) }

func removeSecrets(secrets []secret, text string) string {
	for _, s := range secrets {
		text = s.pattern().ReplaceAllString(text, s.with)
	}
	return text
}
