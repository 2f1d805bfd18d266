//go:build !cgo

package store

// isDamage lets muster be type-checked for a system whose C compiler is not at
// hand. Without cgo, the driver has no errors to tell apart.
func isDamage(error) bool { return false }

func isRejection(error) bool { return false }
