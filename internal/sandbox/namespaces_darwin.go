package sandbox

// Namespaces has nothing to find fault with: macOS has a sandbox of its own.
func Namespaces() error { return nil }
