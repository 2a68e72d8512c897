package main

// The game of life.go, against boards drawn as pictures.

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	glider     = ".*. ..* ***"
	stillBlock = "** **"
	rPentomino = ".** **. .*."
	acorn      = ".*..... ...*... **..***"
)

func TestGeneration(t *testing.T) {
	// With birth on 1 alone, a single cell draws its own neighbors.
	const (
		dot    = "..... ..... ..*.. ..... ....."
		corner = "*... .... .... ...."
	)
	tests := []struct{ name, rule, now, next string }{
		{name: "a block stays", rule: "Life", now: ".... .**. .**. ....", next: ".... .**. .**. ...."},
		{name: "a blinker turns", rule: "Life", now: "... *** ...", next: ".*. .*. .*."},
		{name: "a glider moves", rule: "Life", now: ".*.. ..*. ***. ....", next: ".... *.*. .**. .*.."},
		{name: "a lone cell dies", rule: "Life", now: "... .*. ...", next: "... ... ..."},
		{name: "a crowded cell dies", rule: "Life", now: "*** *** ***", next: "*.* ... *.*"},
		{name: "birth on 0", rule: "B0/S", now: "*.. ... ...", next: "..* ..* ***"},

		{name: "square", rule: "R2,C2,S,B1,NM", now: dot, next: "***** ***** **.** ***** *****"},
		{name: "cross", rule: "R2,C2,S,B1,N+", now: dot, next: "..*.. ..*.. **.** ..*.. ..*.."},
		{name: "diamond", rule: "R2,C2,S,B1,NN", now: dot, next: "..*.. .***. **.** .***. ..*.."},
		{name: "hex", rule: "R2,C2,S,B1,NH", now: dot, next: "***.. ****. **.** .**** ..***"},

		{name: "dead edges", rule: "B1/S", now: corner, next: ".*.. **.. .... ...."},
		{name: "a torus", rule: "B1/S:T4", now: corner, next: ".*.* **.* .... **.*"},
		{name: "a Klein bottle", rule: "B1/S:K4*,4", now: corner, next: ".*.* **.* .... *.**"},
		{name: "a Klein bottle on its side", rule: "B1/S:K4,4*", now: corner, next: ".*.* **.. ...* **.*"},
		{name: "a cross-surface", rule: "B1/S:C4", now: ".*.. .... *... ....", next: "*.** ..** .*.* *.**"},
		{name: "a cell reached twice counts twice", rule: "B2/S:T2,3", now: "*. .. ..", next: ".* .* .*"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := pictureOf(ruleOf(test.rule).generation(picture(test.now)))
			if got != test.next {
				t.Errorf("%s became %s, want %s", test.now, got, test.next)
			}
		})
	}
}

func TestRandomBoardPlacesExactlyItsTiles(t *testing.T) {
	const width, height = 65, 3
	random := seeded(6)
	for tiles := range width*height + 1 {
		if got := randomBoard(width, height, tiles, random).population(); got != tiles {
			t.Fatalf("placed %d tiles, want %d", got, tiles)
		}
	}
}

func TestEveryRandomBoardIsAsLikely(t *testing.T) {
	// There are 15 ways to place two tiles on six cells, and as many to place four.
	const ways, each, tolerance = 15, 1000, 120
	random := seeded(6)
	for _, tiles := range []int{2, 4} {
		seen := map[string]int{}
		for range ways * each {
			seen[pictureOf(randomBoard(3, 2, tiles, random))]++
		}
		if len(seen) != ways {
			t.Errorf("%d tiles: %d different boards, want %d", tiles, len(seen), ways)
		}
		for b, times := range seen {
			if times < each-tolerance || times > each+tolerance {
				t.Errorf("%s came up %d times, want about %d", b, times, each)
			}
		}
	}
}

// The helpers below serve the other test files too.

// picture makes a board from rows of * and . with spaces between the rows.
func picture(text string) *board {
	rows := strings.Fields(text)
	b := newBoard(len(rows[0]), len(rows))
	for y, row := range rows {
		for x, mark := range row {
			b.set(x, y, mark == '*')
		}
	}
	return b
}

func pictureOf(b *board) string { return strings.Join(strings.Fields(draw(b, "*", ".", "")), " ") }

// draw prints a board the plain way, in any marks.
func draw(b *board, live, dead, gap string) string {
	var text strings.Builder
	for y := range b.height {
		marks := make([]string, b.width)
		for x := range marks {
			marks[x] = dead
			if b.alive(x, y) {
				marks[x] = live
			}
		}
		text.WriteString(strings.Join(marks, gap) + "\n")
	}
	return text.String()
}

// paste adds the live cells of part to b at left, top, wrapping at the edges.
func paste(b, part *board, left, top int) *board {
	for _, at := range part.liveCells() {
		b.set((left+at.X)%b.width, (top+at.Y)%b.height, true)
	}
	return b
}

func ruleOf(text string) rule {
	s, err := parseRule(text)
	if err != nil {
		panic(err)
	}
	return s.rule
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// soup is a random board of any density.
func soup(random *rand.Rand, width, height int) *board {
	return randomBoard(width, height, random.IntN(width*height+1), random)
}

// randomRule has any shape, and one of the given edges or else any that its distance allows.
func randomRule(random *rand.Rand, distance int, among ...edges) rule {
	if among == nil {
		among = []edges{deadEdges, torus, noEdges}
		if distance == 1 {
			among = append(among, pick(random, klein, sidewaysKlein, crossSurface))
		}
	}
	r := rule{distance: distance}
	r.shape = pick(random, square, square, cross, diamond, hex)
	r.edges = pick(random, among...)
	someCounts := func(lowest int) counts {
		var list counts
		for n := range r.neighborhood() + 1 {
			if random.IntN(3) == 0 && n >= lowest {
				list = append(list, span{n, n})
			}
		}
		return list
	}
	r.survive = someCounts(0)
	if r.edges == noEdges {
		r.birth = someCounts(1) // Birth on 0 would fill the plane.
	} else {
		r.birth = someCounts(0)
	}
	return r
}

// plainStep is generation for any edges. On the endless plane it steps a board
// that has room for every cell that could be born.
func plainStep(b *board, r rule) *board {
	if r.edges != noEdges {
		return r.generation(b)
	}
	reach := b.bounds().Inset(-r.distance)
	roomy := b.moved(reach.Min.Mul(-1), reach.Dx(), reach.Dy())
	return r.generation(roomy).moved(reach.Min, b.width, b.height)
}
