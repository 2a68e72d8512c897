package main

// Counting neighbors at distance 1, for 64 cells at once.
//
// A count is kept as binary digits in separate words: bit x of ones, twos,
// fours and eights together are the count for the cell in column x. A few
// bitwise operations then do the adding for all 64 columns, as a circuit would.

// addBits adds three one-bit numbers in each of 64 columns.
func addBits(a, b, c uint64) (sum, carry uint64) {
	half := a ^ b
	return half ^ c, a&b | half&c
}

// A fact is something that is true of some cells. The total in it is that of a
// cell's neighbors and the cell itself, from 0 to 9.
type fact uint8

const (
	noOne   fact = iota // the total's ones digit is 0
	hasOne              // or 1
	noTwo               // its twos digit is 0
	hasTwo              // or 1
	below4              // it is from 0 to 3
	from4               // from 4 to 7
	from8               // 8 or 9
	isDead              // the cell itself is dead
	isAlive             // or alive
	factCount
)

// A term is one way to be alive in the next generation: all of its facts hold.
// Conway's rule has two: a total of 3, and a total of 4 around a live cell.
type term [4]fact

func nearTerms(r rule) []term {
	var terms []term
	for total := range r.neighborhood() + 2 {
		t := term{noOne + fact(total&1), noTwo + fact(total>>1&1), below4 + fact(total>>2)}
		switch born, survives := r.next(false, total), r.next(true, total-1); {
		case born && survives:
			t[3] = t[0] // nothing more to ask
		case born:
			t[3] = isDead
		case survives:
			t[3] = isAlive
		default:
			continue
		}
		terms = append(terms, t)
	}
	return terms
}

// rowSums holds a two-digit count for each cell of a patch, and of one more row
// above and below it.
type rowSums struct{ ones, twos [patchHeight + 2]uint64 }

// stepNear computes the listed patches of the next generation.
func (s *stepper) stepNear(from, to *board, patches []int) {
	var (
		triples rowSums // each cell plus the ones to its left and right
		singles rowSums // each cell alone
		facts   [factCount]patch
	)
	// A cross or a diamond has only one neighbor in the row above, and one below.
	outer := &singles
	if s.rule.shape == square {
		outer = &triples
	}
	for _, i := range patches {
		corner := from.corner(i)
		rows := min(patchHeight, from.height-corner.Y)
		from.sumSideways(i, s.rule.wrap, &triples, &singles)
		deriveFacts(&facts, outer, &triples, &from.patches[i], rows)

		var fresh patch
		onBoard := lowBits(from.width - corner.X)
		for _, t := range s.terms {
			applyTerm(&fresh, &facts[t[0]], &facts[t[1]], &facts[t[2]], &facts[t[3]], onBoard, rows)
		}
		s.store(to, i, &fresh)
	}
}

//go:noinline
func applyTerm(fresh, a, b, c, d *patch, onBoard uint64, rows int) {
	_, _, _, _ = a[0], b[0], c[0], d[0]
	for y := range fresh[:rows] {
		fresh[y] |= onBoard & a[y] & b[y] & c[y] & d[y]
	}
}

// deriveFacts adds each row's sums to those of the rows above and below it.
func deriveFacts(facts *[factCount]patch, outer, inner *rowSums, cells *patch, rows int) {
	_, _, _ = facts[0][0], outer.ones[0], inner.ones[0]
	for y, alive := range cells[:rows] {
		facts[isAlive][y], facts[isDead][y] = alive, ^alive
		ones, carry := addBits(outer.ones[y], inner.ones[y+1], outer.ones[y+2])
		facts[hasOne][y], facts[noOne][y] = ones, ^ones
		twos, fours := addBits(outer.twos[y], inner.twos[y+1], outer.twos[y+2])
		twos, carry = twos^carry, twos&carry
		facts[hasTwo][y], facts[noTwo][y] = twos, ^twos
		facts[below4][y], facts[from4][y], facts[from8][y] = ^(fours | carry), fours^carry, fours&carry
	}
}

// sumSideways fills in the row sums for patch i. It is the one place where the
// edges of the board matter at this distance.
func (b *board) sumSideways(i int, wrap bool, triples, singles *rowSums) {
	corner := b.corner(i)
	columns, rows := min(patchWidth, b.width-corner.X), min(patchHeight, b.height-corner.Y)
	left, right := corner.X-1, corner.X+columns
	// The cells just outside are in other words, and move to this one's two ends.
	leftShift, rightShift := uint(wrapped(left, b.width))%patchWidth, uint(columns-1)%patchWidth
	sum := func(west, middle, east uint64) (ones, twos uint64) {
		return addBits(middle<<1|west>>leftShift, middle, middle>>1|east<<rightShift)
	}
	var dead patch
	at := func(x, y int) *patch {
		if !wrap && (uint(x) >= uint(b.width) || uint(y) >= uint(b.height)) {
			return &dead
		}
		return &b.patches[uint(wrapped(y, b.height))/patchHeight*uint(b.across)+uint(wrapped(x, b.width))/patchWidth]
	}
	west, east := at(left, corner.Y), at(right, corner.Y)
	_, _, _, _ = west[0], east[0], triples.ones[0], singles.ones[0]
	for y, middle := range b.patches[i][:rows] {
		triples.ones[y+1], triples.twos[y+1] = sum(west[y], middle, east[y])
		singles.ones[y+1] = middle
	}
	for _, n := range [2]int{0, rows + 1} {
		y := corner.Y + n - 1
		row := uint(wrapped(y, b.height)) % patchHeight
		middle := at(corner.X, y)[row]
		triples.ones[n], triples.twos[n] = sum(at(left, y)[row], middle, at(right, y)[row])
		singles.ones[n] = middle
	}
}
