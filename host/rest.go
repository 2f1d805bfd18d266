package host

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// restDelay is how long nothing must have happened before a host rests.
	restDelay = 2 * time.Second
	// worthFreeing is how much must have been allocated for a rest to begin
	// with a collection.
	worthFreeing = 1 << 20
)

// rest makes an idle host cheap. Left to itself, Go's runtime would keep the
// garbage of the last attach for minutes, and collect every two minutes for ever.
type rest struct {
	mu sync.Mutex
	// stirred is when something last happened, or zero at rest.
	stirred time.Time
	// resume turns the collector on again.
	resume    func()
	allocated uint64
}

// stir must come before any work that allocates.
func (r *rest) stir(now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stirred.IsZero() {
		if r.resume != nil {
			r.resume()
		}
		time.AfterFunc(restDelay, r.settle)
	}
	r.stirred = now
}

func (r *rest) settle() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if left := restDelay - time.Since(r.stirred); left > 0 {
		time.AfterFunc(left, r.settle)
		return
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if memory.TotalAlloc-r.allocated >= worthFreeing {
		r.allocated = memory.TotalAlloc
		runtime.GC() // pooled buffers outlast one collection
		debug.FreeOSMemory()
	}
	percent := debug.SetGCPercent(-1)
	r.stirred, r.resume = time.Time{}, func() { debug.SetGCPercent(percent) }
}
