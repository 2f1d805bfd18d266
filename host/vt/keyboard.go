package vt

const (
	maxKeyboardDepth = 8
	allKeyboardFlags = 0x1f
)

// keyboardStack is the state of the kitty keyboard protocol. Entry 0 is in
// force before the first push.
type keyboardStack struct {
	entries [maxKeyboardDepth]uint8
	depth   int
}

func (k *keyboardStack) flags() int { return int(k.entries[k.depth]) }

// push forgets the oldest entry of a full stack.
func (k *keyboardStack) push(flags int) {
	if k.depth == maxKeyboardDepth-1 {
		copy(k.entries[:], k.entries[1:])
	} else {
		k.depth++
	}
	k.entries[k.depth] = uint8(flags & allKeyboardFlags)
}

func (k *keyboardStack) pop(n int) {
	clear(k.entries[max(0, k.depth-n+1):])
	k.depth = max(0, k.depth-n)
}

func (k *keyboardStack) set(flags, how int) {
	const replace, add, remove = 1, 2, 3
	entry, bits := &k.entries[k.depth], uint8(flags&allKeyboardFlags)
	switch how {
	case replace:
		*entry = bits
	case add:
		*entry |= bits
	case remove:
		*entry &^= bits
	}
}
