package vt

const (
	maxParams = 64
	maxParam  = 65535
)

// csi is a parsed control sequence.
type csi struct {
	prefix, intermediate, final byte

	params [maxParams]int // 0 where omitted
	count  int            // at least 1
	colons uint64         // bit i: parameter i follows a colon
}

// parse reads the well-formed sequence that p starts with and returns its
// length, or 0 if there is none.
func (c *csi) parse(p []byte) int {
	if len(p) < 3 || p[1] != '[' {
		return 0
	}
	p = p[:min(len(p), maxSequence)]
	c.prefix, c.intermediate, c.colons = 0, 0, 0
	i := 2
	if p[i] >= '<' && p[i] <= '?' {
		c.prefix = p[i]
		i++
	}
	count, value := 0, 0
	for ; i < len(p); i++ {
		b := p[i]
		if b-'0' <= 9 {
			value = min(value*10+int(b-'0'), maxParam)
			continue
		}
		if count == maxParams {
			return 0
		}
		c.params[count], value = value, 0
		count++
		if b == ':' {
			c.colons |= 1 << count
		} else if b != ';' {
			break
		}
	}
	if i < len(p) && p[i] >= ' ' && p[i] < '0' {
		c.intermediate = p[i]
		i++
	}
	if i == len(p) || p[i] < '@' || p[i] >= del {
		return 0
	}
	c.final, c.count = p[i], count
	return i + 1
}

// arg returns parameter i, or fallback if that is 0 or omitted.
func (c *csi) arg(i, fallback int) int {
	if i < c.count && c.params[i] != 0 {
		return c.params[i]
	}
	return fallback
}

// groupEnd returns the index after parameter i and its subparameters.
func (c *csi) groupEnd(i int) int {
	for i++; c.colons>>i&1 != 0; {
		i++
	}
	return i
}

// name is the sequence without its parameters, such as "?$p".
func (c *csi) name(buf *[3]byte) []byte {
	name := buf[:0]
	for _, b := range [...]byte{c.prefix, c.intermediate, c.final} {
		if b != 0 {
			name = append(name, b)
		}
	}
	return name
}
