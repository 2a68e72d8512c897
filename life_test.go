package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A grid is a board as rows of booleans. It shares no code with the packed one.
type grid [][]bool

func gridOf(b *board) grid {
	g := make(grid, b.height)
	for y := range g {
		g[y] = make([]bool, b.width)
		for x := range g[y] {
			g[y][x] = b.alive(x, y)
		}
	}
	return g
}

func (g grid) board() *board {
	b := newBoard(len(g[0]), len(g))
	for y, row := range g {
		for x, alive := range row {
			if alive {
				b.flip(x, y)
			}
		}
	}
	return b
}

func (g grid) neighbors(r rule, x, y int) int {
	width, height, d, count := len(g[0]), len(g), r.distance, 0
	for dy := -d; dy <= d; dy++ {
		for dx := -d; dx <= d; dx++ {
			if dx == 0 && dy == 0 ||
				r.shape == cross && dx != 0 && dy != 0 ||
				r.shape == diamond && max(dx, -dx)+max(dy, -dy) > d {
				continue
			}
			nx, ny := x+dx, y+dy
			if r.wrap {
				nx, ny = (nx+d*width)%width, (ny+d*height)%height
			}
			if 0 <= nx && nx < width && 0 <= ny && ny < height && g[ny][nx] {
				count++
			}
		}
	}
	return count
}

// referenceStep is the rule as the textbook states it, one cell at a time.
func referenceStep(g grid, r rule) grid {
	next := make(grid, len(g))
	for y, row := range g {
		next[y] = make([]bool, len(row))
		for x, alive := range row {
			next[y][x] = r.next(alive, g.neighbors(r, x, y))
		}
	}
	return next
}

// picture makes a board from rows of * and . with spaces between the rows.
func picture(rows string) *board {
	var g grid
	for _, row := range strings.Fields(rows) {
		var cells []bool
		for _, mark := range row {
			cells = append(cells, mark == '*')
		}
		g = append(g, cells)
	}
	return g.board()
}

// paste adds the live cells of part to b at left, top, wrapping at the edges.
func paste(b, part *board, left, top int) *board {
	for y := range part.height {
		for x := range part.width {
			if bx, by := (left+x)%b.width, (top+y)%b.height; part.alive(x, y) && !b.alive(bx, by) {
				b.flip(bx, by)
			}
		}
	}
	return b
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomRule(random *rand.Rand, distance int) rule {
	r := rule{distance: distance, shape: pick(random, square, cross, diamond), wrap: pick(random, false, true)}
	for _, list := range []*counts{&r.survive, &r.birth} {
		for n := range r.neighborhood() + 1 {
			if random.IntN(3) == 0 {
				*list = append(*list, span{n, n})
			}
		}
	}
	return r
}

func soup(random *rand.Rand, width, height int) *board {
	return randomBoard(width, height, random.IntN(width*height+1), random)
}

// agreesWithReference plays both steps side by side, and checks the running hash too.
func agreesWithReference(t *testing.T, b *board, r rule, steps int) {
	t.Helper()
	want, g := gridOf(b), newGame(b, r)
	for range steps {
		if x, y := b.width-1, int(g.step)%b.height; r.neighbors(g.board, x, y) != want.neighbors(r, x, y) {
			t.Fatalf("%dx%d, %+v: the count at %d, %d differs from the reference", b.width, b.height, r, x, y)
		}
		g.generation()
		want = referenceStep(want, r)
		if !g.board.equal(want.board()) {
			t.Fatalf("%dx%d, %+v: step %d differs from the reference", b.width, b.height, r, g.step)
		}
		if g.stepper.hash() != newStepper(g.board, r).hash() {
			t.Fatalf("%dx%d, %+v: the hash of step %d is stale", b.width, b.height, r, g.step)
		}
	}
}

func TestRandomRulesAtEveryAwkwardSize(t *testing.T) {
	random := seeded(1)
	for _, width := range []int{1, 2, 3, 63, 64, 65, 127, 128, 129} {
		for _, height := range []int{1, 2, 3, 63, 64, 65, 129} {
			for _, distance := range []int{1, 1, 1, 2, 3} {
				agreesWithReference(t, soup(random, width, height), randomRule(random, distance), 4)
			}
		}
	}
}

func TestNeighborhoodsLargerThanAPatchOrTheBoard(t *testing.T) {
	random := seeded(2)
	for _, c := range []struct{ width, height, distance int }{
		{5, 4, 5}, {1, 9, 9}, {70, 3, 65}, {3, 70, 65}, {20, 20, 17}, {2, 2, maxDistance},
	} {
		for _, shape := range []shape{square, cross, diamond} {
			for _, wrap := range []bool{false, true} {
				r := rule{distance: c.distance, shape: shape, wrap: wrap}
				for n := 1; n <= r.neighborhood(); n += 2 { // any miscount by one shows
					r.birth = append(r.birth, span{n, n})
				}
				r.survive = r.birth
				agreesWithReference(t, soup(random, c.width, c.height), r, 2)
			}
		}
	}
}

func TestBothSidesOfTheCutoffsForBytes(t *testing.T) {
	random := seeded(23)
	for _, distance := range []int{2, maxByteDistance, maxByteDistance + 1} {
		for _, spans := range []int{2, maxByteSpans, maxByteSpans + 1} {
			for range 12 {
				r := rule{distance: distance, shape: pick(random, square, cross, diamond), wrap: pick(random, false, true)}
				// Spans from 0 to every neighbor, with gaps so that they stay apart.
				spaced := func(n int) (list counts) {
					for i, most := 0, r.neighborhood(); i < n; i++ {
						list = append(list, span{(most + 2) * i / n, (most+2)*(i+1)/n - 2})
					}
					return list
				}
				r.birth, r.survive = spaced(spans/2), spaced(spans-spans/2)
				if spans == 2 {
					r.birth[0].low, r.survive[0].high = 1+random.IntN(r.neighborhood()), random.IntN(r.neighborhood())
				}
				if want := distance <= maxByteDistance && spans <= maxByteSpans; fitsBytes(r) != want {
					t.Fatalf("%+v is on the wrong side of the cutoffs", r)
				}
				width, height := pick(random, 1, 7, 32, 33, 64, 65, 129), pick(random, 1, 4, 20, 66)
				agreesWithReference(t, soup(random, width, height), r, 2)
				agreesWithReference(t, randomBoard(width, 12, width*12, random), r, 1)
			}
		}
	}
}

func TestSleepingPatchesWake(t *testing.T) {
	glider, block := picture(".*. ..* ***"), picture("** **")
	for _, wrap := range []bool{false, true} {
		r := conway()
		r.wrap = wrap
		b := newBoard(200, 140)
		paste(b, glider, 56, 56)   // crosses the corner of four patches
		paste(b, block, 72, 73)    // sleeps until that glider hits it
		paste(b, glider, 190, 130) // runs into the corner of the board
		agreesWithReference(t, b, r, 80)
	}
}

func TestABlobAtDistance5WakesPatchesAcrossTheWrappedEdge(t *testing.T) {
	bugs, _ := parseRule("R5,C0,M1,S34..58,B34..45,NM:T1")
	b := paste(newBoard(400, 70), randomBoard(14, 14, 110, seeded(3)), 392, 60)
	g := newGame(b.clone(), bugs.rule)
	for range 12 {
		g.generation()
	}
	if g.board.population() == 0 || len(g.stepper.awake) == len(g.stepper.all) {
		t.Fatalf("%d cells keep %d patches awake, which tests nothing", g.board.population(), len(g.stepper.awake))
	}
	agreesWithReference(t, b, bugs.rule, 12)
}

func TestSparseStartsUnderRandomRules(t *testing.T) {
	random := seeded(3)
	for range 40 {
		b := newBoard(pick(random, 129, 192, 200), pick(random, 129, 192))
		paste(b, soup(random, 6, 6), pick(random, 0, 58, 62, 125, b.width-3), pick(random, 0, 58, 62, b.height-3))
		agreesWithReference(t, b, randomRule(random, pick(random, 1, 1, 2)), 8)
	}
}

func TestAnyNumberOfCoresAgrees(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random := seeded(4)
	for _, c := range []struct {
		rule    string
		perCore int
	}{{"B0357/S1268", nearPatchesPerCore}, {"R2,C2,S3-6,B0-4,NN", farPatchesPerCore}, {"R6,C2,S5-9,B0-7,N+", farPatchesPerCore}} {
		s, _ := parseRule(c.rule)
		perCore := c.perCore
		for _, patches := range []int{2*perCore - 1, 2 * perCore, 3*perCore + 1} {
			for _, cores := range []int{1, 2, 5} {
				runtime.GOMAXPROCS(cores)
				s.rule.wrap = !s.rule.wrap
				agreesWithReference(t, soup(random, 2, patches*patchSide-1), s.rule, 3)
			}
		}
	}
}

func TestKnownPopulations(t *testing.T) {
	const rPentomino, diehard, acorn = ".** **. .*.", "......*. **...... .*...***", ".*..... ...*... **..***"
	torus, odd := conway(), counts{{1, 1}, {3, 3}, {5, 5}, {7, 7}}
	torus.wrap = true
	for _, c := range []struct {
		start         string
		width, height int
		rule          rule
		want          map[int64]int
	}{
		{rPentomino, 700, 700, conway(), map[int64]int{1102: 118, 1103: 116}},
		{rPentomino, 80, 22, conway(), map[int64]int{100: 74, 1000: 32}},
		{rPentomino, 80, 22, torus, map[int64]int{100: 121, 1000: 23}},
		{diehard, 99, 99, conway(), map[int64]int{129: 2, 130: 0}},
		{acorn, 2700, 2700, conway(), map[int64]int{5206: 633}},
		{"*", 31, 31, rule{survive: odd, birth: odd, distance: 1},
			map[int64]int{1: 8, 2: 8, 3: 24, 4: 8, 5: 64, 6: 24, 7: 112, 8: 8}},
	} {
		start := picture(c.start)
		g := newGame(paste(newBoard(c.width, c.height), start, c.width/2-start.width/2, c.height/2-start.height/2), c.rule)
		for len(c.want) > 0 {
			g.generation()
			if want, ok := c.want[g.step]; ok && g.board.population() != want {
				t.Errorf("%s: population %d at step %d, want %d", c.start, g.board.population(), g.step, want)
			}
			delete(c.want, g.step)
		}
	}
}

func TestRepeatIsFoundWhenItFirstHappens(t *testing.T) {
	random := seeded(5)
	for range 200 {
		r := randomRule(random, pick(random, 1, 2))
		g, seen := newGame(soup(random, 4, 3), r), map[string]int64{}
		for {
			key, want := fmt.Sprint(gridOf(g.board)), 0
			if first, ok := seen[key]; ok {
				want = int(g.step - first)
			}
			if got := g.period(context.Background(), maxPeriod); got != want {
				t.Fatalf("%+v: period %d at step %d, want %d", r, got, g.step, want)
			}
			if want > 0 {
				break
			}
			seen[key] = g.step
			g.generation()
		}
	}
}

func TestEqualHashesAloneAreNoRepeat(t *testing.T) {
	g := newGame(paste(newBoard(9, 9), picture(".*. ..* ***"), 1, 1), conway())
	g.history.add(g.stepper.hash(), maxPeriod)
	if got := g.period(context.Background(), maxPeriod); got != 0 {
		t.Errorf("a moving glider has period %d", got)
	}
}

func TestHistoryKeepsTheLongestPeriodAndNoMore(t *testing.T) {
	hashOf := func(n int) uint64 { return uint64(n) * 0x9e3779b97f4a7c15 }
	for _, longest := range []int{1, 15, 16, 17, 64, maxPeriod} {
		var h history
		steps := 5 * longest / 2
		for n := range steps {
			if agos := h.add(hashOf(n), longest); agos != nil {
				t.Fatalf("longest %d: step %d matches %v", longest, n, agos)
			}
		}
		if agos := h.add(hashOf(steps-longest), longest); !slices.Equal(agos, []int{longest}) {
			t.Errorf("longest %d: the oldest hash matches %v", longest, agos)
		}
		if agos := h.add(hashOf(steps-longest-1), longest); agos != nil {
			t.Errorf("longest %d: a forgotten hash matches %v", longest, agos)
		}
		if len(h.slots) > max(16, 4*longest) {
			t.Errorf("longest %d: %d slots", longest, len(h.slots))
		}
	}
}

func TestPlacementIsExactAndUniform(t *testing.T) {
	random := seeded(6)
	for tiles := range 65*3 + 1 {
		if got := randomBoard(65, 3, tiles, random).population(); got != tiles {
			t.Fatalf("placed %d tiles, want %d", got, tiles)
		}
	}
	for _, tiles := range []int{2, 4} { // 15 boards each
		seen := map[patch]int{}
		for range 15000 {
			seen[randomBoard(3, 2, tiles, random).patches[0]]++
		}
		for _, n := range seen {
			if len(seen) != 15 || n < 880 || n > 1120 {
				t.Errorf("%d tiles: one of %d boards came up %d times in 15000", tiles, len(seen), n)
			}
		}
	}
}

func TestCountsUpTo(t *testing.T) {
	got := counts{{7, 99}, {2, 2}, {-1, 0}, {3, 4}, {2, 3}, {50, 60}}.upTo(8)
	if want := (counts{{0, 0}, {2, 4}, {7, 8}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkGeneration(b *testing.B) {
	restless := func(s shape, distance int) rule {
		r := rule{distance: distance, shape: s, wrap: true}
		r.birth = counts{{0, r.neighborhood() / 2}}
		r.survive = r.birth
		return r
	}
	run := func(name string, side int, r rule) {
		b.Run(name, func(b *testing.B) {
			start := randomBoard(side, side, side*side/2, seeded(1))
			b.ResetTimer()
			var g *game
			for n := range b.N {
				if n%20 == 0 { // start again before the soup calms down and sleeps
					g = newGame(start.clone(), r)
				}
				g.generation()
			}
			b.ReportMetric(float64(side*side)*float64(b.N)/b.Elapsed().Seconds()/1e9, "Gcells/s")
		})
	}
	run("conway/20", 20, conway())
	run("conway/4096", 4096, conway())
	run("every-other-count/4096", 4096, rule{survive: counts{{1, 1}, {3, 3}, {5, 5}, {7, 7}}, birth: counts{{1, 1}, {3, 3}, {5, 5}, {7, 7}}, distance: 1})
	for _, s := range []shape{square, cross, diamond} {
		for _, distance := range []int{1, maxByteDistance, maxByteDistance + 1, 100} {
			run(fmt.Sprintf("%v/distance-%d", s, distance), 1024, restless(s, distance))
		}
	}
}

func BenchmarkAcornOn4096(b *testing.B) {
	for range b.N {
		g := newGame(paste(newBoard(4096, 4096), picture(".*..... ...*... **..***"), 2048, 2048), conway())
		for g.step < 5000 {
			g.generation()
		}
	}
}
