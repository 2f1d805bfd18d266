package relay

import (
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

func TestALinkLastsWhileAnythingIsHeardBesideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		go func() { _, _ = io.Copy(io.Discard, far) }() // it answers no ping
		l, err := Join(near, Greeting{})
		if err != nil {
			t.Fatal(err)
		}
		for range 60 {
			select {
			case <-time.After(time.Second):
				l.Heard()
			case <-l.Done():
				t.Fatal("it was dropped")
			}
		}
		last := time.Now()
		if <-l.Done(); time.Since(last) > keepAlive+pingTimeout {
			t.Errorf("the silence was noticed after %s", time.Since(last))
		}
	})
}
