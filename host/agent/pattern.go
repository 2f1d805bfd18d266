package agent

import (
	"regexp"
	"sync"
)

// pattern is a regular expression that ignores case. It is compiled when it is
// first used, because every hook and host pays for what is done at start.
type pattern func() *regexp.Regexp

func newPattern(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}
