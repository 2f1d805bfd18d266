package vt

import (
	"iter"
	"slices"
)

const (
	minHistoryChunk = 1 << 10
	maxHistoryChunk = 32 << 10
	// maxSpareChunks is enough that steady output allocates nothing, although
	// chunks do not empty and fill in strict turns.
	maxSpareChunks = 8
	// maxHistoryBytes bounds a history whose lines are very long, or dense with
	// styles and links: beyond it, the oldest rows go, even from within a line.
	maxHistoryBytes = 32 << 20
)

// history is a queue of encoded rows, packed into chunks that are reused. Its
// limits are on what the program wrote, not on the rows that this takes at the
// present width.
type history struct {
	maxLines, maxBytes int

	lines  int // a row and those that it wraps into are one
	count  int // of rows
	bytes  int // without the rows' headers
	chunks [][]byte
	start  int    // of the oldest record, in chunks[0]
	newest record // nil if there is none
	spare  [][]byte
	buf    []byte
}

func newHistory(lines int) history { return history{maxLines: lines, maxBytes: maxHistoryBytes} }

func (h *history) push(r *row, s *symbols) {
	switch {
	case h.maxLines == 0:
	case r.packed.width > 0:
		h.add(r.packed.sealed(r.wrapped))
	default:
		h.buf = encodeRow(h.buf, r, s)
		h.add(h.buf)
	}
}

func (h *history) add(r record) {
	last := len(h.chunks) - 1
	if last < 0 || len(r) > cap(h.chunks[last])-len(h.chunks[last]) {
		h.chunks = append(h.chunks, h.emptyChunk(len(r)))
		last++
	}
	if h.newest == nil || !h.newest.wrapped() {
		h.lines++
	}
	end := len(h.chunks[last])
	h.chunks[last] = append(h.chunks[last], r...)
	h.newest = h.chunks[last][end:]
	h.count++
	h.bytes += len(r) - headerSize
	for h.lines > h.maxLines || h.bytes > h.maxBytes {
		h.dropOldest()
	}
}

// size is the length of all the records.
func (h *history) size() int { return h.bytes + h.count*headerSize }

// emptyChunk returns a chunk with room for at least n bytes.
func (h *history) emptyChunk(n int) (chunk []byte) {
	if last := len(h.spare) - 1; last >= 0 {
		chunk = h.spare[last]
		h.spare = slices.Delete(h.spare, last, last+1)
	}
	if cap(chunk) < n {
		chunk = make([]byte, 0, max(n, clamp(h.size(), minHistoryChunk, maxHistoryChunk)))
	}
	return chunk
}

func (h *history) dropOldest() {
	chunk := h.chunks[0]
	r := firstRecord(chunk[h.start:])
	h.count--
	h.bytes -= len(r) - headerSize
	h.start += len(r)
	if !r.wrapped() {
		h.lines--
	}
	if h.start == len(chunk) {
		h.chunks, h.start = slices.Delete(h.chunks, 0, 1), 0
		if len(h.spare) < maxSpareChunks {
			h.spare = append(h.spare, chunk[:0])
		}
	}
	if h.count == 0 {
		h.newest, h.lines = nil, 0
	}
}

// endLine records that the newest row does not continue on the screen.
func (h *history) endLine() {
	if h.newest != nil {
		h.newest[0] &^= wrappedFlag
	}
}

func (h *history) records() iter.Seq[record] {
	return func(yield func(record) bool) {
		for i, chunk := range h.chunks {
			if i == 0 {
				chunk = chunk[h.start:]
			}
			for len(chunk) > 0 {
				r := firstRecord(chunk)
				if !yield(r) {
					return
				}
				chunk = chunk[len(r):]
			}
		}
	}
}

// rows yields each row with its symbols. Both are valid until the next.
func (h *history) rows(cols int) iter.Seq2[row, *symbols] {
	return func(yield func(row, *symbols) bool) {
		var s symbols
		var cells []cell
		for r := range h.records() {
			if s.due() {
				s.sweep()
			}
			cells = r.decode(cells[:0], &s, cols)
			if !yield(row{unpacked: cells, wrapped: r.wrapped()}, &s) {
				return
			}
		}
	}
}
