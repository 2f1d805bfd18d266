//go:build !linux

package rig

// Isolate does nothing where there are no mount namespaces.
func Isolate() {}

// MountSmallDisk skips the test.
func (r *Rig) MountSmallDisk(string) { r.T.Skip("a full disk needs Linux's mount namespaces") }
