package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"muster/host"
	"muster/internal/testing/workload"
)

// The size of every session.
const cols, rows = workload.Cols, workload.Rows

// A guest is this program, run in a session of either rival. It has a socket to
// the benchmark, on which both sides speak in lines.

const guestArgument = "guest"

// part is what a guest does.
type part string

const (
	// pourer writes a workload when it is told to, and says when that has been absorbed.
	pourer part = "pourer"
	// echoer shows each key at the start of the first row.
	echoer part = "echoer"
	// agent reports its status as agents do, and passes on each line that is typed.
	agent part = "agent"
)

const (
	reportIdle    = "\x1b]7501;state=idle\x1b\\"
	reportWorking = "\x1b]7501;state=working\x1b\\"
	askPosition   = "\x1b[6n"
)

func beGuest(p part, socket string) {
	must(term.MakeRaw(int(os.Stdin.Fd())))
	bench, keys := must(net.Dial("unix", socket)), bufio.NewReader(os.Stdin)
	show := func(text string) { must(os.Stdout.WriteString(text)) }
	// A terminal answers a query once it has dealt with all that came before.
	settle := func(word string) {
		show(askPosition)
		must(keys.ReadString('R'))
		must(fmt.Fprintln(bench, word))
	}
	switch p {
	case pourer:
		settle("ready")
		for orders := bufio.NewScanner(bench); orders.Scan(); {
			name, times, _ := strings.Cut(orders.Text(), "*")
			text := string(workload.Named(name).Fill(host.HistoryLines))
			n := must(strconv.Atoi(times))
			for range n {
				show(text)
			}
			settle(strconv.Itoa(n * len(text)))
		}
		must(io.Copy(io.Discard, keys)) // the session lasts until it is stopped
	case echoer:
		show(reportIdle + "ready")
		for settle("ready"); ; {
			show("\r" + string(must(keys.ReadByte())))
		}
	case agent:
		show(string(workload.Coloured.Lines(rows-1)) + reportIdle)
		for settle("ready"); ; {
			text := strings.TrimSpace(must(keys.ReadString('\r')))
			must(fmt.Fprintln(bench, text))
			show(reportWorking + text + "\r\n" + reportIdle)
		}
	}
}

// guest is the benchmark's end of the socket.
type guest struct {
	conn  net.Conn
	lines *bufio.Reader
}

// invite starts a guest, and returns once it is ready.
func (l *lab) invite(r keeper, session string, p part) guest {
	socket := filepath.Join(l.directory(), "socket")
	listener := must(net.ListenUnix("unix", &net.UnixAddr{Name: socket}))
	defer listener.Close()
	r.start(session, []string{must(os.Executable()), guestArgument, string(p), socket})
	check(listener.SetDeadline(time.Now().Add(patience)))
	conn := must(listener.Accept())
	g := guest{conn, bufio.NewReader(conn)}
	g.hear()
	return g
}

func (g guest) hear() string {
	check(g.conn.SetDeadline(time.Now().Add(patience)))
	return strings.TrimSpace(must(g.lines.ReadString('\n')))
}

// begin has a pourer write a workload a number of times.
func (g guest) begin(w workload.Workload, times int) {
	must(fmt.Fprintf(g.conn, "%s*%d\n", w.Name, times))
}

// pour is [guest.begin] that waits, and returns how many bytes were absorbed.
func (g guest) pour(w workload.Workload, times int) int {
	g.begin(w, times)
	return must(strconv.Atoi(g.hear()))
}
