//go:build !linux

package rig

import "errors"

// IsolateNetwork fails, because there are no network namespaces here.
func IsolateNetwork() error { return errors.New("only Linux has them") }
