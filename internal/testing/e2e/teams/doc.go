// Package teams tests work that comes from a tracker and lands by pull request,
// through the real gh and git and against a scripted GitHub.
package teams
