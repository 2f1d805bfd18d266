package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"muster/internal/home"
	"muster/internal/testing/rig/sshd"
	"muster/internal/testing/workload"
)

// These measure muster on other machines, which are this one behind a real sshd.

const (
	manyMachines = 10
	// addedDelay is that of a key's way there and back.
	addedDelay = 50 * time.Millisecond
)

// laptop is a muster that has other machines, and an ssh that shares its connections.
type laptop struct {
	muster
	lab   *lab
	ssh   string
	lines []*sshd.Server
	far   []muster
}

// laptop takes further settings for each sshd.
func (l *lab) laptop(machines int, sshdSettings ...string) *laptop {
	openSSH := must(sshd.Find())
	p := &laptop{muster: l.muster(), lab: l, ssh: l.directory()}
	p.env = append(home.Unsetenv(p.env, "PATH"), "PATH="+p.ssh+":/usr/bin:/bin")
	// A later ssh would hold back each of tmux's keys, to hide their timing.
	hosts, settings := "IgnoreUnknown ObscureKeystrokeTiming\nObscureKeystrokeTiming no\n", ""
	for n := range machines {
		name, far := "m"+strconv.Itoa(n), l.muster()
		check(os.WriteFile(filepath.Join(far.dir, ".profile"), fmt.Appendf(nil, "export %s='%s'\n", home.EnvHome, far.home.Dir), 0o600))
		line := must(openSSH.Serve(l.directory(), sshd.Account{Home: far.dir, Settings: append([]string{"SetEnv LANG=C.UTF-8"}, sshdSettings...)}))
		p.lines, p.far, hosts = append(p.lines, line), append(p.far, far), hosts+line.Host(name)
		settings += fmt.Sprintf("[machines.%s]\nssh = %[1]q\nprogram = %q\n", name, l.binary)
		far.coordinator()
	}
	check(openSSH.WriteClient(p.ssh))
	check(os.WriteFile(filepath.Join(p.ssh, "config"), []byte(hosts), 0o600))
	check(p.home.Create())
	check(os.WriteFile(p.home.Config, []byte(settings), 0o600))
	return p
}

// close ends the lines, and with them the shared connections.
func (p *laptop) close() {
	defer p.muster.close()
	for i, far := range p.far {
		defer far.close()
		p.lines[i].Close()
	}
}

// overSSH is a rival on the first machine, attached to from the laptop.
type overSSH struct {
	rival
	from *laptop
}

func (o overSSH) attach(session string) *exec.Cmd {
	if _, ours := o.rival.(muster); ours {
		return o.from.command("attach", "m0/"+session)
	}
	ssh := program{[]string{filepath.Join(o.from.ssh, "ssh")}, o.from.ssh, o.from.env}
	return ssh.command(slices.Concat([]string{"-t", "-S", "./shared", "-o", "ControlMaster=auto", "-o", "ControlPersist=10", "m0"}, o.rival.attach(session).Args)...)
}

func machines(l *lab) []row { return slices.Concat(farEcho(l), relayedEcho(l), farBoard(l)) }

// farTypists are attached to both rivals over one line.
type farTypists struct {
	*laptop
	both    rivals
	typists [2]*typist
}

// typeFar has them there for the length of a measure.
func (l *lab) typeFar(measure func(farTypists), sshdSettings ...string) {
	p, x := l.laptop(1, sshdSettings...), l.tmux()
	defer p.close()
	defer x.close()
	f := farTypists{laptop: p, both: rivals{overSSH{p.far[0], p}, overSSH{x, p}}}
	for i, r := range f.both {
		f.typists[i] = l.sitDown(r)
		defer f.typists[i].close()
	}
	measure(f)
}

func (f farTypists) inTurn(keys int) (times [2][]time.Duration) {
	for range f.lab.samples(keys) {
		times[0], times[1] = append(times[0], f.typists[0].typeKey()), append(times[1], f.typists[1].typeKey())
	}
	return times
}

// farEcho has the rivals take turns at every key, and in a flood by the run.
func farEcho(l *lab) (table []row) {
	l.typeFar(func(f farTypists) {
		table = echoRows("Far echo", f.inTurn(10*keysInRun), 1.1)
		f.lines[0].Delay(addedDelay / 2)
		table = append(table, echoRows("Far echo, 50 ms away", f.inTurn(keysInRun/3), 1.1)...)
		f.lines[0].Delay(0)

		for _, watched := range []bool{false, true} {
			var times [2][]time.Duration
			var rates [2][]float64
			for run := range l.samples(5) {
				for i := range f.both {
					keys, rate := f.inFlood(i, fmt.Sprintf("flooded-%d-%v", run, watched), watched)
					times[i], rates[i] = append(times[i], keys...), append(rates[i], rate)
				}
			}
			table = append(table, echoRows(map[bool]string{false: "Far echo in a flood", true: "Far echo, the flood attached too"}[watched], times, 1.1)...)
			if watched {
				perSecond := func(i int) string { return fmt.Sprintf("%.1f MB", median(rates[i])/1e6) }
				table = append(table, row{measure: "That flood: a link's bytes in a second", muster: perSecond(0), beside: "tmux " + perSecond(1)})
			}
		}
	})
	return table
}

// relayedEcho is what is left where a server forwards no sockets.
func relayedEcho(l *lab) (table []row) {
	l.typeFar(func(f farTypists) {
		times := f.inTurn(3 * keysInRun)
		ours, theirs := median(times[0]), median(times[1])
		table = []row{{
			measure: "Far echo through the relay: median", muster: milliseconds(ours),
			beside: fmt.Sprintf("tmux %s: %.2fx", milliseconds(theirs), float64(ours)/float64(theirs)),
		}}
	}, "DisableForwarding yes")
	return table
}

// inFlood can have a rival's flood come over the same connection, to a terminal that throws it away.
func (f farTypists) inFlood(rival int, session string, watched bool) (times []time.Duration, bytesInSecond float64) {
	l, r, t := f.lab, f.both[rival], f.typists[rival]
	flood := l.invite(r, session, pourer)
	defer r.stop(session)
	if watched {
		watcher := openTerminal(r.attach(session), cols, rows)
		defer watcher.close()
		watcher.await(func() bool { return true })
		watcher.watch(time.Second / 2)
		drain := exec.Command("cat")
		drain.Stdin = watcher.pty
		check(drain.Start())
		defer func() { _, _ = drain.Process.Kill(), drain.Wait() }() // which says that it was killed
	}
	flood.begin(workload.Plain, math.MaxInt32)
	l.pause(time.Second / 2)
	began, before := time.Now(), f.lines[0].Bytes()
	for range keysInRun {
		times = append(times, t.typeKey())
	}
	return times, float64(f.lines[0].Bytes()-before) / time.Since(began).Seconds()
}

// farBoard has a board of far sessions take turns with one of as many that are local.
func farBoard(l *lab) []row {
	const (
		quiet = 12 * time.Second
		// A ping and its answer, every 4 seconds, are each one small packet of ssh's.
		pings, pingBytes = 4, 128
	)
	p, local, each := l.laptop(manyMachines), l.muster(), l.samples(crowd)
	defer p.close()
	defer local.close()
	for n := range each * manyMachines {
		session := "cat-" + strconv.Itoa(n)
		p.far[n%manyMachines].start(session, []string{"cat"})
		local.start(session, []string{"cat"})
	}
	l.pause(restAfter)
	all := fmt.Sprintf(" of %d ", each*manyMachines)
	var keys [2][]time.Duration
	for range l.samples(3) {
		for i, m := range []muster{p.muster, local} {
			_, moves := visitBoard(m, all)
			keys[i] = append(keys[i], moves...)
		}
	}
	key := within(fmt.Sprintf("%d machines of %d sessions: key to frame", manyMachines, each), median(keys[0]), median(keys[1]), 1.1)
	key.beside = "local " + milliseconds(median(keys[1]))

	board := openTerminal(p.command(), boardCols, boardRows)
	defer board.close()
	board.awaitText(all)
	board.watch(2 * time.Second)
	carried, busy := make([]int64, manyMachines), cpu(board.cmd.Process.Pid)
	for i, line := range p.lines {
		carried[i] = line.Bytes()
	}
	board.watch(quiet)
	for i, line := range p.lines {
		carried[i] = line.Bytes() - carried[i]
	}
	most := slices.Max(carried)
	return []row{
		key,
		{"That board, idle: a link's bytes in 12 s", fmt.Sprint(most), "", fmt.Sprintf("%d pings: at most %d", pings, pings*pingBytes), most <= pings*pingBytes},
		{measure: "That board, idle: its CPU in 12 s", muster: milliseconds(cpu(board.cmd.Process.Pid) - busy)},
	}
}
