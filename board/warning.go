package board

// Warning is a reason for the person to look at an item before it merges. Code
// finds it, not a model.
type Warning struct {
	Kind WarningKind `json:"kind"`
	// Text is one line, which names the files.
	Text string `json:"text"`
}

// WarningKind says what a [Warning] is about.
type WarningKind string

const (
	WarnChecksChanged WarningKind = "checks_changed" // the work changes how its own checks run
	WarnSensitiveFile WarningKind = "sensitive_file" // it adds a private key, a copied file or a very large one
	WarnTestsRemoved  WarningKind = "tests_removed"  // it deletes or skips tests
	WarnFlakyCheck    WarningKind = "flaky_check"
	WarnFinding       WarningKind = "blocking_finding" // at low risk, where that forces no revision
)

// Holds reports whether the warning stops an automatic merge.
func (w Warning) Holds() bool { return w.Kind == WarnChecksChanged || w.Kind == WarnSensitiveFile }
