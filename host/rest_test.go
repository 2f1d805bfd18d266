package host

import (
	"runtime/debug"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheCollectorIsOffOnlyAtRest(t *testing.T) {
	const working, resting = 123, -1
	defer debug.SetGCPercent(debug.SetGCPercent(working))
	synctest.Test(t, func(t *testing.T) {
		after := func(d time.Duration, want int) {
			t.Helper()
			<-time.After(d)
			synctest.Wait()
			got := debug.SetGCPercent(want)
			if got != want {
				t.Fatalf("the collector is at %d, want %d", got, want)
			}
		}
		var r rest
		for range 2 {
			for range 3 {
				r.stir(time.Now())
				after(restDelay*2/3, working)
			}
			after(restDelay/2, resting)
		}
	})
}
