// Package host is the process that owns one session's PTY. It outlives the
// board and the coordinator, keeps the screen in an emulator, and writes
// whatever it does and sees to a journal.
//
// One mutex guards the emulator, the adapter, the journal and the delivery
// machine. Nothing that waits for a client or for the PTY holds it, but an
// adapter may while it waits a moment for a transcript.
//
// [Main] starts the program (launch.go) and serves the socket (serve.go). A
// connection is the coordinator's (control.go), an attached terminal's
// (attach.go), a preview's (picture.go), or a single request. Output goes to the
// emulator (screen.go), and all input passes one queue (input.go). What to type,
// and when, is decided by package delivery, which acts through port.go
// and, for dialogs, answer.go.
package host
