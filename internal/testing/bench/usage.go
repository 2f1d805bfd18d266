package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// cpu is the time that every thread of the processes has run, in the kernel or not.
func cpu(pids ...int) (total time.Duration) {
	for _, pid := range pids {
		threads := must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)))
		if len(threads) == 0 {
			check(fmt.Errorf("process %d has gone", pid))
		}
		for _, thread := range threads {
			total += time.Duration(must(strconv.ParseInt(firstWord(thread), 10, 64)))
		}
	}
	return total
}

// pss is a process's memory in MiB, with each shared page split among its users.
func pss(pid int) float64 {
	size := field(fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Pss")
	return must(strconv.ParseFloat(strings.TrimSuffix(size, " kB"), 64)) / 1024
}

func firstWord(path string) string { return strings.Fields(string(must(os.ReadFile(path))))[0] }

// field returns the first value of a name in a file of "name: value" lines.
func field(path, name string) string {
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return "unknown"
}
