package board

import "strings"

// Reach is something beyond a contained writer's worktree and caches. It is
// denied until the person grants it.
type Reach struct {
	Kind ReachKind `json:"kind"`
	// What is a host if one is known, a path, or a tool's name.
	What string `json:"what,omitempty"`
}

// ReachKind says what a [Reach] is for.
type ReachKind string

const (
	ReachNetwork ReachKind = "network"
	ReachWrite   ReachKind = "write"
	ReachTool    ReachKind = "tool"
)

// AlsoWritable lists the paths that a writer has been granted.
func (b briefing) AlsoWritable() string {
	var paths []string
	for _, reach := range b.Run.Program.Granted {
		if reach.Kind == ReachWrite {
			paths = append(paths, reach.What)
		}
	}
	return strings.Join(paths, ", ")
}
