package main

// How cells are stored, and what can be done with a whole board at once.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"math/bits"
	"slices"
)

// A board is a grid of live and dead cells. Column x and row y count from 0 at
// the top left. It is stored in square patches, and one that is missing is all
// dead, so empty space costs nothing.
type board struct {
	width, height int
	patches       map[place]*patch
}

// A patch has one word for each row, and one bit of the word for each cell,
// with the leftmost cell in the lowest bit.
type patch [patchSide]uint64

const (
	patchShift = 6
	patchSide  = 1 << patchShift
)

// A place is the column and the row of a patch, counted in patches.
type place struct{ x, y int32 }

// placeOf returns the place of the patch that holds a cell. On the endless plane
// a column or a row may be negative, and a shift rounds those down as well.
func placeOf(x, y int) place {
	return place{int32(x >> patchShift), int32(y >> patchShift)}
}

// inPatch returns which of its patch's columns or rows n is, from 0 to 63.
func inPatch(n int) int { return n & (patchSide - 1) }

func newBoard(width, height int) *board {
	return &board{width: width, height: height, patches: map[place]*patch{}}
}

func (b *board) alive(x, y int) bool {
	return b.wordAt(x, y)>>inPatch(x)&1 == 1
}

func (b *board) set(x, y int, alive bool) {
	cell := uint64(1) << inPatch(x)
	if alive {
		b.patchAt(x, y)[inPatch(y)] |= cell
	} else if b.alive(x, y) {
		b.patchAt(x, y)[inPatch(y)] &^= cell
	}
}

// setRow is set for each cell of a row that is still all dead, and is much quicker.
func (b *board) setRow(y int, alive []bool) {
	for left := 0; left < len(alive); left += patchSide {
		right := min(len(alive), left+patchSide)
		var word uint64
		for x, cell := range alive[left:right] {
			word |= uint64(bit(cell)) << inPatch(x)
		}
		b.add(left, y, word)
	}
}

// wordAt returns the row of a patch that includes the cell at x, y.
func (b *board) wordAt(x, y int) uint64 {
	p := b.patches[placeOf(x, y)]
	if p == nil {
		return 0
	}
	return p[inPatch(y)]
}

// wordFrom returns the 64 cells from x, y rightwards.
func (b *board) wordFrom(x, y int) uint64 {
	return b.wordAt(x, y)>>inPatch(x) | b.wordAt(x+patchSide, y)<<(patchSide-inPatch(x))
}

// patchAt returns the patch that holds a cell, and makes it if it is missing.
func (b *board) patchAt(x, y int) *patch {
	at := placeOf(x, y)
	p := b.patches[at]
	if p == nil {
		p = new(patch)
		b.patches[at] = p
	}
	return p
}

// add brings up to 64 cells to life, from x, y rightwards.
func (b *board) add(x, y int, cells uint64) {
	if first := cells << inPatch(x); first != 0 {
		b.patchAt(x, y)[inPatch(y)] |= first
	}
	if overflow := cells >> (patchSide - inPatch(x)); overflow != 0 {
		b.patchAt(x+patchSide, y)[inPatch(y)] |= overflow
	}
}

// addRow is add for any number of cells, each given as a 1 or a 0. It reports whether any of the live ones is new.
func (b *board) addRow(x, y int, cells []byte) (anyNew bool) {
	for left := 0; left < len(cells); left += patchSide {
		right := min(len(cells), left+patchSide)
		var word uint64
		for i, cell := range cells[left:right] {
			word |= uint64(cell) << inPatch(i)
		}
		anyNew = anyNew || word&^b.wordFrom(x+left, y) != 0
		b.add(x+left, y, word)
	}
	return anyNew
}

// Areas.

func (b *board) area() image.Rectangle { return image.Rect(0, 0, b.width, b.height) }

func (b *board) middle() image.Point { return image.Pt(b.width/2, b.height/2) }

// maxReach is how far the endless plane goes from the middle of the board. It
// keeps a column or a row within 32 bits.
const maxReach = 1_000_000_000

// plane is the area in which cells may live when there are no edges.
func (b *board) plane() image.Rectangle {
	return image.Rect(-maxReach, -maxReach, maxReach+1, maxReach+1).Add(b.middle())
}

// bounds is the smallest area that holds the live cells.
func (b *board) bounds() image.Rectangle {
	var bounds image.Rectangle
	for at, p := range b.patches {
		bounds = bounds.Union(at.box(p.extent()))
	}
	return bounds
}

// extent has a bit for each row and for each column that holds live cells.
func (p *patch) extent() (rows, columns uint64) {
	for y, word := range p {
		rows |= min(word, 1) << y
		columns |= word
	}
	return rows, columns
}

// corner is the top left cell of the patch at a place.
func (at place) corner() image.Point {
	return image.Pt(int(at.x)*patchSide, int(at.y)*patchSide)
}

func (at place) area() image.Rectangle {
	return image.Rect(0, 0, patchSide, patchSide).Add(at.corner())
}

// box is the smallest area that holds some rows and columns of the patch at a place.
func (at place) box(rows, columns uint64) image.Rectangle {
	if rows == 0 {
		return image.Rectangle{}
	}
	first := image.Pt(bits.TrailingZeros64(columns), bits.TrailingZeros64(rows))
	end := image.Pt(bits.Len64(columns), bits.Len64(rows))
	return image.Rectangle{Min: first, Max: end}.Add(at.corner())
}

// placesIn lists the places that an area overlaps, in reading order.
func placesIn(area image.Rectangle) []place {
	first := placeOf(area.Min.X, area.Min.Y)
	last := placeOf(area.Max.X-1, area.Max.Y-1)
	var places []place
	for y := first.y; y <= last.y; y++ {
		for x := first.x; x <= last.x; x++ {
			places = append(places, place{x, y})
		}
	}
	return places
}

// places lists the places that have a patch, in reading order.
func (b *board) places() []place {
	places := make([]place, 0, len(b.patches))
	for at := range b.patches {
		places = append(places, at)
	}
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x))
	})
	return places
}

// Counting, copying and comparing.

func (b *board) population() int {
	total := 0
	for _, p := range b.patches {
		total += liveIn(p[:])
	}
	return total
}

func liveIn(words []uint64) int {
	total := 0
	for _, word := range words {
		total += bits.OnesCount64(word)
	}
	return total
}

func (p *patch) isEmpty() bool { return *p == patch{} }

// clone returns a copy that shares nothing with b, and has no empty patches.
func (b *board) clone() *board {
	c := newBoard(b.width, b.height)
	for at, p := range b.patches {
		if !p.isEmpty() {
			copied := *p
			c.patches[at] = &copied
		}
	}
	return c
}

// moved returns the cells on a board of another size, each moved by the same
// offset. If that is zero the two boards share their cells, as a copy may be large.
func (b *board) moved(by image.Point, width, height int) *board {
	c := newBoard(width, height)
	if by == (image.Point{}) {
		c.patches = b.patches
		return c
	}
	for _, at := range b.places() {
		corner := at.corner().Add(by)
		for y, word := range b.patches[at] {
			c.add(corner.X, corner.Y+y, word)
		}
	}
	return c
}

// within returns a board of the same size, with only the live cells of some area.
func (b *board) within(area image.Rectangle) *board {
	part := newBoard(b.width, b.height)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		b.eachWord(false, area.Min.X, area.Max.X, y, func(x int, cells uint64) { part.add(x, y, cells) })
	}
	return part
}

// trimmed returns the smallest board that holds the live cells.
func (b *board) trimmed() *board {
	bounds := b.bounds()
	return b.moved(bounds.Min.Mul(-1), bounds.Dx(), bounds.Dy())
}

// xor returns the cells in which two boards differ.
func (b *board) xor(other *board) *board {
	c := b.clone()
	for at, p := range other.patches {
		corner := at.corner()
		q := c.patchAt(corner.X, corner.Y)
		for y := range q {
			q[y] ^= p[y]
		}
	}
	return c
}

// differences counts the cells in which two boards differ.
func (b *board) differences(other *board) int {
	total := 0
	for at, p := range b.patches {
		q := other.patches[at]
		if q == nil {
			total += liveIn(p[:])
		} else if *p != *q {
			for y := range p {
				total += bits.OnesCount64(p[y] ^ q[y])
			}
		}
	}
	for at, q := range other.patches {
		if b.patches[at] == nil {
			total += liveIn(q[:])
		}
	}
	return total
}

func (b *board) equal(other *board) bool { return b.differences(other) == 0 }

// Visiting the live cells.

// eachLiveWord visits the words that hold live cells, in reading order.
func (b *board) eachLiveWord(visit func(x, y int, cells uint64)) {
	places := b.places()
	var abreast []*patch // the patches that lie side by side, from places[0] on
	for len(places) > 0 {
		abreast = abreast[:0]
		for _, at := range places {
			if at.y != places[0].y {
				break
			}
			abreast = append(abreast, b.patches[at])
		}
		for y := range patchSide {
			for i, p := range abreast {
				if p[y] != 0 {
					corner := places[i].corner()
					visit(corner.X, corner.Y+y, p[y])
				}
			}
		}
		places = places[len(abreast):]
	}
}

// eachColumn visits the columns of the live cells in a word that starts at column x.
func eachColumn(x int, cells uint64, visit func(x int)) {
	for ; cells != 0; cells &= cells - 1 {
		visit(x + bits.TrailingZeros64(cells))
	}
}

// liveCells lists the live cells in reading order.
func (b *board) liveCells() []image.Point {
	var live []image.Point
	b.eachLiveWord(func(left, y int, cells uint64) {
		eachColumn(left, cells, func(x int) {
			live = append(live, image.Pt(x, y))
		})
	})
	return live
}

// everyOther returns the second live cell in reading order, the fourth, and so on.
func (b *board) everyOther() *board {
	others := newBoard(b.width, b.height)
	take := false
	b.eachLiveWord(func(x, y int, cells uint64) {
		var taken uint64
		eachColumn(0, cells, func(column int) {
			if take {
				taken |= 1 << column
			}
			take = !take
		})
		others.add(x, y, taken)
	})
	return others
}

// eachWord visits the live cells of row y from column x up to end, as many at a
// time as share a word. With wraps, the board repeats beyond its edges as on a torus.
func (b *board) eachWord(wraps bool, x, end, y int, visit func(x int, cells uint64)) {
	if wraps {
		y = wrapped(y, b.height)
	}
	b.eachStretch(wraps, x, end, func(s stretch) {
		if cells := s.cut(b.wordAt(s.column, y)); cells != 0 {
			visit(s.x, cells)
		}
	})
}

// A stretch is some columns that share a word.
type stretch struct {
	x      int    // the first column, which may lie beyond an edge
	column int    // the column of the board that x stands for
	mask   uint64 // a bit for each column
}

// cut returns the cells of the stretch from the word that holds them.
func (s stretch) cut(word uint64) uint64 { return word >> inPatch(s.column) & s.mask }

// eachStretch divides the columns from x up to end into stretches.
func (b *board) eachStretch(wraps bool, x, end int, visit func(stretch)) {
	for x < end {
		column := x
		width := end - x
		if wraps {
			column = wrapped(x, b.width)
			width = min(width, b.width-column)
		}
		width = min(width, patchSide-inPatch(column))
		visit(stretch{x: x, column: column, mask: lowBits(width)})
		x += width
	}
}

// Many boards in little room.

// packedBoards is boards of one size, eight cells to a byte. A long run of tiny ones would waste most of each patch.
type packedBoards struct {
	width, height int
	cells         []byte
}

func (s packedBoards) rowBytes() int { return ceilDiv(s.width, 8) }

func (s packedBoards) boardBytes() int { return s.rowBytes() * s.height }

func (s packedBoards) count() int { return len(s.cells) / max(1, s.boardBytes()) }

func (s packedBoards) packed(i int) []byte { return s.cells[i*s.boardBytes():][:s.boardBytes()] }

func (s packedBoards) packedRow(i, y int) []byte { return s.packed(i)[y*s.rowBytes():][:s.rowBytes()] }

func (s packedBoards) same(i, j int) bool { return bytes.Equal(s.packed(i), s.packed(j)) }

func (s packedBoards) isEmpty(i int) bool { return len(bytes.TrimLeft(s.packed(i), "\x00")) == 0 }

func (s packedBoards) areAllDead() bool { return len(bytes.TrimLeft(s.cells, "\x00")) == 0 }

// row appends a 1 or a 0 for each cell in row y of board i.
func (s packedBoards) row(to []byte, i, y int) []byte {
	packed := s.packedRow(i, y)
	for x := range s.width {
		to = append(to, packed[x>>3]>>(x&7)&1)
	}
	return to
}

// addRow appends a row made of some columns of cells, each a 1 or a 0.
func (s *packedBoards) addRow(cells []byte, columns []int) {
	for ; len(columns) > 0; columns = columns[min(8, len(columns)):] {
		var eight byte
		for x, column := range columns[:min(8, len(columns))] {
			eight |= cells[column] << (x & 7)
		}
		s.cells = append(s.cells, eight)
	}
}

// board returns a new copy of board i.
func (s packedBoards) board(i int) *board {
	b := newBoard(s.width, s.height)
	for y := range s.height {
		row := s.packedRow(i, y)
		for x := 0; x < len(row); x += 8 {
			var word [8]byte
			copy(word[:], row[x:])
			b.add(8*x, y, binary.LittleEndian.Uint64(word[:]))
		}
	}
	return b
}

// Arithmetic.

// wrapped brings a row or a column back onto a board from beyond it.
func wrapped(n, side int) int {
	if 0 <= n && n < side {
		return n
	}
	return (n%side + side) % side
}

// ceilDiv divides, and rounds up.
func ceilDiv(a, b int) int { return (a + b - 1) / b }

// bit is 1 for true and 0 for false.
func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// lowBits is a word whose lowest n bits are set: all of them if n is 64 or more.
func lowBits(n int) uint64 { return 1<<n - 1 }
