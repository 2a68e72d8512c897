package main

// The running sums of count_far.go, eight at a time. At a small distance every
// total fits in seven bits, so a word holds one in each of its bytes, and
// ordinary arithmetic on the word works on all eight.

import (
	"encoding/binary"
	"image"
)

const (
	maxByteDistance = 5 // a square then has 121 cells
	maxByteSpans    = 8 // each costs a pass over the totals, so with more a table is quicker

	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

func fitsBytes(r rule) bool {
	birth, survive := r.totals()
	return r.distance <= maxByteDistance && len(birth)+len(survive) <= maxByteSpans
}

// byteCounters makes counters for a rule that fitsBytes.
func byteCounters(r rule) func(*board, image.Rectangle) rowCounter {
	const margin = 16 // columns on the left of the area: more than twice the distance
	birth, survive := r.totals()
	d, bornOfNothing := r.distance, birth.has(0)
	families, gained, lost := rims(r.shape, d)

	return func(b *board, area image.Rectangle) rowCounter {
		left, lines := area.Min.X-margin, newLineSums[byte](families, area, d)
		length := ceilDiv(area.Dx()+2*margin, 64) * 64

		// The rows within the distance, a byte to a cell, with room to be read askew.
		const ringRows = 16
		ring, stride := make([]byte, ringRows*(length+128)), length+128
		cells := func(x, y int) []byte { return ring[wrapped(y, ringRows)*stride+margin+x-left:] }
		unpack := func(y int) {
			row := cells(left, y)
			clear(row[:length])
			b.eachWord(area.Min.X-d, area.Max.X+d, y, r.wrap, func(x int, word uint64) {
				spread((*[64]byte)(row[x-left:]), word)
			})
		}
		// Rows above those that the area needs stay empty, so the sums can start at 0.
		moveDown := func(y int) {
			unpack(y + d)
			for i, l := range lines {
				entering, leaving := cells(left+l.lean*l.bottom, y+l.bottom), cells(left+l.lean*(l.top-1), y+l.top-1)
				for x, sums := 0, lines[i].from(left, y); x < length; x += 64 {
					addAndDrop((*[64]byte)(sums[x:]), (*[64]byte)(entering[x:]), (*[64]byte)(leaving[x:]))
				}
			}
		}
		for y := area.Min.Y - 2*d; y < area.Min.Y; y++ {
			moveDown(y)
		}

		return func(y int, born, survives []uint64) {
			moveDown(y)
			sums := func(r rim) []byte { return lines[r.family].from(area.Min.X-64+r.dx, y) }
			gainA, gainB, lossA, lossB := sums(gained[0]), sums(gained[1]), sums(lost[0]), sums(lost[1])
			var totals [8]uint64
			for i := range len(born) + 1 { // from a word to the left, where the total starts at 0
				x := 64 * i
				empty := slide64(&totals, (*[64]byte)(gainA[x:]), (*[64]byte)(gainB[x:]), (*[64]byte)(lossA[x:]), (*[64]byte)(lossB[x:]))
				switch {
				case i == 0:
				case empty && !bornOfNothing:
					born[i-1], survives[i-1] = 0, 0
				default:
					born[i-1], survives[i-1] = among(&totals, birth), among(&totals, survive)
				}
			}
		}
	}
}

// The loops below work on arrays, which need no bounds checks, and are kept out
// of line, where all their values fit in registers. Reading an array's first
// element moves its nil check out of the loop.

func eightAt(b *[64]byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8]) }

// spread gives each of 64 cells a byte of its own.
func spread(to *[64]byte, cells uint64) {
	for i := 0; i <= 56; i += 8 {
		// Copy the eight cells into every byte, keep bit k in byte k, and carry it to the top.
		own := cells & 0xff * eachByte & 0x8040201008040201
		binary.LittleEndian.PutUint64(to[i:i+8], (own+0x7f*eachByte)>>7&eachByte)
		cells >>= 8
	}
}

//go:noinline
func addAndDrop(sums, entering, leaving *[64]byte) {
	_, _, _ = sums[0], entering[0], leaving[0]
	for i := 0; i <= 56; i += 8 {
		binary.LittleEndian.PutUint64(sums[i:i+8], eightAt(sums, i)+eightAt(entering, i)-eightAt(leaving, i))
	}
}

// slide64 moves a neighborhood over the 64 columns after those in totals, and
// puts their totals there. It says whether all of them are 0.
//
//go:noinline
func slide64(totals *[8]uint64, gainA, gainB, lossA, lossB *[64]byte) (empty bool) {
	_, _, _, _ = gainA[0], gainB[0], lossA[0], lossB[0]
	last, all := totals[7], uint64(0)
	for i := range totals {
		// The product adds each byte to all those above it. A loss may borrow
		// from the next byte, but that evens out, as no total is below 0.
		change := eightAt(gainA, 8*i) + eightAt(gainB, 8*i) - eightAt(lossA, 8*i) - eightAt(lossB, 8*i)
		last = (last>>56 + change) * eachByte
		totals[i], all = last, all|last
	}
	return all == 0
}

// among returns a bit for each of 64 totals: whether it is in the list.
//
//go:noinline
func among(totals *[8]uint64, list counts) (found uint64) {
	const gather = 0x0002040810204081 // a product with it has the eight top bits in its top byte
	for _, s := range list {
		// Adding 128-n sets a byte's top bit if the byte is at least n.
		low, past := uint64(128-s.low)*eachByte, uint64(127-s.high)*eachByte
		var bits uint64
		for i := 7; i >= 0; i-- {
			bits = bits<<8 | ((totals[i]+low)^(totals[i]+past))&topBits*gather>>56
		}
		found |= bits
	}
	return found
}
