//go:build !crashpoints

package crash

// Enabled is whether this build has crash points.
const Enabled = false

// At does nothing in this build.
func At(Point) {}

// Armed is always false in this build.
func Armed(Point) bool { return false }

// PanicAt does nothing in this build.
func PanicAt(Point) {}
