// Package machines reaches the other machines of the configuration, each through one
// ssh or `via` process that ends in package relay's far side.
//
// [Open] returns them as a [Set], and connects nothing. A [Machine] is an api.Route and a
// viewer.Hosts, so a client treats it as it treats this one.
//
// A command just makes its calls, and the first one connects. A board runs [Machine.Keep],
// which holds the link up and yields each [Status]; calls then fail at once while it is
// down. Either way such a failure has the code board.Unreachable. Nothing ever prompts,
// but for [Machine.Login].
//
// connect.go starts the process, with the arguments of ssh.go and the script of script.go.
// silence.go and unanswered.go are what this side remembers between commands.
package machines
