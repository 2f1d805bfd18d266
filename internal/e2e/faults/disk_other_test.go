//go:build !linux

package faults

import "muster/internal/rig"

func isolate() {}

func mountSmallDisk(r *rig.Rig, _ string) { r.T.Skip("a full disk needs Linux's mount namespaces") }
