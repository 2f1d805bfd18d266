package rig

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// envOffline is set once the tests have started again in their namespace.
const envOffline = "MUSTER_TEST_ISOLATED"

// IsolateNetwork starts the tests again in a network namespace of their own. It
// returns in that namespace, or with the reason why there can be none.
func IsolateNetwork() error {
	if os.Getenv(envOffline) != "" {
		return raiseLoopback()
	}
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		return err
	}
	// Any user but root needs a user namespace as well.
	for _, flags := range []string{"-n", "-rn"} {
		if exec.Command(unshare, flags, "true").Run() != nil {
			continue
		}
		// muster is built in there, with no way to fetch a module.
		if output, err := exec.Command("go", "list", "-deps", "muster", "muster/internal/testing/rig/...").CombinedOutput(); err != nil {
			return fmt.Errorf("go list: %w\n%s", err, output)
		}
		return syscall.Exec(unshare, slices.Concat([]string{unshare, flags}, os.Args), append(os.Environ(), envOffline+"=1"))
	}
	return errors.New("unshare -n is not permitted")
}

func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the interface %s is up", i.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}
