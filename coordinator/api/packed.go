package api

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"slices"

	"muster/board"
	"muster/internal/wire"
)

// Reading a large snapshot as JSON would be most of a board's start. Gob is
// several times quicker, but goes by Go's names for fields, which a release may
// change. So only a client of the coordinator's own build asks for it. It also
// makes an empty list nil, so no client may tell the two apart.

// rowsInPage lets the client unpack one page while the next is being packed.
const rowsInPage = 64

func sameBuild(theirs wire.Hello) bool {
	mine := Hello()
	return theirs.Release == mine.Release && theirs.Built.Equal(mine.Built)
}

// SendPacked sends a response. The views and items of a large snapshot go before
// it, in pages of one gob stream.
func SendPacked(conn *wire.Conn, response Response) error {
	rows := &response.Update.Changes
	if !response.Update.Snapshot || len(rows.Views)+len(rows.Items) < rowsInPage {
		return conn.Send(FrameResponse, response)
	}
	var pages []board.Changes
	for views := range slices.Chunk(rows.Views, rowsInPage) {
		pages = append(pages, board.Changes{Views: views})
	}
	for items := range slices.Chunk(rows.Items, rowsInPage) {
		pages = append(pages, board.Changes{Items: items})
	}
	var packed bytes.Buffer
	encoder := gob.NewEncoder(&packed)
	for _, page := range pages {
		if err := encoder.Encode(page); err != nil {
			return err
		}
		if err := conn.Write(FrameRows, packed.Next(packed.Len())); err != nil {
			return err
		}
	}
	rows.Views, rows.Items = nil, nil
	return conn.Send(FrameResponse, response)
}

// receivePacked returns the next response, with any pages that came before it.
func receivePacked(conn *wire.Conn) (response Response, err error) {
	var rows board.Changes
	var packed bytes.Buffer
	decoder := gob.NewDecoder(&packed)
	for {
		kind, payload, err := conn.Read()
		if err != nil {
			return response, err
		}
		switch kind {
		case FrameRows:
			var page board.Changes
			packed.Write(payload)
			if err := decoder.Decode(&page); err != nil {
				return response, err
			}
			rows.Add(page)
		case FrameResponse:
			err := json.Unmarshal(payload, response.partFor(OpSubscribe))
			response.Update.Changes.Add(rows)
			return response, err
		default:
		}
	}
}
