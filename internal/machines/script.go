package machines

import (
	"strings"

	"muster/internal/relay"
)

// The far side is always started as /bin/sh, with a script on its input. So no name or path passes
// through a login shell's command line, whose quoting is unknown.
const farShell = "/bin/sh"

// A script's own lines begin with these, on its output. Any other line is a login's chatter.
const (
	markReached = "muster-reached " // then `uname -sm`
	markMissing = "muster-missing"
	markOld     = "muster-old " // then `muster --version`
)

// defaultProgram is where muster is installed and looked for first, unless the configuration names a place.
const defaultProgram = "~/.local/bin/muster"

// inLogin returns a script that runs another in the environment of a login. What a profile reads or prints
// cannot touch the link, which waits in descriptors 3 and 4. A profile may set the PATH afresh, so any
// directories that it drops are put back: a container's own first, and the system's last. The braces make the shell read it all first.
func inLogin(script string) string {
	inner := `exec <&3 >&4 3<&- 4>&-
set -f; IFS=:; own=
for dir in $MUSTER_PATH; do
	case :$PATH: in *:"$dir":*) continue ;; esac
	case $dir in /bin|/sbin|/usr/bin|/usr/sbin|/usr/local/bin|/usr/local/sbin|*/games) PATH=$PATH:$dir ;; /*) own=$own$dir: ;; esac
done
PATH=$own$PATH; unset IFS MUSTER_PATH MUSTER_SCRIPT
` + script
	return `{
printf '\n` + markReached + `%s\n' "$(uname -sm 2>/dev/null)"
case ${SHELL##*/} in ash|bash|dash|fish|ksh|mksh|zsh) login=$SHELL ;; *) login=/bin/sh ;; esac
MUSTER_PATH=$PATH MUSTER_SCRIPT=` + quote(inner) + `
export MUSTER_PATH MUSTER_SCRIPT
exec "$login" -l -c 'exec /bin/sh -c "$MUSTER_SCRIPT"' 3<&0 4>&1 </dev/null >/dev/null
}
`
}

// relayScript starts the far side, or says why there is none. A muster that lacks the role exits with 2.
func relayScript(program string) string {
	find := "program=" + farPath(program)
	if program == "" {
		find = "program=" + farPath(defaultProgram) + `; [ -x "$program" ] || program=muster`
	}
	return inLogin(find + `
command -v "$program" >/dev/null || { printf '\n` + markMissing + `\n'; exit; }
"$program" ` + strings.Join(relay.Role, " ") + `
[ $? != 2 ] || printf '\n` + markOld + `%s\n' "$("$program" --version)"
`)
}

// farPath is a path as one word of a script, with a leading "~/" for the home directory there.
func farPath(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return `"$HOME"/` + quote(rest)
	}
	return quote(path)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// platform turns the words of `uname -sm` into Go's.
func platform(uname string) string {
	system, processor, _ := strings.Cut(strings.ToLower(words(uname)), " ")
	if system == "" {
		return ""
	}
	return system + "/" + strings.NewReplacer("x86_64", "amd64", "aarch64", "arm64").Replace(processor)
}
