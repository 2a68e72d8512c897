package main

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// objectsOn plays b until it repeats, and returns its objects by name or RLE.
func objectsOn(b *board, r rule) string {
	g := newGame(b, r)
	period := g.period(context.Background(), maxPeriod)
	for ; period == 0; period = g.period(context.Background(), maxPeriod) {
		g.generation()
	}
	var found []string
	names := builtinNames(r)
	for _, o := range splitIntoObjects(g, period) {
		if name, ok := names[o]; ok {
			found = append(found, name)
		} else {
			found = append(found, o.rle)
		}
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestSplittingABoard(t *testing.T) {
	p, err := loadPattern("pulsar", defaultOptions())
	if err != nil {
		t.Fatal(err)
	}
	pulsar, block, torus := p.trimmed(), picture("** **"), conway()
	torus.wrap = true
	field := func(part *board, x, y int) *board { return paste(newBoard(30, 30), part, x, y) }
	for _, c := range []struct {
		name  string
		board *board
		rule  rule
		want  string
	}{
		{"two blocks side by side", field(picture("**.** **.**"), 5, 5), conway(), "block block"},
		{"a pulsar beside a block", paste(field(pulsar, 5, 5), block, 20, 4), conway(), "block pulsar"},
		{"a beacon in its other phase", field(picture("**.. *... ...* ..**"), 5, 5), conway(), "beacon"},
		{"a table held up by a block", field(picture("*..* **** .... **.. **.."), 5, 5), conway(), "2b2o$2b2o2$4o$o2bo!"},
		{"over the corner of a torus", paste(field(pulsar, 24, 22), picture("***"), 14, 29), torus, "blinker pulsar"},
		{"a glider on a torus", paste(field(picture(".*. ..* ***"), 0, 0), block, 20, 5), torus, "block"},
		{"propped up by the edge", field(picture("**** *..*"), 5, 0), conway(), ""},
	} {
		if got := objectsOn(c.board, c.rule); got != c.want {
			t.Errorf("%s: found %q, want %q", c.name, got, c.want)
		}
	}
}

func TestEveryListedObjectRepeatsAloneAndIsListedOnce(t *testing.T) {
	line := regexp.MustCompile(`(?m)^(\d+) (\d+) (\d+) \S+ (\S+)\n((?:    .*\n)+)`)
	for _, text := range []string{"B3/S23:P40,20", "B36/S23:T24", "B2/S013V:P12", "R2,C2,S5-9,B7-8,NM:T20", "R2,C2,S2-3,B3,N+:P16", "R3,C2,S6-11,B8-10,NN:T20"} {
		s, _ := parseRule(text)
		s.rule.wrap = false
		rows := line.FindAllStringSubmatch(life("", "-find 60 -seed 1 -steps 2000 -rule "+text).succeeds(t), -1)
		if len(rows) == 0 {
			t.Errorf("%s: nothing found", text)
		}
		seen := map[string]string{}
		for i, row := range rows {
			number := func(row []string, field int) int { n, _ := strconv.Atoi(row[field]); return n }
			shape := picture(row[5])
			if p, err := decodePattern(strings.NewReader(row[4]), defaultOptions()); err != nil || !p.trimmed().equal(shape) || shape.population() != number(row, 3) {
				t.Fatalf("%s: the RLE, cells and drawing disagree in %s(%v)", text, row[0], err)
			}
			if i > 0 && (number(row, 1) > number(rows[i-1], 1) || row[1] == rows[i-1][1] && row[4] <= rows[i-1][4]) {
				t.Errorf("%s: %s is out of order", text, row[4])
			}
			start := gridOf(paste(newBoard(shape.width+24, shape.height+24), shape, 12, 12))
			for g, step := start, 1; step <= number(row, 2); step++ {
				g = referenceStep(g, s.rule)
				if reflect.DeepEqual(g, start) != (step == number(row, 2)) || g.board().population() < shape.population() {
					t.Fatalf("%s: at step %d of %s", text, step, row[0])
				}
				for _, form := range orientations(g) {
					if other, ok := seen[form]; ok && other != row[4] {
						t.Fatalf("%s: %s is %s again", text, row[4], other)
					}
					seen[form] = row[4]
				}
			}
		}
	}
}

func orientations(g grid) (forms []string) {
	for turn := range 8 {
		var turned grid
		for x := range g[0] {
			turned = append(turned, nil)
			for y := range g {
				turned[x] = append(turned[x], g[y][x])
			}
		}
		if g = turned; turn != 4 {
			slices.Reverse(g)
		}
		b := g.board()
		forms = append(forms, fmt.Sprint(gridOf(b.crop(boundsOf(liveCells(b))))))
	}
	return forms
}

func TestSearchIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := life("", "-find 100 -seed 9").succeeds(t)
	runtime.GOMAXPROCS(5)
	sameText(t, "five cores", life("", "-find 100 -seed 9").succeeds(t), one)
	contains(t, one, " 1 4 block 2o$2o!\n    **\n    **\n", " 2 3 blinker 3o!\n")
}

func TestSearchesThatFindNothingSaySo(t *testing.T) {
	life("", "-find 5 -rule B03/S23").refused(t, "birth on 0")
	life("", "-find 5 -size 3 -tiles 10").refused(t, "-tiles 10")
	contains(t, life("", "-find 5 -rule Seeds -steps 50").err, "none of the 5 boards settled within 50 steps")
	contains(t, life("", "-find 50 -seed 1 -steps 300").err, "of 50 boards did not settle")
	contains(t, life("", "-find 5 -rule B/S").err, "left nothing")
}

func TestAnInterruptedSearchPrintsWhatItHas(t *testing.T) {
	for wait := 10 * time.Millisecond; ; wait *= 2 {
		ctx, cancel := context.WithTimeoutCause(context.Background(), wait, interruption(syscall.SIGINT))
		var out strings.Builder
		status := run(ctx, []string{"-find", "999999999999", "-size", "12"}, nil, &out, io.Discard)
		if cancel(); status != 130 || wait > time.Minute {
			t.Fatalf("status %d, output %q", status, out.String())
		}
		if strings.Contains(out.String(), "block") {
			return
		}
	}
}

func BenchmarkFind2000(b *testing.B) {
	for range b.N {
		life("", "-find 2000 -seed 1").succeeds(b)
	}
}
