package vt

// control carries out the C0 control in raw.
func (t *Terminal) control(raw []byte) {
	switch raw[0] {
	case '\r':
		t.carriageReturn()
	case '\n', '\v', '\f':
		t.index()
		if t.modes.NewLine {
			t.carriageReturn()
		}
	case '\b':
		t.left(1)
	case '\t':
		t.tab(1)
	case so:
		t.cursor.charsets.active = 1
	case si:
		t.cursor.charsets.active = 0
	case enq: // asks for the answerback message, which is empty
		return
	}
	t.forward(raw)
}

func (t *Terminal) dispatchEscape(raw []byte) {
	switch name := raw[1:]; string(name) {
	case "7":
		t.saveCursor()
	case "8":
		t.restoreCursor()
	case "D":
		t.index()
	case "E":
		t.index()
		t.carriageReturn()
	case "H":
		t.tabs[t.cursor.x] = true
	case "M":
		t.reverseIndex()
	case "N", "O":
		t.singleShift = 2 + name[0] - 'N'
	case "V":
		t.protection = fromAll
		t.cursor.pen.protect(true)
	case "W":
		t.cursor.pen.protect(false)
	case "n", "o":
		t.cursor.charsets.active = 2 + name[0] - 'n'
	case "=", ">":
		t.modes.AppKeypad = name[0] == '='
	case "c":
		t.hardReset()
	case "#8":
		t.alignmentTest()
	case "Z":
		t.reply(primaryAttributes)
		return
	case " G", "%@": // 8-bit replies, and leaving UTF-8
		return
	default:
		if len(name) == 2 && name[0] >= '(' && name[0] <= '+' {
			t.cursor.charsets.designate(name[0]-'(', name[1])
		}
	}
	t.forward(raw)
}

// dispatchCSI carries out the sequence that was just parsed from raw.
func (t *Terminal) dispatchCSI(raw []byte) {
	c := &t.parser.csi
	pass := true
	switch {
	case c.prefix != 0 || c.intermediate != 0:
		pass = t.extendedCSI(c)
	case c.final == 'm':
		t.cursor.pen.apply(c)
	case t.motionCSI(c) || t.editCSI(c):
	default:
		pass = t.otherCSI(c)
	}
	if pass {
		t.forward(raw)
	}
}

// motionCSI reports whether c moves the cursor, and if so moves it.
func (t *Terminal) motionCSI(c *csi) bool {
	n, x, y := c.arg(0, 1), t.cursor.x, t.cursor.y
	switch c.final {
	case 'H', 'f':
		t.moveTo(c.arg(1, 1)-1, t.originRow()+n-1)
	case 'A':
		t.up(n)
	case 'B':
		t.down(n)
	case 'C', 'a':
		t.moveTo(x+n, y)
	case 'D':
		t.left(n)
	case 'E':
		t.down(n)
		t.carriageReturn()
	case 'F':
		t.up(n)
		t.carriageReturn()
	case 'G', '`':
		t.moveTo(n-1, y)
	case 'I':
		t.tab(n)
	case 'Z':
		t.backTab(n)
	case 'd':
		t.moveTo(x, t.originRow()+n-1)
	case 'e':
		t.moveTo(x, y+n)
	default:
		return false
	}
	return true
}

// editCSI reports whether c changes cells, and if so changes them.
func (t *Terminal) editCSI(c *csi) bool {
	n, x, spare := c.arg(0, 1), t.cursor.x, t.protection == fromAll
	switch c.final {
	case 'K':
		t.eraseInLine(c.params[0], spare)
	case 'J':
		t.eraseInDisplay(c.params[0], spare)
	case '@':
		t.editRow().insert(x, n, t.cols, t.fill())
	case 'P':
		t.editRow().remove(x, n, t.cols, t.fill())
	case 'X':
		t.eraseCharacters(n, spare)
	case 'L':
		if t.inRegion() {
			t.insertRows(t.cursor.y, n)
			t.carriageReturn()
		}
	case 'M':
		if t.inRegion() {
			t.deleteRows(t.cursor.y, n)
			t.carriageReturn()
		}
	case 'S':
		t.scrollUp(n)
	case 'T', '^':
		if c.count == 1 { // with more, it is a kind of mouse tracking
			t.insertRows(t.top, n)
		}
	case 'b':
		t.repeat(n)
	default:
		return false
	}
	return true
}

// otherCSI handles the remaining sequences that have only a final byte, and
// reports whether to forward c.
func (t *Terminal) otherCSI(c *csi) bool {
	switch c.final {
	case 'g':
		t.clearTabs(c.params[0])
	case 'h', 'l':
		for _, mode := range c.params[:c.count] {
			if flag := t.modes.ansiFlag(mode); flag != nil {
				*flag = c.final == 'h'
			}
		}
	case 'r':
		t.setMargins(c.arg(0, 1)-1, c.arg(1, t.rows)-1)
	case 's':
		if c.count > 1 { // left and right margins, which are not offered
			return false
		}
		t.saveCursor()
	case 'u':
		t.restoreCursor()
	case 't':
		t.windowOperation(c)
		return false
	default:
		return !t.query(c)
	}
	return true
}

// extendedCSI handles a sequence with a prefix or an intermediate byte, and
// reports whether to forward it.
func (t *Terminal) extendedCSI(c *csi) bool {
	n, first := c.arg(0, 1), c.params[0]
	switch string(c.name(new([3]byte))) {
	case "?h", "?l":
		return t.setPrivateModes(c.params[:c.count], c.final == 'h')
	case "?s":
		t.saveFlags(c.params[:c.count])
		return false
	case "?r":
		t.restoreFlags(c.params[:c.count])
		return false
	case "?J", "?K":
		return t.eraseSelectively(c)
	case "\"q":
		t.selectProtection(first)
	case ">u":
		t.screen.keyboard.push(first)
	case "<u":
		t.screen.keyboard.pop(n)
	case "=u":
		t.screen.keyboard.set(first, c.arg(1, 1))
	case ">m":
		if first == otherKeys || first == 0 && c.count == 1 {
			t.modes.ModifyOtherKeys = c.arg(1, 0)
		}
	case ">n":
		if first == otherKeys {
			t.modes.ModifyOtherKeys = 0
		}
	case " q":
		t.modes.CursorShape = first
	case "!p":
		t.softReset()
	case " @":
		t.shiftColumns(0, n, (*row).remove)
	case " A":
		t.shiftColumns(0, n, (*row).insert)
	case "'}":
		t.shiftColumns(t.cursor.x, n, (*row).insert)
	case "'~":
		t.shiftColumns(t.cursor.x, n, (*row).remove)
	case "$|", "*|": // resize the window
		return false
	default:
		return !t.query(c)
	}
	return true
}
