//go:build !cgo

package main

import _ "embed"

// Without cgo, SQLite would be a stub that fails only once muster runs. No file
// has this name, so the build stops at once and prints it.
//
//go:embed "muster needs cgo for SQLite: install a C compiler and build with CGO_ENABLED=1"
var needsCgo string
