package proc

import (
	"bytes"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"muster/board"
)

// resources are those that can be limited, by the names under which they are stored.
var resources = map[string]int{
	"as": unix.RLIMIT_AS, "core": unix.RLIMIT_CORE, "cpu": unix.RLIMIT_CPU, "data": unix.RLIMIT_DATA,
	"fsize": unix.RLIMIT_FSIZE, "memlock": unix.RLIMIT_MEMLOCK, "nofile": unix.RLIMIT_NOFILE, "nproc": unix.RLIMIT_NPROC,
	"rss": unix.RLIMIT_RSS, "stack": unix.RLIMIT_STACK, "locks": unix.RLIMIT_LOCKS, "msgqueue": unix.RLIMIT_MSGQUEUE,
	"nice": unix.RLIMIT_NICE, "rtprio": unix.RLIMIT_RTPRIO, "rttime": unix.RLIMIT_RTTIME, "sigpending": unix.RLIMIT_SIGPENDING,
}

// boot tells one boot's start times from another's.
var boot = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // without it, start times alone must do
	return string(bytes.TrimSpace(id))
})

// Identify returns the process that has a pid now. A zombie is no process.
func Identify(pid int) (board.Process, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return board.Process{}, false
	}
	// The fields that follow the command's name, which may hold anything.
	const state, threads, startTime = 0, 17, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	// A process whose first thread has ended is a zombie by name only.
	if len(fields) <= startTime || fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1" {
		return board.Process{}, false
	}
	return board.Process{PID: pid, Start: boot() + "/" + fields[startTime]}, true
}

// Watch is for asking often whether one process is suspended, as every listing does of every
// host. It keeps the process's file open, because opening that costs more than reading it.
type Watch struct{ stat *os.File }

// Suspended is [Suspended] for the first process that it finds.
func (w *Watch) Suspended(pid int) bool {
	if w.stat == nil {
		id := strconv.Itoa(pid)
		w.stat, _ = os.Open("/proc/" + id + "/task/" + id + "/stat") // one thread's is the quickest to read
	}
	var start [64]byte
	n, _ := w.stat.ReadAt(start[:], 0) // a process that has gone gives nothing
	return bytes.HasPrefix(start[bytes.LastIndexByte(start[:n], ')')+1:], []byte(" T"))
}

// Close ends the watch.
func (w *Watch) Close() { w.stat.Close() }

func pids() []int {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0) // what could be read is all there is to go by
	var pids []int
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func environment(pid int) []string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ") // another user's is not ours to end
	return strings.Split(string(data), "\x00")
}

// HidesEnvironments is set where some of the user's own processes cannot be found by a marker.
const HidesEnvironments = false

func isHidden(int) bool             { return false }
func lineages() []lineage           { return nil }
func thisBoot(p board.Process) bool { return strings.HasPrefix(p.Start, boot()+"/") }

func waitForExit(pid int, limit time.Duration) {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		time.Sleep(min(limit, exitRecheck))
		return
	}
	defer unix.Close(fd)
	_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(limit.Milliseconds())+1) // the caller looks again
}

// reap waits through the runtime's poller, so that a child costs no thread.
func reap(cmd *exec.Cmd) {
	fd, err := unix.PidfdOpen(cmd.Process.Pid, unix.PIDFD_NONBLOCK)
	go func() {
		if err == nil {
			awaitReadable(os.NewFile(uintptr(fd), "pidfd"))
		}
		_ = cmd.Wait() // a daemon reports through its own channels
	}()
}

func awaitReadable(file *os.File) {
	defer file.Close()
	conn, err := file.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Read(func(fd uintptr) bool { // on an error, Wait blocks a thread instead
		n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return n > 0
	})
}

func limitOf(pid, resource int) (limit unix.Rlimit, err error) {
	err = unix.Prlimit(pid, resource, nil, &limit)
	return limit, err
}
