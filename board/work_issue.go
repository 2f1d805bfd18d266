package board

// Issue is the entry in a tracker that an item was imported from.
type Issue struct {
	Tracker Tracker `json:"tracker"`
	// Key is the tracker's own name for it. GitHub's is owner/repository#number.
	Key string `json:"key"`
	URL string `json:"url,omitempty"`
}

// Tracker is where issues are kept.
type Tracker string

const (
	TrackerGitHub Tracker = "github"
	TrackerBeads  Tracker = "beads"
	// TrackerOther is any whose issues came as JSON lines.
	TrackerOther Tracker = "other"
)
