// Package relay carries a client's connections to a machine's coordinator and hosts over
// one byte stream, whose far end is [Serve].
//
// The far side speaks first, with one line that holds its [Greeting]. The rest is yamux.
// Only the client opens streams. On each it sends an opening and reads a reply, both JSON.
// If it asked for a coordinator, a host or a repository, that one's own protocol follows.
package relay

import (
	"encoding/json"
	"io"
	"net"
	"time"

	"github.com/libp2p/go-yamux/v5"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/internal/build"
	"muster/internal/wire"
)

// Role is the arguments that make muster the far side.
var Role = []string{"relay", "stdio"}

// Mark begins the line of a greeting. Any other line before it is a login's chatter.
const Mark = "muster-relay "

// A change that the other side could not ignore raises version. oldest is the first that this build still speaks.
const (
	version = 1
	oldest  = 1
)

const (
	// The client pings a link after each pause of keepAlive, and drops it if nothing comes within pingTimeout.
	keepAlive   = 4 * time.Second
	pingTimeout = 8 * time.Second
	// farKeepAlive is longer, so that the far side pings only a client that has gone quiet.
	farKeepAlive = 15 * time.Second
	// maxStreams bounds the streams of one link.
	maxStreams = 1000
	// maxFrame is how much of one stream can go before another's turn.
	maxFrame = 16 << 10
)

// Greeting is what the far side says of itself.
type Greeting struct {
	Version int `json:"version"`
	Oldest  int `json:"oldest"`
	// Coordinator is its version of the coordinator's protocol.
	Coordinator int       `json:"coordinator"`
	Release     string    `json:"release"`
	Built       time.Time `json:"built"`
	// Can lists the purposes that it serves.
	Can      []purpose `json:"can"`
	UserHome string    `json:"user_home"`
	// Sockets is the directory of its hosts' sockets.
	Sockets string `json:"sockets,omitempty"`
}

// TooOld reports whether that side must be upgraded before the two can talk.
func (g Greeting) TooOld() bool { return g.Version < oldest || g.Coordinator < api.Version }

// TooNew reports whether this side must be.
func (g Greeting) TooNew() bool { return g.Oldest > version || g.Coordinator > api.Version }

// Older reports whether that side's build is older than this one.
func (g Greeting) Older() bool { return rounded(g.stamp()).Before(rounded(build.Running())) }

// Newer reports whether it is newer.
func (g Greeting) Newer() bool { return rounded(build.Running()).Before(rounded(g.stamp())) }

func (g Greeting) stamp() build.Stamp { return build.Stamp{Version: g.Release, Time: g.Built} }

// rounded allows for a copy, whose time is exact only to the second.
func rounded(stamp build.Stamp) build.Stamp {
	stamp.Time = stamp.Time.Truncate(time.Second)
	return stamp
}

// purpose is what a stream is for. Each uses the fields of [opening] that its comment names.
type purpose string

const (
	forCoordinator purpose = "coordinator" // Need
	forAsking      purpose = "ask"         // Request
	forHost        purpose = "host"        // Session
	forLastScreen  purpose = "last_screen" // Session, NoHistory
	forColors      purpose = "colors"      // Colors
	forFile        purpose = "file"        // File
	forRepository  purpose = "repository"  // Dir
)

var purposes = []purpose{forCoordinator, forAsking, forHost, forLastScreen, forColors, forFile, forRepository}

type opening struct {
	For     purpose         `json:"for"`
	Need    api.Need        `json:"need,omitempty"`
	Request *api.Request    `json:"request,omitempty"`
	Session board.SessionID `json:"session,omitzero"`
	Colors  protocol.Colors `json:"colors,omitzero"`
	File    file            `json:"file,omitzero"`
	Dir     string          `json:"dir,omitempty"`
	// NoHistory spares the link what a preview does not show.
	NoHistory bool `json:"no_history,omitempty"`
}

type file struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

type reply struct {
	Response *api.Response    `json:"response,omitempty"`
	Refusal  *board.Refusal   `json:"refusal,omitempty"`
	Error    string           `json:"error,omitempty"`
	Screen   *protocol.Screen `json:"screen,omitempty"`
	// Path is where a file was put.
	Path string `json:"path,omitempty"`
	// Absent is set if the coordinator was shut down, or the session has ended.
	Absent bool `json:"absent,omitempty"`
}

// maxOpening has room for an attachment in base 64.
const maxOpening = 2 * board.MaxAttachmentBytes

func settings(incoming uint32) *yamux.Config {
	c := yamux.DefaultConfig()
	c.KeepAliveInterval, c.ConnectionWriteTimeout = farKeepAlive, pingTimeout
	c.MaxIncomingStreams, c.MaxMessageSize, c.LogOutput = incoming, maxFrame, io.Discard
	// A window that grew would let a flood fill the link ahead of a key. Round trips are measured only to grow it.
	c.MaxStreamWindowSize, c.MeasureRTTInterval = c.InitialStreamWindowSize, 24*time.Hour
	return c
}

// pipes is a byte stream as the connection that yamux wants. The keep-alives stand in for deadlines.
type pipes struct{ io.ReadWriteCloser }

func (pipes) LocalAddr() net.Addr              { return &net.UnixAddr{} }
func (pipes) RemoteAddr() net.Addr             { return &net.UnixAddr{} }
func (pipes) SetDeadline(time.Time) error      { return nil }
func (pipes) SetReadDeadline(time.Time) error  { return nil }
func (pipes) SetWriteDeadline(time.Time) error { return nil }

// send writes nothing after the value, not even a newline.
func send(w io.Writer, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// receive decodes one value, and returns what follows it.
func receive(r io.Reader, limit int64, value any) (rest io.Reader, err error) {
	limited := &io.LimitedReader{R: r, N: limit}
	decoder := json.NewDecoder(limited)
	var data json.RawMessage
	if err = decoder.Decode(&data); err == nil {
		_, err = wire.WeighFar(data, value)
	} else if limited.N == 0 {
		err = wire.ErrTooLarge
	}
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	return io.MultiReader(decoder.Buffered(), r), err
}
