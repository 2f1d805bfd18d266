package board

import (
	"crypto/sha256"
	"iter"
	"strconv"
)

// Ports are given out in blocks, from a range below those that Linux and macOS pick for themselves.
const (
	PortsPerWorktree = 10
	MaxPortBlocks    = 1000
	firstPort        = 20_000
)

// SparePort returns the block that stands in for a worktree's own while that is in use. Nothing else is given it.
func SparePort(port int) int { return port - MaxPortBlocks*PortsPerWorktree }

// Ports are those of the worktree, or else the directory, that a row works in.
type Ports struct {
	// First is zero if there was no free block.
	First int `json:"first,omitempty"`
	// Served is set while the repo config's run command is running for the row.
	Served bool `json:"served,omitempty"`
}

// Address is where the project can be reached on its machine, while it runs.
func (p Ports) Address() string {
	if !p.Served {
		return ""
	}
	return "http://localhost:" + strconv.Itoa(p.First)
}

// portHolder has a block for a directory and, if that is a worktree of muster's, for all that is in it.
type portHolder struct {
	dir      string
	worktree bool
	port     int
}

func (h portHolder) covers(dir string) bool { return h.dir == dir || h.worktree && under(dir, h.dir) }

// portHolders are the live rows, and the worktrees that an item has beside its own.
func (s *State) portHolders() iter.Seq[portHolder] {
	return func(yield func(portHolder) bool) {
		for _, v := range s.views {
			h := portHolder{v.Dir, false, v.Ports.First}
			if v.Place.Isolated() {
				h.dir, h.worktree = v.Place.Worktree, true
			}
			if !v.past() && v.Item == 0 && !yield(h) {
				return
			}
		}
		for _, it := range s.items {
			if it.past() || it.Merging.Step == MergeLanded && it.Cleanup.Kept == "" {
				continue
			}
			if !yield(portHolder{it.Place.Workspace().Path, it.Place.Isolated(), it.Ports.First}) {
				return
			}
			for _, r := range it.Runs {
				if (r.Live() || r.OwnWorktree) && !yield(portHolder{it.workspace(r).Path, it.Place.Isolated(), r.Port}) {
					return
				}
			}
		}
	}
}

// portFor returns the block of whatever else works in a directory, or else a free one. The search begins
// at a place that the path decides, so that a block is seldom used again soon, or by another home.
func (s *State) portFor(dir string) (port int) {
	var taken [MaxPortBlocks]bool
	for h := range s.portHolders() {
		block := (h.port - firstPort) / PortsPerWorktree
		if block < 0 || block >= MaxPortBlocks {
			continue
		}
		taken[block] = true
		if h.covers(dir) && (port == 0 || h.port < port) {
			port = h.port
		}
	}
	hash := sha256.Sum256([]byte(dir))
	for i := 0; port == 0 && i < MaxPortBlocks; i++ {
		if block := (int(hash[0])<<8 + int(hash[1]) + i) % MaxPortBlocks; !taken[block] {
			port = firstPort + block*PortsPerWorktree
		}
	}
	return port
}

// givePorts leaves a row those that it has.
func (s *State) givePorts(p *Ports, dir string) {
	if p.First == 0 {
		p.First = s.portFor(dir)
	}
}

// reclaimPorts is for a row that is about to leave the archive, where its block may have been given away.
func (s *State) reclaimPorts(p *Ports, dir string) {
	for h := range s.portHolders() {
		if h.port == p.First && !h.covers(dir) {
			p.First = 0
		}
	}
}
