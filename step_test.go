package main

// The engine against life.go's generation, the cutoff between the two, and repeats.

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"math/bits"
	"runtime"
	"strings"
	"testing"
	"time"
)

// skipIfShort skips a test that spends its time in the plain step.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("this takes too long for -short")
	}
}

// agreesWithPlainStep plays the engine and the plain step side by side. It makes
// the engine itself, so that small boards reach the kernels too.
func agreesWithPlainStep(t *testing.T, b *board, r rule, steps int) {
	t.Helper()
	engineAgrees(t, newEngine(b.clone(), nil, r), steps)
}

// engineAgrees compares each step with the plain one.
// An engine stores its rows in another way once it has been asked for a hash. So e is
// asked at every step, and a twin of it only after the last.
func engineAgrees(t *testing.T, e *engine, steps int) {
	t.Helper()
	b, r := e.board().clone(), e.rule
	twin := newEngine(b.clone(), nil, r)
	twin.mostCores = e.mostCores
	e.hash()
	for step := 1; step <= steps; step++ {
		b = plainStep(b, r)
		for _, e := range []*engine{e, twin} {
			if err := e.advance(); err != nil {
				t.Fatal(err)
			}
			if !e.board().equal(b) {
				t.Fatalf("%s: step %d differs in %d cells", r.on(b), step, e.board().differences(b))
			}
			if live, _ := e.population(); live != b.population() {
				t.Fatalf("%s: step %d has population %d, want %d", r.on(b), step, live, b.population())
			}
		}
		if e.hash() != hashOf(b) {
			t.Fatalf("%s: step %d has another hash than its board", r.on(b), step)
		}
	}
	if twin.hash() != hashOf(b) {
		t.Fatalf("%s: asked only at step %d, it has another hash than its board", r.on(b), steps)
	}
}

func TestShapesAndEdges(t *testing.T) {
	t.Parallel()
	// With birth on 1 alone, a single cell draws its own neighbors.
	const (
		dot    = "..... ..... ..*.. ..... ....."
		corner = "*... .... .... ...."
	)
	tests := []struct{ name, rule, now, next string }{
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

func stepsPlainly(g *game) bool { return g.engine == nil }

func TestOnlyGamesOfCourseSizeStepPlainly(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name, rule    string
		width, height int
		plain         bool
	}{
		{name: "the most cells", rule: "Life", width: 128, height: 128, plain: true},
		{name: "one more row", rule: "Life", width: 128, height: 129},
		{name: "the most neighbors", rule: "R2,C2,S5-9,B6-8", width: 128, height: 128, plain: true},
		{name: "a greater distance", rule: "R3,C2,S9-19,B12-15", width: 128, height: 128},
		{name: "a small board at any distance", rule: "R10,C2,S0-30,B0-30", width: 10, height: 10, plain: true},
		{name: "twisted edges", rule: "Life:K1*,1", width: 80, height: 22, plain: true},
		{name: "the endless plane", rule: "Life:P0", width: 10, height: 10},
		{name: "two colors", rule: "Immigration", width: 10, height: 10},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := ruleOf(test.rule)
			start := randomBoard(test.width, test.height, test.width*test.height/3, seeded(1))
			g := newRandomGame(start.clone(), r)
			if err := g.advance(context.Background()); err != nil {
				t.Fatal(err)
			}
			if stepsPlainly(g) != test.plain {
				t.Errorf("steps plainly: %v, want %v", stepsPlainly(g), test.plain)
			}
			if !g.board().equal(plainStep(start, r)) {
				t.Error("step 1 is not the next generation")
			}
		})
	}
}

func TestTheEngineTakesOverWithoutLosingAStepOrARepeat(t *testing.T) {
	t.Parallel()
	// The glider is back at step 120, so the repeat spans the hand-over.
	const side, period = 30, 4 * 30
	r := ruleOf("Life:T1")
	want := paste(newBoard(side, side), picture(glider), 0, 0)
	g := newGame(want.clone(), nil, r)
	for !g.hasStabilized(context.Background(), maxPeriod) && g.step <= period {
		if err := g.advance(context.Background()); err != nil {
			t.Fatal(err)
		}
		want = r.generation(want)
		if !g.board().equal(want) {
			t.Fatalf("step %d is %s", g.step, pictureOf(g.board()))
		}
		if stepsPlainly(g) != (g.step <= maxPlainSteps) {
			t.Fatalf("step %d was taken plainly: %v", g.step, stepsPlainly(g))
		}
	}
	if g.step != period || g.period != period {
		t.Errorf("period %d at step %d, want both to be %d", g.period, g.step, period)
	}
}

func TestRandomRulesAtEveryAwkwardSize(t *testing.T) {
	t.Parallel()
	heights := []int{1, 2, 3, 63, 64, 65, 129}
	if testing.Short() {
		heights = []int{1, 3}
	}
	random := seeded(1)
	for _, width := range []int{1, 2, 3, 63, 64, 65, 127, 128, 129} {
		for _, height := range heights {
			life := conway()
			life.edges = randomRule(random, 1).edges
			rules := []rule{life, randomRule(random, 1), randomRule(random, 1), randomRule(random, pick(random, 2, 3))}
			for _, r := range rules {
				agreesWithPlainStep(t, soup(random, width, height), r, 3)
			}
		}
	}
}

// sensitive returns a rule under which a miscount by one changes a cell's fate.
func sensitive(r rule) rule {
	for n := 1; n <= min(r.shape.size(r.distance), 999); n += 2 {
		r.birth = append(r.birth, span{n, n})
	}
	r.birth = append(r.birth, span{r.shape.size(r.distance) / 2, r.shape.size(r.distance)})
	r.survive = r.birth
	return r
}

func TestNeighborhoodsLargerThanAPatchOrTheBoard(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	bounded := []edges{deadEdges, torus}
	all := []edges{deadEdges, torus, noEdges}
	tests := []struct {
		width, height, distance int
		edges                   []edges // The plane is left out where the plain step would take too long.
	}{
		{width: 5, height: 4, distance: 5, edges: all},
		{width: 1, height: 9, distance: 9, edges: all},
		{width: 66, height: 2, distance: 65, edges: bounded},
		{width: 2, height: 66, distance: 65, edges: bounded},
		{width: 20, height: 20, distance: 17, edges: bounded},
		{width: 2, height: 1, distance: maxDistance, edges: bounded},
	}
	for _, test := range tests {
		t.Run(fmt.Sprintf("%dx%d at %d", test.width, test.height, test.distance), func(t *testing.T) {
			random := seeded(2)
			for shape := range hex + 1 {
				for _, edges := range test.edges {
					r := sensitive(rule{distance: test.distance, shape: shape, edges: edges})
					agreesWithPlainStep(t, soup(random, test.width, test.height), r, 2)
				}
			}
		})
	}
}

func TestOneCellReachesPastTheNextPatchOfThePlane(t *testing.T) {
	t.Parallel()
	const distance = 150
	for shape := range hex + 1 {
		r := rule{birth: counts{{1, 1}}, distance: distance, shape: shape, edges: noEdges}
		e := newEngine(picture("*"), nil, r)
		e.advance()
		got := e.board()
		if got.population() != r.shape.size(r.distance) || got.bounds() != image.Rect(0, 0, 1, 1).Inset(-distance) {
			t.Errorf("%v: %d cells in %v", shape, got.population(), got.bounds())
		}
	}
}

// evenlySpread returns n spans from 0 to most, with a number left out after each so that they stay apart.
func evenlySpread(n, most int) counts {
	var list counts
	for i := range n {
		list = append(list, span{low: (most + 2) * i / n, high: (most+2)*(i+1)/n - 2})
	}
	return list
}

func TestBothSidesOfTheCutoffsForBytes(t *testing.T) {
	t.Parallel()
	rounds := 10
	if testing.Short() {
		rounds = 1
	}
	random := seeded(23)
	for _, distance := range []int{2, maxByteDistance, maxByteDistance + 1} {
		for _, spans := range []int{2, maxByteSpans, maxByteSpans + 1} {
			for range rounds {
				r := randomRule(random, distance, deadEdges, torus)
				r.birth = evenlySpread(spans/2, r.shape.size(r.distance))
				r.survive = evenlySpread(spans-spans/2, r.shape.size(r.distance))
				if spans == 2 { // Each list then has every count, so cut them short.
					r.birth[0].low = 1 + random.IntN(r.shape.size(r.distance))
					r.survive[0].high = random.IntN(r.shape.size(r.distance))
					r.edges = pick(random, r.edges, noEdges)
				}
				if want := distance <= maxByteDistance && spans <= maxByteSpans; fitsBytes(r) != want {
					t.Fatalf("%v is on the wrong side of the cutoffs", r)
				}
				width := pick(random, 1, 7, 32, 33, 64, 65, 129)
				height := pick(random, 1, 4, 20, 66)
				agreesWithPlainStep(t, soup(random, width, height), r, 2)

				// A full board has the highest totals that a byte must hold.
				agreesWithPlainStep(t, randomBoard(width, 12, width*12, random), r, 1)
			}
		}
	}
}

func TestSleepingCellsWake(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for edges := range crossSurface + 1 {
		r := conway()
		r.edges = edges
		b := newBoard(150, 90)
		paste(b, picture(glider), 56, 56)     // This crosses the corner of four patches,
		paste(b, picture(stillBlock), 72, 73) // and hits this, which sleeps until then.
		paste(b, picture(glider), 143, 20)    // This leaves by the side,
		paste(b, picture(glider), 20, 83)     // this by the bottom,
		paste(b, picture(glider), 140, 80)    // and this by the corner.
		agreesWithPlainStep(t, b, r, 70)
	}
	// The bugs of this rule grow slowly, so most of the board sleeps.
	for _, grid := range []string{"T1", "P1", "P0"} {
		b := paste(newBoard(200, 70), randomBoard(14, 14, 110, seeded(3)), 192, 60)
		agreesWithPlainStep(t, b, ruleOf("R5,C0,M1,S34..58,B34..45,NM:"+grid), 8)
	}
}

func TestTwistedEdgesAtEveryAwkwardSize(t *testing.T) {
	t.Parallel()
	sides := []int{1, 2, 3, 63, 64, 65, 127, 128, 130}
	random := seeded(10)
	for range fewerIfShort(300, 30) {
		b := newBoard(pick(random, sides...), pick(random, sides...))
		// A few cells at an edge leave the rest asleep, until the twist wakes it.
		for range 1 + random.IntN(3) {
			b.set(pick(random, 0, b.width-1), random.IntN(b.height), true)
			b.set(random.IntN(b.width), pick(random, 0, b.height-1), true)
			b.set(pick(random, 0, b.width-1), pick(random, 0, b.height-1), random.IntN(2) == 0)
		}
		r := rule{distance: 1, shape: pick(random, square, hex)}
		r.edges = pick(random, klein, sidewaysKlein, crossSurface)
		agreesWithPlainStep(t, b, sensitive(r), 5)
	}
}

func TestSparseStartsUnderRandomRules(t *testing.T) {
	t.Parallel()
	rounds := 60
	if testing.Short() {
		rounds = 5
	}
	random := seeded(3)
	for range rounds {
		b := newBoard(pick(random, 65, 128, 130), pick(random, 65, 128))
		paste(b, soup(random, 6, 6), pick(random, 0, 58, 62, b.width-6), pick(random, 0, 58, 62, b.height-6))
		agreesWithPlainStep(t, b, randomRule(random, pick(random, 1, 1, 1, 2)), 6)
	}
}

func TestAnyNumberOfCoresAgrees(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	random := seeded(4)
	grids := []string{":T1", ":P1"}
	for _, text := range []string{"B0357/S1268", "R2,C2,S3-6,B0-4,NN", "R6,C2,S5-9,B0-7,N+"} {
		for i, sectors := range []int{2*sectorsPerCore - 1, 2 * sectorsPerCore, 9*sectorsPerCore + 1} {
			for _, cores := range []int{1, 2, 5} {
				r := ruleOf(text + grids[(i+cores)%len(grids)])
				e := newEngine(soup(random, 2, sectors*patchSide-1), nil, r)
				e.mostCores = cores
				engineAgrees(t, e, 3)
			}
		}
	}
}

func TestStepsAreSharedOnlyWhileThatPays(t *testing.T) {
	t.Parallel()
	const steps, alone = 10_000, time.Millisecond
	cases := []struct {
		name                    string
		shared, firstShared     time.Duration
		leastShared, mostShared int
	}{
		{name: "the cores are free", shared: alone * 6 / 10, leastShared: steps * 95 / 100, mostShared: steps - 1},
		{name: "it is a little slower", shared: alone * 12 / 10, leastShared: steps / 100, mostShared: steps / 10},
		{name: "others need the cores", shared: 3 * alone, leastShared: steps / 100, mostShared: steps / 20},
		{
			name:        "only the first trial is unlucky",
			firstShared: 2 * alone,
			shared:      alone * 6 / 10,
			leastShared: steps * 95 / 100,
			mostShared:  steps - 1,
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var trial sharingTrial
			shared := 0
			for n := range steps {
				step := timing{steps: 1, sectors: 100, took: alone}
				if trial.isSharing() {
					step.took = c.shared
					if n == shared {
						step.took = cmp.Or(c.firstShared, c.shared)
					}
					shared++
				}
				trial.record(step)
			}
			if shared < c.leastShared || shared > c.mostShared {
				t.Errorf("%d steps were shared, want %d to %d", shared, c.leastShared, c.mostShared)
			}
		})
	}
}

// A large board wakes everything while it is busy, and must find its way back to sleep.
func TestABusyBoardCalmsDown(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for _, text := range []string{"Life", "Life:K1*,1", "R2,C2,S4-9,B7-9:T1"} {
		agreesWithPlainStep(t, randomBoard(4, 40*patchSide, 50*patchSide, seeded(5)), ruleOf(text), 30)
	}
}

// Most of this board has no sectors yet, so waking all that there are would not let the soup spread.
func TestABusySoupSpreadsOverAnEmptyBoard(t *testing.T) {
	t.Parallel()
	const height = 2 * sectorsPerCore * patchSide
	for _, text := range []string{"Life", "Life:T1"} {
		// The soup keeps two cells from the next patches, which it so does not wake at first.
		soup := randomBoard(patchSide-4, height, 20*height, seeded(5))
		b := paste(newBoard(3*patchSide, height), soup, patchSide+2, 0)
		agreesWithPlainStep(t, b, ruleOf(text), 6)
	}
	// Here every place of the first board has its sector, but the plane goes on beyond them.
	soup := randomBoard(patchSide-4, height-4, 20*height, seeded(5))
	agreesWithPlainStep(t, paste(newBoard(patchSide, height), soup, 2, 2), ruleOf("Life:P0"), 6)
}

// Upright, this blinker lies in one sector. Flat, it has a cell in the next, which so is empty at every other
// step and asleep as well. The glider makes sectors as it goes, so that empty ones are freed again and again.
func TestASectorThatIsEmptyAtEveryOtherStepIsKept(t *testing.T) {
	t.Parallel()
	const steps = 8000
	for _, blinker := range []string{".*. .*. .*.", "... *** ..."} {
		withGliderAt := func(corner int) *board {
			b := newBoard(3, 3)
			picture(blinker).moved(image.Pt(-patchSide-2, -20), 3, 3).eachLiveWord(b.add)
			picture(glider).moved(image.Pt(corner, corner), 3, 3).eachLiveWord(b.add)
			return b
		}
		e := newEngine(withGliderAt(0), nil, ruleOf("Life:P0"))
		e.playOn(context.Background(), steps)
		if want := withGliderAt(steps / 4); !e.board().equal(want) {
			t.Errorf("%s: %d cells differ", blinker, e.board().differences(want))
		}
		e.advance()
		if live := e.board().population(); live != 8 {
			t.Errorf("%s: %d cells are alive a step later, want 8", blinker, live)
		}
	}
}

func TestDistantCellsOnThePlaneStepAsIfAlone(t *testing.T) {
	t.Parallel()
	const steps, far = 3, 900_000_000
	random := seeded(8)
	for range 20 {
		r := randomRule(random, pick(random, 1, 2, 6), noEdges)
		part := soup(random, 5, 5)
		partLater := part
		for range steps {
			partLater = plainStep(partLater, r)
		}
		whole, want := newBoard(5, 5), newBoard(5, 5)
		for _, by := range []image.Point{{0, 0}, {190, 0}, {-62, 250}, {-far, far}, {far + 1, -3}} {
			part.moved(by, 5, 5).eachLiveWord(whole.add)
			partLater.moved(by, 5, 5).eachLiveWord(want.add)
		}
		e := newEngine(whole, nil, r)
		for range steps {
			e.advance()
		}
		if !e.board().equal(want) {
			t.Fatalf("%v: %d cells, want %d", r, e.board().population(), want.population())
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
	const steps = 400_000 // It passes over 4,000 patches, or 5 MB.
	e := newEngine(picture(glider), nil, ruleOf("Life:P0"))
	before := heap()
	for range steps {
		e.advance()
	}
	if grown := heap() - before; grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	if want := picture(glider).moved(image.Pt(steps/4, steps/4), 3, 3); !e.board().equal(want) {
		t.Errorf("the glider is at %v, want %v", e.board().bounds(), want.bounds())
	}
}

func TestThePlaneRefusesToOutgrowItsLimits(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	scattered := newBoard(1, 1)
	for i := range 500 {
		scattered.set(2000*i, 0, true)
	}
	tests := []struct {
		name, rule string
		start      *board
		want       error
	}{
		{
			name:  "too far",
			rule:  "Life:P0",
			start: picture(glider).moved(image.Pt(maxReach-10, 0), 1, 1),
			want:  errTooFar,
		},
		{name: "too many", rule: "R500,C2,S,B1:P0", start: scattered, want: errTooMany},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			population := test.start.population()
			e := newEngine(test.start, nil, ruleOf(test.rule))
			var err error
			for step := 0; err == nil && step < 100; step++ {
				err = e.advance()
			}
			if err != test.want {
				t.Errorf("got %v, want %v", err, test.want)
			}
			if b := e.board(); b.population() != population || !b.bounds().In(b.plane()) {
				t.Errorf("it ends with %d cells in %v, want %d on the plane", b.population(), b.bounds(), population)
			}
		})
	}
}

// plainColors returns the B cells of the step after live, which is next.
func plainColors(r rule, live, colorB, next *board) *board {
	nextB := newBoard(live.width, live.height)
	for _, at := range next.liveCells() {
		if live.alive(at.X, at.Y) {
			nextB.set(at.X, at.Y, colorB.alive(at.X, at.Y))
		} else {
			nextB.set(at.X, at.Y, r.neighbors(colorB, at.X, at.Y) >= 2)
		}
	}
	return nextB
}

func TestImmigration(t *testing.T) {
	t.Parallel()
	random := seeded(9)
	for range 30 {
		r := ruleOf("Immigration")
		r.edges = randomRule(random, 1).edges
		width := pick(random, 3, 20, 64, 70)
		height := pick(random, 2, 9, 66)
		live := randomBoard(width, height, width*height/3, random)
		colorB := live.everyOther()
		hashed := newEngine(live.clone(), colorB.clone(), r)
		hashed.hash()
		unhashed := newEngine(live.clone(), colorB.clone(), r)
		for step := 1; step <= 12; step++ {
			next := plainStep(live, r)
			colorB = plainColors(r, live, colorB, next)
			live = next
			for _, e := range []*engine{hashed, unhashed} {
				e.advance()
				if !e.board().equal(live) || !e.colorB().equal(colorB) {
					t.Fatalf("%s: step %d differs from the plain step", r.on(live), step)
				}
				if _, got := e.population(); got != colorB.population() {
					t.Fatalf("%s: step %d has %d B cells, want %d", r.on(live), step, got, colorB.population())
				}
			}
		}
	}
}

// The live cells of these are as they were two steps ago, so only the colors can keep them awake.
func TestColorsGoOnChangingInAnOscillator(t *testing.T) {
	t.Parallel()
	random := seeded(4)
	r := ruleOf("Immigration")
	const toad, clock = ".*** ***.", "..*. *.*. .*.* .*.."
	for range 100 {
		live := paste(newBoard(8, 8), picture(pick(random, toad, clock)), 2, 2)
		colorB := newBoard(8, 8)
		for _, at := range live.liveCells() {
			colorB.set(at.X, at.Y, pick(random, true, false))
		}
		e := newEngine(live.clone(), colorB.clone(), r)
		for step := 1; step <= 8; step++ {
			next := r.generation(live)
			colorB = plainColors(r, live, colorB, next)
			live = next
			e.advance()
			if !e.colorB().equal(colorB) {
				t.Fatalf("at step %d the B cells are %s, want %s", step, pictureOf(e.colorB()), pictureOf(colorB))
			}
		}
	}
}

func TestEveryOtherCell(t *testing.T) {
	t.Parallel()
	if got, want := pictureOf(picture("**.* .*** *...").everyOther()), ".*.. .*.* ...."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestKnownPopulations(t *testing.T) {
	t.Parallel()
	const diehard = "......*. **...... .*...***"
	tests := []struct {
		name, start, rule string
		byStep            map[int]int
	}{
		{name: "r-pentomino", start: rPentomino, rule: "Life:P0", byStep: map[int]int{1102: 118, 1103: 116}},
		{name: "within edges", start: rPentomino, rule: "Life:P80,22", byStep: map[int]int{100: 74, 1000: 32}},
		{name: "on a torus", start: rPentomino, rule: "Life:T80,22", byStep: map[int]int{100: 121, 1000: 23}},
		{name: "diehard", start: diehard, rule: "Life:P0", byStep: map[int]int{129: 2, 130: 0}},
		{name: "acorn", start: acorn, rule: "Life:P0", byStep: map[int]int{5206: 633, 20_000: 633}},
		{name: "acorn on a large board", start: acorn, rule: "Life:P2700", byStep: map[int]int{5206: 633}},
		{
			name: "one cell", start: "*", rule: "B1357/S1357:P0",
			byStep: map[int]int{1: 8, 2: 8, 3: 24, 4: 8, 5: 64, 6: 24, 7: 112, 8: 8},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s, _ := parseRule(test.rule)
			s = s.over(textbook())
			start := picture(test.start)
			b := newBoard(s.width, s.height)
			corner := b.middle().Sub(start.middle())
			e := newEngine(paste(b, start, corner.X, corner.Y), nil, s.rule)
			for step := 1; len(test.byStep) > 0; step++ {
				e.advance()
				if want, ok := test.byStep[step]; ok && e.board().population() != want {
					t.Errorf("population %d at step %d, want %d", e.board().population(), step, want)
				}
				delete(test.byStep, step)
			}
		})
	}
}

// settle plays g until it has stabilized or has taken the most steps, and
// returns how many it took and the period.
func settle(g *game, longestPeriod, most int) (steps, period int) {
	for !g.hasStabilized(context.Background(), longestPeriod) && steps != most {
		g.advance(context.Background())
		steps++
	}
	return steps, g.period
}

// firstRepeat is settle by keeping every board.
func firstRepeat(b *board, r rule, most int) (steps, period int) {
	e := newEngine(b.clone(), b.everyOther(), r)
	seenAt := map[string]int{}
	for step := range most + 1 {
		var cells strings.Builder
		writeRLE(&cells, e.board(), e.colorB(), r)
		if earlier, ok := seenAt[cells.String()]; ok {
			return step, step - earlier
		}
		seenAt[cells.String()] = step
		e.advance()
	}
	return most, 0
}

func TestRepeatIsFoundWhenItFirstHappens(t *testing.T) {
	t.Parallel()
	const most = 300
	rounds := 300
	if testing.Short() {
		rounds = 15
	}
	random := seeded(5)
	for n := range rounds {
		b := soup(random, 4, 3)
		r := randomRule(random, pick(random, 1, 2), deadEdges, torus)
		if n%3 == 0 { // These lie across patches, which come and go.
			b = paste(newBoard(70, 70), randomBoard(6, 6, 14, random), 61, 61)
			r = ruleOf(pick(random, "Life", "Life:P0", "Immigration:P0"))
		}
		wantSteps, wantPeriod := firstRepeat(b, r, most)
		for _, start := range []func(live, colorB *board, r rule) *game{newGame, newEngineGame} {
			steps, period := settle(start(b.clone(), b.everyOther(), r), maxPeriod, most)
			if steps != wantSteps || period != wantPeriod {
				t.Fatalf("%s: period %d at step %d, want %d at %d", r.on(b), period, steps, wantPeriod, wantSteps)
			}
		}
	}
}

// The summary of a long run on the plane is found without hashes where it can be.
func TestOutrunningRepeatsChangesNoSummary(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	// These two gliders cross new ground for about 4,400 steps, and then collide.
	converging := newBoard(2207, 3)
	paste(converging, picture(glider), 0, 0)
	paste(converging, picture(".*. *.. ***"), 2204, 0)
	repeat, _ := firstRepeat(converging, ruleOf("Life:P0"), 9*legSteps+100)
	if repeat < 8*legSteps || repeat > 9*legSteps {
		t.Fatalf("the first repeat is at step %d, which would test nothing", repeat)
	}

	cases := []struct {
		name, rule string
		start      *board
		lastStep   int
	}{
		{name: "a repeat in the first leg", rule: "Life:P0", start: picture("***"), lastStep: 5000},
		{name: "no repeat", rule: "Life:P0", start: picture(".** **. .*."), lastStep: 5000},
		{name: "two colors", rule: "Immigration:P0", start: picture(".** **. .*."), lastStep: 4097},
		{name: "a repeat just after the last step", rule: "Life:P0", start: converging, lastStep: repeat - 1},
		{name: "a repeat at the last step", rule: "Life:P0", start: converging, lastStep: repeat},
		{name: "a repeat in the last leg", rule: "Life:P0", start: converging, lastStep: repeat + 1},
		{name: "a repeat long before the last step", rule: "Life:P0", start: converging, lastStep: math.MaxInt32},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			want := newRandomGame(c.start.clone(), ruleOf(c.rule))
			settle(want, maxPeriod, c.lastStep)

			got := newRandomGame(c.start.clone(), ruleOf(c.rule))
			end := ending{lastStep: int64(c.lastStep), longestPeriod: maxPeriod}
			pauses := 0
			wait := func() (bool, error) {
				pauses++
				if pauses > 3*repeat {
					t.Fatal("it plays on and on")
				}
				return true, nil
			}
			if err := playUnseen(context.Background(), got, end, func(int64) {}, wait, true); err != nil {
				t.Fatal(err)
			}
			if summary(got) != summary(want) || !haveSameCells(got.engine, want.engine) {
				t.Errorf("it ends with %q, want the cells of %q", summary(got), summary(want))
			}
		})
	}
}

func TestOutrunningLeavesItToTheGameToRunOutOfRoom(t *testing.T) {
	t.Parallel()
	g := newGame(picture(glider).moved(image.Pt(maxReach-200, 0), 1, 1), nil, ruleOf("Life:P0"))
	skipped, err := g.skipTo(context.Background(), 5000, func(int64) {})
	if skipped || err != nil || g.step != 0 {
		t.Errorf("got %v and %v at step %d, want the game as it was", skipped, err, g.step)
	}
}

func TestCtrlCWhileOutrunningKeepsTheStepsTaken(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(context.Background())
	g := newGame(picture(glider), nil, ruleOf("Life:P0"))
	_, err := g.skipTo(ctx, 5000, func(int64) { cancel() })
	want := picture(glider).moved(image.Pt(legSteps/4, legSteps/4), 3, 3)
	if err == nil || g.step != legSteps || !g.board().equal(want) {
		t.Errorf("got %v at step %d, with the glider at %v", err, g.step, g.board().bounds())
	}
}

func TestARepeatIsNeverAnnouncedOnAHashAlone(t *testing.T) {
	t.Parallel()
	f := repeatFinder{hash: func(*engine) uint64 { return 7 }, same: haveSameCells, longest: maxPeriod}
	e := newEngine(picture(glider), nil, ruleOf("Life:P0"))
	for step := range 10 {
		if period := f.period(context.Background(), e); period != 0 {
			t.Fatalf("period %d at step %d", period, step)
		}
		e.advance()
	}
}

func TestARepeatAcrossTheHandOverIsFoundAtOnce(t *testing.T) {
	t.Parallel()
	// The start dies out at step 130, so a later start does so at any step around the engine's first.
	b := paste(newBoard(60, 60), picture("......*. **...... .*...***"), 25, 25)
	for skipped := range 34 {
		if skipped >= 27 {
			if steps, period := settle(newGame(b.clone(), nil, conway()), maxPeriod, 200); steps != 131-skipped || period != 1 {
				t.Errorf("period %d at step %d, want 1 at %d", period, steps, 131-skipped)
			}
		}
		b = plainStep(b, conway())
	}
}

func TestAnEscapingGliderIsNotHashed(t *testing.T) {
	t.Parallel()
	g := newGame(picture(glider), nil, ruleOf("Life:P0"))
	end := ending{lastStep: 5000, longestPeriod: maxPeriod}
	playUnseen(context.Background(), g, end, func(int64) {}, func() (bool, error) { return true, nil }, true)
	if g.step != end.lastStep || g.repeats.history.steps != legSteps {
		t.Errorf("%d of %d steps were hashed, want only the first %d", g.repeats.history.steps, g.step, legSteps)
	}
}

// Boards with a structure are where a hash is likeliest to fail.
func TestStructuredBoardsHaveDifferentHashes(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	const rows = 12
	words := map[string]uint64{
		"full": lowBits(64), "stripes": 0x5555555555555555, "left half": lowBits(32), "right half": lowBits(32) << 32,
		"both ends": 1<<63 | 1, "last column": 1 << 63, "first column": 1,
	}
	seen := map[uint64]string{}
	for name, word := range words {
		for _, at := range []image.Point{{0, 0}, {64, 0}, {0, 58}, {-64, -64}} {
			for chosen := uint64(1); chosen < 1<<rows; chosen++ {
				b := newBoard(0, 0)
				eachColumn(at.Y, chosen, func(y int) { b.add(at.X, y, word) })
				what := fmt.Sprintf("%s in rows %b from %v", name, chosen, at)
				if other, ok := seen[hashOf(b)]; ok {
					t.Fatalf("%s has the hash of %s", what, other)
				}
				seen[hashOf(b)] = what
			}
		}
	}
	// A mirror image, and a board with two rows exchanged, have all the same cells in them.
	random := seeded(7)
	for range 200 {
		top, bottom := random.Uint64(), random.Uint64()
		y := 1 + random.IntN(127)
		hashWith := func(first, second uint64) uint64 {
			b := newBoard(64, 128)
			b.add(0, 0, first)
			b.add(0, y, second)
			return hashOf(b)
		}
		plain := hashWith(top, bottom)
		if plain == hashWith(bottom, top) || plain == hashWith(bits.Reverse64(top), bits.Reverse64(bottom)) {
			t.Fatalf("%x and %x, %d rows apart, have the hash of their mirror image", top, bottom, y)
		}
	}
}

func TestTheLongestPeriodIsFoundAndNoLonger(t *testing.T) {
	t.Parallel()
	// A glider comes round a torus in four times the least common multiple of its sides.
	tests := []struct {
		width, height, period, longest int
		found                          bool
	}{
		{width: 8, height: 8, period: 32, longest: 32, found: true},
		{width: 8, height: 8, period: 32, longest: 31},
		{width: 64, height: 64, period: 256, longest: 256, found: true},
		{width: 64, height: 64, period: 256, longest: 255},
		{width: 499, height: 501, period: 999_996, longest: maxPeriod, found: true},
	}
	for _, test := range tests {
		t.Run(fmt.Sprint(test.period, " within ", test.longest), func(t *testing.T) {
			if test.longest == maxPeriod {
				skipIfShort(t)
			}
			most := 5 * test.period
			wantSteps, wantPeriod := most, 0
			if test.found {
				wantSteps, wantPeriod = test.period, test.period
			}
			b := paste(newBoard(test.width, test.height), picture(glider), 0, 0)
			steps, period := settle(newGame(b, nil, ruleOf("Life:T1")), test.longest, most)
			if steps != wantSteps || period != wantPeriod {
				t.Errorf("period %d at step %d, want %d at %d", period, steps, wantPeriod, wantSteps)
			}
		})
	}
}

func BenchmarkSoup(b *testing.B) {
	run := func(side int, r rule) {
		b.Run(fmt.Sprintf("%d/%s", side, strings.ReplaceAll(r.String(), "/", "")), func(b *testing.B) {
			const steps = 20 // After more, the soup would calm down and sleep.
			start := randomBoard(side, side, side*side/2, seeded(1))
			b.ResetTimer()
			for range b.N {
				settle(newEngineGame(start.clone(), nil, r), 1, steps)
			}
			cells := float64(side*side) * steps * float64(b.N)
			b.ReportMetric(cells/b.Elapsed().Seconds()/1e9, "Gcells/s")
		})
	}
	run(20, conway())
	rules := []string{
		"Life", "HighLife", "B1357/S1357", "B1/S12V", "B2/S34H", "Immigration", "R5,C0,M1,S34..58,B34..45,NM",
	}
	for _, text := range rules {
		run(2048, ruleOf(text))
	}
	for s := range hex + 1 {
		for _, distance := range []int{maxByteDistance, maxByteDistance + 1, 100} {
			r := rule{distance: distance, shape: s, edges: torus}
			r.birth = counts{{0, r.shape.size(r.distance) / 2}} // This rule never settles.
			r.survive = r.birth
			run(1024, r)
		}
	}
}

// BenchmarkPlainStep times the largest step that is taken the plain way.
func BenchmarkPlainStep(b *testing.B) {
	start := randomBoard(128, 128, maxPlainCells/2, seeded(1))
	r := ruleOf("R2,C2,S5-9,B6-8")
	b.ResetTimer()
	for range b.N {
		r.generation(start)
	}
}

func BenchmarkPlane(b *testing.B) {
	runs := []struct{ name, args string }{
		{name: "gun", args: "gosper-gun -steps 30000"},
		{name: "acorn", args: "acorn -steps 500000"},
		{name: "soup", args: "-size 2048 -rule Life -tiles 2097152 -seed 1 -steps 500"},
	}
	for _, run := range runs {
		b.Run(run.name, func(b *testing.B) {
			for range b.N {
				life("", "-edges none -summary "+run.args).succeeds(b)
			}
		})
	}
}
