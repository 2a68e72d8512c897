package main

// The plain step against boards drawn as pictures, and every fast path against the plain step.

import (
	"context"
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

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

// draw is display the plain way.
func draw(b *board, live, dead, gap string) string {
	var text strings.Builder
	for y := range b.height {
		marks := make([]string, b.width)
		for x := range marks {
			if marks[x] = dead; b.alive(x, y) {
				marks[x] = live
			}
		}
		text.WriteString(strings.Join(marks, gap) + "\n")
	}
	return text.String()
}

func pictureOf(b *board) string { return strings.Join(strings.Fields(draw(b, "*", ".", "")), " ") }

// paste adds the live cells of part to b at left, top, wrapping at the edges.
func paste(b, part *board, left, top int) *board {
	for _, at := range part.liveCells() {
		b.set((left+at.X)%b.width, (top+at.Y)%b.height, true)
	}
	return b
}

const glider, stillBlock, rPentomino, acorn = ".*. ..* ***", "** **", ".** **. .*.", ".*..... ...*... **..***"

func ruleOf(text string) rule {
	s, err := parseRule(text)
	if err != nil {
		panic(err)
	}
	return s.rule
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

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
	r := rule{distance: distance, shape: pick(random, square, square, cross, diamond, hex), edges: pick(random, among...)}
	for _, list := range []*counts{&r.survive, &r.birth} {
		for n := range r.neighborhood() + 1 {
			if random.IntN(3) == 0 && (n > 0 || list == &r.survive || r.edges != noEdges) {
				*list = append(*list, span{n, n})
			}
		}
	}
	return r
}

// plainStep is life.go's generation, wherever a cell could live.
func plainStep(b *board, r rule) *board {
	if r.edges != noEdges {
		return r.generation(b)
	}
	reach := b.bounds().Inset(-r.distance)
	roomy := b.moved(reach.Min.Mul(-1), reach.Dx(), reach.Dy())
	return r.generation(roomy).moved(reach.Min, b.width, b.height)
}

// agreesWithPlainStep plays both side by side.
func agreesWithPlainStep(t *testing.T, b *board, r rule, steps int) {
	t.Helper()
	g := newEngine(b.clone(), nil, r)
	for step := 1; step <= steps; step++ {
		if err := g.advance(); err != nil {
			t.Fatal(err)
		}
		b = plainStep(b, r)
		if live, _ := g.population(); !g.board().equal(b) || live != b.population() {
			t.Fatalf("%s on %dx%d: step %d differs from the plain step, with %d cells for %d", r.on(b), b.width, b.height, step, live, b.population())
		}
	}
}

func TestGeneration(t *testing.T) {
	const dot, corner = "..... ..... ..*.. ..... .....", "*... .... .... ...."
	for _, c := range []struct{ name, rule, now, next string }{
		{"a block stays", "Life", ".... .**. .**. ....", ".... .**. .**. ...."},
		{"a blinker turns", "Life", "... *** ...", ".*. .*. .*."},
		{"a glider moves", "Life", ".*.. ..*. ***. ....", ".... *.*. .**. .*.."},
		{"a lone cell dies", "Life", "... .*. ...", "... ... ..."},
		{"a crowded cell dies", "Life", "*** *** ***", "*.* ... *.*"},
		{"birth on 0", "B0/S", "*.. ... ...", "..* ..* ***"},

		// With birth on 1 alone, a single cell draws its own neighbors.
		{"square", "R2,C2,S,B1,NM", dot, "***** ***** **.** ***** *****"},
		{"cross", "R2,C2,S,B1,N+", dot, "..*.. ..*.. **.** ..*.. ..*.."},
		{"diamond", "R2,C2,S,B1,NN", dot, "..*.. .***. **.** .***. ..*.."},
		{"hex", "R2,C2,S,B1,NH", dot, "***.. ****. **.** .**** ..***"},
		{"dead edges", "B1/S", corner, ".*.. **.. .... ...."},
		{"a torus", "B1/S:T4", corner, ".*.* **.* .... **.*"},
		{"a Klein bottle", "B1/S:K4*,4", corner, ".*.* **.* .... *.**"},
		{"a Klein bottle on its side", "B1/S:K4,4*", corner, ".*.* **.. ...* **.*"},
		{"a cross-surface", "B1/S:C4", ".*.. .... *... ....", "*.** ..** .*.* *.**"},
		{"a cell reached twice counts twice", "B2/S:T2,3", "*. .. ..", ".* .* .*"},
	} {
		if got := pictureOf(plainStep(picture(c.now), ruleOf(c.rule))); got != c.next {
			t.Errorf("%s: %s became %s, want %s", c.name, c.now, got, c.next)
		}
	}
	if b := plainStep(picture("***"), ruleOf("Life:P0")); b.population() != 3 || !b.alive(1, -1) || !b.alive(1, 1) {
		t.Errorf("without edges, a blinker became %v", b.liveCells())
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
		seen := map[string]int{}
		for range 15000 {
			seen[pictureOf(randomBoard(3, 2, tiles, random))]++
		}
		for _, n := range seen {
			if len(seen) != 15 || n < 880 || n > 1120 {
				t.Errorf("%d tiles: one of %d boards came up %d times in 15000", tiles, len(seen), n)
			}
		}
	}
}

func TestRandomRulesAtEveryAwkwardSize(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	for _, width := range []int{1, 2, 3, 63, 64, 65, 127, 128, 129} {
		for _, height := range []int{1, 2, 3, 63, 64, 65, 129} {
			life := conway()
			life.edges = randomRule(random, 1).edges
			for _, r := range []rule{life, randomRule(random, 1), randomRule(random, 1), randomRule(random, pick(random, 2, 3))} {
				agreesWithPlainStep(t, soup(random, width, height), r, 3)
			}
		}
	}
}

func TestNeighborhoodsLargerThanAPatchOrTheBoard(t *testing.T) {
	t.Parallel()
	random := seeded(2)
	for _, c := range []struct{ width, height, distance int }{{5, 4, 5}, {1, 9, 9}, {66, 2, 65}, {2, 66, 65}, {20, 20, 17}, {2, 1, maxDistance}} {
		for shape := range hex + 1 {
			for _, edges := range []edges{deadEdges, torus, noEdges} {
				r := rule{distance: c.distance, shape: shape, edges: edges}
				if edges == noEdges && c.distance > 9 { // too wide for the plain step
					continue
				}
				for n := 1; n <= min(r.neighborhood(), 999); n += 2 { // any miscount by one shows
					r.birth = append(r.birth, span{n, n})
				}
				r.birth = append(r.birth, span{r.neighborhood() / 2, r.neighborhood()})
				r.survive = r.birth
				agreesWithPlainStep(t, soup(random, c.width, c.height), r, 2)
			}
		}
	}
}

func TestOneCellReachesPastTheNextPatchOfThePlane(t *testing.T) {
	for shape := range hex + 1 {
		r := rule{birth: counts{{1, 1}}, distance: 150, shape: shape, edges: noEdges}
		g := newEngine(picture("*"), nil, r)
		g.advance()
		if got := g.board(); got.population() != r.neighborhood() || got.bounds() != image.Rect(-150, -150, 151, 151) {
			t.Errorf("%v: %d cells in %v", shape, got.population(), got.bounds())
		}
	}
}

func TestBothSidesOfTheCutoffsForBytes(t *testing.T) {
	t.Parallel()
	random := seeded(23)
	for _, distance := range []int{2, maxByteDistance, maxByteDistance + 1} {
		for _, spans := range []int{2, maxByteSpans, maxByteSpans + 1} {
			for range 10 {
				r := randomRule(random, distance, deadEdges, torus)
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
					r.edges = pick(random, r.edges, noEdges)
				}
				if want := distance <= maxByteDistance && spans <= maxByteSpans; fitsBytes(r) != want {
					t.Fatalf("%v is on the wrong side of the cutoffs", r)
				}
				width, height := pick(random, 1, 7, 32, 33, 64, 65, 129), pick(random, 1, 4, 20, 66)
				agreesWithPlainStep(t, soup(random, width, height), r, 2)
				agreesWithPlainStep(t, randomBoard(width, 12, width*12, random), r, 1)
			}
		}
	}
}

func TestSleepingCellsWake(t *testing.T) {
	t.Parallel()
	for e := range crossSurface + 1 {
		r, b := conway(), newBoard(150, 90)
		r.edges = e
		paste(b, picture(glider), 56, 56)     // crosses the corner of four patches
		paste(b, picture(stillBlock), 72, 73) // sleeps until that glider hits it
		paste(b, picture(glider), 143, 20)    // leaves by the side
		paste(b, picture(glider), 20, 83)     // by the bottom
		paste(b, picture(glider), 140, 80)    // and by the corner
		agreesWithPlainStep(t, b, r, 70)
	}
	// The bugs of this rule grow slowly, so most of the board sleeps.
	for _, grid := range []string{"T1", "P1", "P0"} {
		agreesWithPlainStep(t, paste(newBoard(200, 70), randomBoard(14, 14, 110, seeded(3)), 192, 60), ruleOf("R5,C0,M1,S34..58,B34..45,NM:"+grid), 8)
	}
}

func TestSparseStartsUnderRandomRules(t *testing.T) {
	t.Parallel()
	random := seeded(3)
	for range 60 {
		b := newBoard(pick(random, 65, 128, 130), pick(random, 65, 128))
		paste(b, soup(random, 6, 6), pick(random, 0, 58, 62, b.width-6), pick(random, 0, 58, 62, b.height-6))
		agreesWithPlainStep(t, b, randomRule(random, pick(random, 1, 1, 1, 2)), 6)
	}
}

func TestAnyNumberOfCoresAgrees(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random := seeded(4)
	for _, text := range []string{"B0357/S1268", "R2,C2,S3-6,B0-4,NN", "R6,C2,S5-9,B0-7,N+"} {
		for i, tiles := range []int{2*sectorsPerCore - 1, 2 * sectorsPerCore, 9*sectorsPerCore + 1} {
			for _, cores := range []int{1, 2, 5} {
				runtime.GOMAXPROCS(cores)
				r := ruleOf(text + [...]string{":T1", ":P1"}[(i+cores)%2])
				agreesWithPlainStep(t, soup(random, 2, tiles*patchSide-1), r, 3)
			}
		}
	}
}

// A large board wakes everything while it is busy, and must find its way back to sleep.
func TestABusyBoardCalmsDown(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"Life", "Life:K1*,1", "R2,C2,S4-9,B7-9:T1"} {
		agreesWithPlainStep(t, randomBoard(4, 40*patchSide, 50*patchSide, seeded(5)), ruleOf(text), 30)
	}
}

func TestDistantCellsOnThePlaneStepAsIfAlone(t *testing.T) {
	random := seeded(8)
	for range 20 {
		r := randomRule(random, pick(random, 1, 2, 6), noEdges)
		part, whole, want := soup(random, 5, 5), newBoard(5, 5), newBoard(5, 5)
		later := plainStep(plainStep(plainStep(part, r), r), r)
		for _, by := range []image.Point{{0, 0}, {190, 0}, {-62, 250}, {-900_000_000, 900_000_000}, {900_000_001, -3}} {
			part.moved(by, 5, 5).eachLiveWord(whole.add)
			later.moved(by, 5, 5).eachLiveWord(want.add)
		}
		g := newEngine(whole, nil, r)
		for range 3 {
			g.advance()
		}
		if !g.board().equal(want) {
			t.Fatalf("%v: %d cells, want %d", r, g.board().population(), want.population())
		}
	}
}

func TestAGliderLeavesNoMemoryBehind(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const steps = 400_000 // over 4,000 patches, or 5 MB
	g, before := newEngine(picture(glider), nil, ruleOf("Life:P0")), heap()
	for range steps {
		g.advance()
	}
	if grown := heap() - before; grown > 1<<20 || !g.board().equal(picture(glider).moved(image.Pt(steps/4, steps/4), 3, 3)) {
		t.Errorf("the heap grew by %d bytes, and the glider is at %v", grown, g.board().bounds())
	}
}

func TestThePlaneRefusesToOutgrowItsLimits(t *testing.T) {
	scattered := newBoard(1, 1)
	for i := range 500 {
		scattered.set(2000*i, 0, true)
	}
	for want, g := range map[error]*engine{
		errTooFar:  newEngine(picture(glider).moved(image.Pt(maxReach-10, 0), 1, 1), nil, ruleOf("Life:P0")),
		errTooMany: newEngine(scattered, nil, ruleOf("R500,C2,S,B1:P0")),
	} {
		var err error
		for step := 0; err == nil && step < 100; step++ {
			err = g.advance()
		}
		if b := g.board(); err != want || b.population()%5 != 0 || b.population() == 0 || !b.bounds().In(b.plane()) {
			t.Errorf("%v, with %d cells in %v; want %v", err, b.population(), b.bounds(), want)
		}
	}
}

func TestImmigration(t *testing.T) {
	t.Parallel()
	random := seeded(9)
	for range 30 {
		r := ruleOf("Immigration")
		r.edges = randomRule(random, 1).edges
		width, height := pick(random, 3, 20, 64, 70), pick(random, 2, 9, 66)
		live := randomBoard(width, height, width*height/3, random)
		colorB := live.everyOther()
		g := newEngine(live.clone(), colorB.clone(), r)
		for step := 1; step <= 12; step++ {
			next, nextB := plainStep(live, r), newBoard(width, height)
			for _, at := range next.liveCells() {
				nextB.set(at.X, at.Y, colorB.alive(at.X, at.Y) || !live.alive(at.X, at.Y) && r.neighbors(colorB, at.X, at.Y) >= 2)
			}
			live, colorB = next, nextB
			g.advance()
			if _, n := g.population(); !g.board().equal(live) || !g.colorB().equal(colorB) || n != colorB.population() {
				t.Fatalf("%s: step %d differs from the plain step", r.on(live), step)
			}
		}
	}
	if got := pictureOf(picture("**.* .*** *...").everyOther()); got != ".*.. .*.* ...." {
		t.Errorf("every other cell is %s", got)
	}
}

func TestKnownPopulations(t *testing.T) {
	for _, c := range []struct {
		start, rule string
		want        map[int]int
	}{
		{rPentomino, "Life:P0", map[int]int{1102: 118, 1103: 116}},
		{rPentomino, "Life:P80,22", map[int]int{100: 74, 1000: 32}},
		{rPentomino, "Life:T80,22", map[int]int{100: 121, 1000: 23}},
		{"......*. **...... .*...***", "Life:P0", map[int]int{129: 2, 130: 0}},
		{acorn, "Life:P2700", map[int]int{5206: 633}},
		{acorn, "Life:P0", map[int]int{5206: 633, 20_000: 633}},
		{"*", "B1357/S1357:P0", map[int]int{1: 8, 2: 8, 3: 24, 4: 8, 5: 64, 6: 24, 7: 112, 8: 8}},
	} {
		s, _ := parseRule(c.rule)
		s, start := s.over(textbook()), picture(c.start)
		g := newEngine(paste(newBoard(s.width, s.height), start, s.width/2-start.width/2, s.height/2-start.height/2), nil, s.rule)
		for step := 1; len(c.want) > 0; step++ {
			g.advance()
			if want, ok := c.want[step]; ok && g.board().population() != want {
				t.Errorf("%s in %s: population %d at step %d, want %d", c.start, c.rule, g.board().population(), step, want)
			}
			delete(c.want, step)
		}
	}
}

// settle plays g until it repeats or for some steps, and returns how many it took and the period.
func settle(g *game, longest, most int) (steps, period int) {
	for ; ; steps++ {
		if g.hasStabilized(context.Background(), longest) || steps == most {
			return steps, g.period
		}
		g.advance(context.Background())
	}
}

func TestRepeatIsFoundWhenItFirstHappens(t *testing.T) {
	t.Parallel()
	random := seeded(5)
	for n := range 300 {
		b, r := soup(random, 4, 3), randomRule(random, pick(random, 1, 2), deadEdges, torus)
		if n%3 == 0 { // across patches, which come and go
			b, r = paste(newBoard(70, 70), randomBoard(6, 6, 14, random), 61, 61), ruleOf(pick(random, "Life", "Life:P0", "Immigration:P0"))
		}
		const most = 300
		watched, seen := newEngine(b.clone(), b.everyOther(), r), map[string]int{}
		wantSteps, wantPeriod := most, 0
		for step := 0; step <= most && wantPeriod == 0; step++ {
			var key strings.Builder
			writeRLE(&key, watched.board(), watched.colorB(), r)
			if first, ok := seen[key.String()]; ok {
				wantSteps, wantPeriod = step, step-first
			}
			seen[key.String()] = step
			watched.advance()
		}
		if steps, period := settle(newGame(b, b.everyOther(), r), maxPeriod, most); steps != wantSteps || period != wantPeriod {
			t.Fatalf("%s: period %d at step %d, want %d at %d", r.on(b), period, steps, wantPeriod, wantSteps)
		}
	}
}

func TestEqualHashesAloneAreNoRepeat(t *testing.T) {
	g := newGame(paste(newBoard(9, 9), picture(glider), 1, 1), nil, conway())
	g.hasStabilized(context.Background(), maxPeriod)
	if g.hasStabilized(context.Background(), maxPeriod) { // the same hash again, as if one step later
		t.Errorf("a moving glider has period %d", g.period)
	}
}

func TestTheLongestPeriodIsFoundAndNoLonger(t *testing.T) {
	t.Parallel()
	// A glider comes round a torus in four times the least common multiple of its sides.
	for _, c := range []struct{ width, height, period, longest int }{
		{8, 8, 32, 32}, {8, 8, 32, 31}, {64, 64, 256, 256}, {64, 64, 256, 255}, {499, 501, 999_996, maxPeriod},
	} {
		want := c.period
		if c.period > c.longest {
			want = 0
		}
		g := newGame(paste(newBoard(c.width, c.height), picture(glider), 0, 0), nil, ruleOf("Life:T1"))
		if steps, period := settle(g, c.longest, 5*c.period); period != want || period > 0 && steps != period {
			t.Errorf("%+v: period %d at step %d", c, period, steps)
		}
	}
}

func BenchmarkSoup(b *testing.B) {
	run := func(side int, r rule) {
		b.Run(fmt.Sprintf("%d/%s", side, strings.ReplaceAll(r.String(), "/", "")), func(b *testing.B) {
			const steps = 20 // before the soup calms down and sleeps
			start := randomBoard(side, side, side*side/2, seeded(1))
			b.ResetTimer()
			for range b.N {
				settle(newEngineGame(start.clone(), nil, r), 1, steps)
			}
			b.ReportMetric(float64(side*side)*steps*float64(b.N)/b.Elapsed().Seconds()/1e9, "Gcells/s")
		})
	}
	run(20, conway())
	for _, text := range []string{"Life", "HighLife", "B1357/S1357", "B1/S12V", "B2/S34H", "Immigration", "R5,C0,M1,S34..58,B34..45,NM"} {
		run(2048, ruleOf(text))
	}
	for s := range hex + 1 {
		for _, distance := range []int{maxByteDistance, maxByteDistance + 1, 100} {
			r := rule{distance: distance, shape: s, edges: torus}
			r.birth = counts{{0, r.neighborhood() / 2}} // which never settles
			r.survive = r.birth
			run(1024, r)
		}
	}
}

func BenchmarkPlane(b *testing.B) {
	for _, args := range []string{"gosper-gun -steps 30000", "acorn -steps 500000", "-size 2048 -rule Life -tiles 2097152 -seed 1 -steps 500"} {
		b.Run(strings.Fields(args)[0], func(b *testing.B) {
			for range b.N {
				life("", "-edges none -summary "+args).succeeds(b)
			}
		})
	}
}
