// Package wire frames messages over a byte stream. A frame is a type byte, a
// big-endian 32-bit length and a payload, which is JSON or raw terminal bytes.
//
// Both sides begin with a [Hello]. Readers skip frame types and JSON fields
// that they do not know, so a protocol can grow without a new version.
package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"muster/internal/rawio"
)

// Type says what a frame holds. A protocol's numbers are never reused.
type Type byte

// TypeHello is the first frame of every protocol.
const TypeHello Type = 0

// Limits on a frame's payload.
const (
	// MaxRequest is what a server reads: a full message, with every byte escaped.
	MaxRequest = 8 << 20
	// MaxResponse is what a client reads: a snapshot of the board, or a history.
	MaxResponse = 512 << 20
	// MaxFarResponse is what it reads from another machine.
	MaxFarResponse = 64 << 20

	maxHello   = 4 << 10
	headerSize = 5
)

var (
	// ErrTooLarge is a frame past the reader's limit. The stream cannot be used further.
	ErrTooLarge = errors.New("frame is too large")
	// ErrMalformed is a frame that does not hold what its type says.
	ErrMalformed = errors.New("frame is malformed")
	// ErrFull is a server's word that it has as many connections as it takes.
	ErrFull = errors.New("too many connections are open")
)

// Nonsense reports whether the other side is still there, and can be told that
// what it sent is at fault.
func Nonsense(err error) bool { return errors.Is(err, ErrTooLarge) || errors.Is(err, ErrMalformed) }

// Hello says who is at one end of a stream.
type Hello struct {
	Protocol string `json:"protocol"`
	Version  int    `json:"version"`
	// Release and Built are the binary's version and time.
	Release string    `json:"release,omitempty"`
	Built   time.Time `json:"built,omitzero"`
	// Process is a random name of the one that speaks, by which two ways to it are known to lead to the same.
	Process string `json:"process,omitempty"`
	// Strict is set by a server that, if a request asks it to, refuses fields that it does not know.
	Strict bool `json:"strict,omitempty"`
	// Full is all that a server says as it turns a connection away.
	Full bool `json:"full,omitempty"`
}

// Conn is a framed stream. One goroutine may read while any number write.
type Conn struct {
	reader *bufio.Reader
	limit  int
	// far is set for a [Bounded] stream, and received is what [Conn.Received] returns.
	far      bool
	received int64

	writing sync.Mutex
	writer  io.Writer
	offered []byte
}

// Bounded is a stream that has a limit of its own.
type Bounded interface{ MaxFrame() int }

// New frames a stream, refusing to read payloads longer than limit.
func New(stream io.ReadWriter, limit int) *Conn {
	bounded, far := stream.(Bounded)
	if far {
		limit = min(limit, bounded.MaxFrame())
	}
	return &Conn{reader: bufio.NewReader(stream), writer: stream, limit: limit, far: far}
}

// Greet exchanges hellos and returns the other side's.
func (c *Conn) Greet(mine Hello) (Hello, error) {
	unsent := c.Send(TypeHello, mine) // a full server may have hung up, but says so first
	kind, payload, err := c.read(maxHello)
	if err != nil {
		return Hello{}, cmp.Or(unsent, err)
	}
	var theirs Hello
	switch greeted := kind == TypeHello && json.Unmarshal(payload, &theirs) == nil; {
	case greeted && theirs.Full:
		return Hello{}, ErrFull
	case !greeted || theirs.Protocol != mine.Protocol:
		return Hello{}, fmt.Errorf("the other side does not speak %s", mine.Protocol)
	}
	return theirs, unsent
}

// Write sends one raw frame.
func (c *Conn) Write(kind Type, payload []byte) error {
	return c.WriteFrames(AppendFrame(make([]byte, 0, headerSize+len(payload)), kind, payload))
}

// Offer sends a small frame if that takes no waiting, and reports whether it has. The stream must be
// a Unix socket, which takes so few bytes whole or not at all.
func (c *Conn) Offer(kind Type, payload []byte) bool {
	if headerSize+len(payload) > rawio.Small || !c.writing.TryLock() {
		return false
	}
	defer c.writing.Unlock()
	c.offered = AppendFrame(c.offered[:0], kind, payload)
	return rawio.Offer(c.writer, c.offered) > 0
}

// AppendFrame adds to what [Conn.WriteFrames] takes.
func AppendFrame(frames []byte, kind Type, payload []byte) []byte {
	return append(binary.BigEndian.AppendUint32(append(frames, byte(kind)), uint32(len(payload))), payload...)
}

// WriteFrames sends any number in one write.
func (c *Conn) WriteFrames(frames []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.writer.Write(frames)
	return err
}

// Send sends one JSON frame.
func (c *Conn) Send(kind Type, value any) error {
	payload, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.Write(kind, payload)
}

// Read returns the next frame.
func (c *Conn) Read() (Type, []byte, error) { return c.read(c.limit) }

func (c *Conn) read(limit int) (Type, []byte, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(c.reader, header[:]); err != nil {
		return 0, nil, err
	}
	size := int64(binary.BigEndian.Uint32(header[1:]))
	if size > int64(limit) {
		return 0, nil, ErrTooLarge
	}
	// Memory is spent as bytes arrive, not on the header's word.
	const trusted = 64 << 10
	payload := make([]byte, min(size, trusted))
	_, err := io.ReadFull(c.reader, payload)
	if err == nil && size > trusted {
		rest := bytes.NewBuffer(payload)
		_, err = io.CopyN(rest, c.reader, size-trusted)
		payload = rest.Bytes()
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return Type(header[0]), payload, err
}

// Receive decodes the next frame of one type, skipping any others.
func (c *Conn) Receive(kind Type, value any) error {
	for {
		got, payload, err := c.Read()
		if err != nil {
			return err
		}
		if got != kind {
			continue
		}
		if c.far {
			weight, err := WeighFar(payload, value)
			if c.received += weight; err != nil {
				return err
			}
		}
		if err := json.Unmarshal(payload, value); err != nil {
			return fmt.Errorf("%w: %w", ErrMalformed, err)
		}
		return nil
	}
}

// Received adds up [WeighFar] for what [Conn.Receive] has decoded from another machine.
func (c *Conn) Received() int64 { return c.received }
