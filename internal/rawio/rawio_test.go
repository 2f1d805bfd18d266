package rawio

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"
)

func pipe(t *testing.T) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

func TestWritesOfEverySizeArriveWholeAndInOrder(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	sent := make([]byte, 1<<20) // more than a pipe holds, so the writer waits too
	_, _ = random.Read(sent)
	r, w := pipe(t)
	go func() {
		defer w.Close()
		for stream, rest := Wrap(w), sent; len(rest) > 0; {
			size := min(int(random.Uint64()%1500), len(rest))
			if n, err := stream.Write(rest[:size]); n != size || err != nil {
				t.Errorf("wrote %d of %d bytes: %v", n, size, err)
				return
			}
			rest = rest[size:]
		}
	}()
	if got, err := io.ReadAll(Wrap(r)); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("read %d bytes that are not the %d written: %v", len(got), len(sent), err)
	}
}

func TestADeadlineEndsAReadThatIsWaiting(t *testing.T) {
	r, _ := pipe(t)
	if err := r.SetReadDeadline(time.Now().Add(time.Millisecond)); err != nil {
		t.Fatal(err)
	}
	if _, err := Wrap(r).Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v, want the deadline's error", err)
	}
}

func TestAWriteThatNobodyCanReadFails(t *testing.T) {
	r, w := pipe(t)
	r.Close()
	if n, err := Wrap(w).Write([]byte("k")); n != 0 || !errors.Is(err, syscall.EPIPE) {
		t.Errorf("got %d and %v, want a broken pipe", n, err)
	}
}

func TestAnOfferNeverWaits(t *testing.T) {
	r, w := pipe(t)
	stream, taken := Wrap(w), 0
	for n := 1; n > 0; taken += n { // until the pipe is full
		n = Offer(stream, []byte("key"))
	}
	w.Close()
	got, err := io.ReadAll(r)
	if err != nil || !bytes.Equal(got, bytes.Repeat([]byte("key"), taken/3)) || taken == 0 && runtime.GOOS == "linux" {
		t.Errorf("%d bytes were taken and %d arrived: %v", taken, len(got), err)
	}
}
