package protocol

import (
	"encoding/json"
	"slices"
	"testing"

	"muster/board"
	"muster/internal/wire"
)

// Hosts of earlier releases speak what is in this file. Add to it, and change nothing.

func TestFramesKeepTheirNumbers(t *testing.T) {
	for i, frame := range []wire.Type{
		wire.TypeHello, FrameRequest, FrameReply, FrameRecords, FrameOrder, FrameOutput,
		FrameInput, FrameResize, FrameColors, FrameLeave, FrameScreen, FrameStored, FrameTyped, FramePart, FrameTaken,
	} {
		if int(frame) != i {
			t.Errorf("frame %d has become %d", i, frame)
		}
	}
}

func TestOpsAndOrdersKeepTheirNames(t *testing.T) {
	if ops := []Op{OpControl, OpAttach, OpWatch, OpPeek, OpKeys, OpHook}; !slices.Equal(ops, []Op{"control", "attach", "watch", "peek", "keys", "hook"}) {
		t.Errorf("the ops are %q", ops)
	}
	orders := []board.OrderKind{board.OrderOffer, board.OrderQuery, board.OrderInterrupt, board.OrderRelease, board.OrderPark, board.OrderStop}
	if !slices.Equal(orders, []board.OrderKind{"offer", "query", "interrupt", "release", "park", "stop"}) {
		t.Errorf("the orders are %q", orders)
	}
}

// Records are left to the journals among the release fixtures.
func TestPayloadsKeepTheirFields(t *testing.T) {
	for _, c := range []struct {
		value    any
		released string
	}{
		{new(Request), `{"op":"keys","cursor":7,"size":{"cols":80,"rows":24},"ssh_agent":"/agent","history":true,` +
			`"keys":[{"name":"Enter"},{"text":"a"},{"paste":"b"}],"source":"user","dialog_only":true,"payload":"e30="}`},
		{new(Reply), `{"refusal":{"code":"busy","message":"no"},"screen":{"size":{"cols":2,"rows":1},"rows":["b"],"history":["a"],` +
			`"wraps":{"0":1},"cursor":{"x":1,"y":0,"visible":true}}}`},
		{new(board.Order), `{"kind":"offer","session":{"view":"v1","instance":2},"ticket":{"message":"m3","attempt":1,"serial":4},` +
			`"text":"hi","command":true,"at":"2026-01-05T09:00:00Z","force":true}`},
		{new(Colors), `{"foreground":"rgb:ffff/ffff/ffff","background":"rgb:0000/0000/0000"}`},
	} {
		if err := json.Unmarshal([]byte(c.released), c.value); err != nil {
			t.Errorf("%T: %v", c.value, err)
		}
		if got, _ := json.Marshal(c.value); string(got) != c.released {
			t.Errorf("%T:\n got %s\nwant %s", c.value, got, c.released)
		}
	}
}
