package main

// Rules and pattern files, read and written.

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	io.WriteString(w, text)
	w.Close()
	return packed.String()
}

// loaded returns step 0 of a run.
func loaded(t *testing.T, input, args string, more ...string) *board {
	t.Helper()
	return picture(strings.TrimPrefix(life(input, args+" -steps 0 -style dots", more...).succeeds(t), "Step 0:"))
}

func gliderFiles() []string {
	return []string{
		"#N Glider\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n",
		"X=3,Y=3,Rule=23/3\nbo$2\nbo $ 3o\n",
		"Found in 1969! x marks it.\nx = not known\n\nx = 3, y = 3\n#C between\nbo$2bo$\n#C again\n3o$\n!\nThanks, 2 all\n",
		"x = 0, y = 0\n.A$2.x$3y!\n",
		"x = 3, y = 3, rule = LifeHistory\nBAD$2BC$E2A!\n",
		"#CXRLE Pos=900,900\nx = 3, y = 3\nbo$2bo$3o!\n",
		"bo$2bo$3o! thanks\nand 1 more line\n",
		"!A comment\n  bo$bbo$\n  ooo\n  !\n",
		"!Name: Glider, 1969\n.O\n..O\n!between\nOOO\n",
		"\n\n    *\n     *\n   ***\n\n",
		"#C A comment\n\t.x.\n\t..X\n\txoO\n",
		"#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n\n..*\n#P -1 1\n***\n",
		"#Life 1.05\n#R 23/3\n#P\n  .*\n  ..*\n  ***\n",
		"#D No first line\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
		"####\n.O\n..O\nOOO\n",
		"#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n1 1\n",
		"#Life 1.06\n5000000001 0\n5000000002 1\n5000000000 2\n5000000001\t2\n5000000002 2\n",
	}
}

func TestOneGliderInEverySpelling(t *testing.T) {
	want := life("\n", "glider").succeeds(t)
	for _, text := range gliderFiles() {
		all := spellings(text)
		all["gzip"] = gzipped(all["UTF-16LE"])
		for name, saved := range all {
			sameText(t, name+" of "+text, life("\n", "", tempFile(t, "g", saved)).succeeds(t), want)
		}
		sameText(t, "typed "+text, life(text+" END \n\n", "-").succeeds(t), want)
	}
	long := "#C \xff" + strings.Repeat("x", 2*maxLine) + "\nbo$2" + strings.Repeat(" ", 2*maxLine) + "bo$3o!"
	sameText(t, "long lines", life("\n", "", tempFile(t, "g", long)).succeeds(t), want)
}

// framed puts bars at the sides of rows, and a rule above and below them.
func framed(rows, side, corner, edge string) string {
	first, _, _ := strings.Cut(rows, "\n")
	rule := corner + strings.Repeat(edge, utf8.RuneCountInString(first)) + corner + "\n"
	return rule + replace(rows, `(?m)^.+$`, side+"${0}"+side) + rule
}

func TestGridsThatAreWholeBoards(t *testing.T) {
	random := seeded(30)
	for range 12 {
		b := soup(random, pick(random, 3, 7, 10, 11, 65), pick(random, 3, 6, 10))
		b.set(0, 0, true)
		b.set(1, 0, false)
		size, dots, stars := fmt.Sprintln(b.height, b.width), draw(b, "*", ".", ""), draw(b, "*", " ", "")
		lists := replace(draw(b, "1", "0", ", "), `(?m)^.+$`, "[$0]")
		nested := "[" + strings.ReplaceAll(strings.TrimSpace(lists), "\n", ",") + "]"
		for name, text := range map[string]string{
			"packed digits": draw(b, "1", "0", ""), "spaced digits": draw(b, "1", "0", " "), "CSV": draw(b, "1", "0", ","), "semicolons": draw(b, "1", "0", ";"), "TSV": draw(b, "1", "0", "\t"),
			"Python": lists, "JSON": nested, "JSON, a cell to a line": replace(nested, `[\[,]`, "$0\n  "),
			"JSON booleans":       strings.NewReplacer("1", "true", "0", "false").Replace(nested),
			"Lisp":                "#2A(" + replace(draw(b, "A", "d", " "), `(?m)^.+$`, "($0)") + ")\n",
			"a size":              size + draw(b, "1", "0", " "),
			"a size on two lines": "# mine\n" + strings.Replace(size, " ", "\n", 1) + draw(b, "X", "-", "") + "\n# the end\n",
			"a size over blanks":  size + stars,
			"a kata":              "Generation 2:\n" + size + dots,
			"a heading":           "STEP 4\n" + draw(b, "#", ".", " "),
			"our pause":           "Step 1:\n" + stars + pausePrompt + "\n",
			"our ending":          "Step 7 repeats step 5 (period 2).\nBoard has stabilized, final state:\n" + dots,
			"a framed heading":    "Step 1:\n" + framed(stars, "|", "+", "-"),
			"double-spaced":       strings.ReplaceAll("Step 1:\n"+stars, "\n", "\n\n"),
			"CR CR LF":            strings.ReplaceAll(draw(b, "A", "d", " "), "\n", "\r\r\n"),
		} {
			for spelling, saved := range spellings(text) {
				if !strings.Contains(text, "\r") || spelling == "as it is" {
					sameText(t, name+", "+spelling, pictureOf(loaded(t, saved, "-")), pictureOf(b))
				}
			}
		}
	}
}

func TestGridsThatFloat(t *testing.T) {
	shape := picture("...... ..*... ..**.. .*..*. ...*..")
	want := pictureOf(loaded(t, draw(shape, "*", ".", ""), "-"))
	for _, m := range [][3]string{
		{"#", ".", ""}, {"#", ".", " "}, {"x", "-", ""}, {"@", "_", " "}, {"0", ".", ""}, {"o", ".", " "}, {"*", ".", "\t"},
		{"■", "□", " "}, {"⬛\uFE0F", "⬜\uFE0F", ""}, {"$", ".", ""}, {"'*'", "'.'", ", "},
	} {
		text := draw(shape, m[0], m[1], m[2])
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\r\n"), framed(text, "│", "+", "─")} {
			sameText(t, text, pictureOf(loaded(t, text, "-")), want)
		}
	}
	for text, want := range map[string]string{
		draw(shape, "X", " ", ","):                       ".*.. .**. *..* ..*.",
		draw(shape, "X", "", ","):                        ".*.. .**. *..* ..*.",
		draw(shape, "🌱", "\x00", ""):                     ".*.. .**. *..* ..*.",
		framed(draw(shape, "*", " ", ""), "|", "+", "-"): ".*.. .**. *..* ..*.",
		"#..\n#.#\n##.\n":                                "*.. *.* **.", "# A block\n##\n##\n": "** **", "* * *\n": "*.*.*", ". * * * .\n": "***", "*O*\n": "***",
		"OX\nO\n": "** *.", ". *\n  *\n": "* *", "*.*\n\n*.*\n": "*.* ... *.*", "#P 0 0\n***\n#P 4 1\n*\n": "***.. ....*",
	} {
		b := loaded(t, text, "-")
		if sameText(t, text, pictureOf(b.trimmed()), want); b.width != 80 {
			t.Errorf("%q gives the size", text)
		}
	}
	for flag, want := range map[string]string{"OX": "*.. ..*", "XO": ".** **."} {
		sameText(t, flag, pictureOf(loaded(t, "OXX\nXXO\n", "- -marks "+flag).trimmed()), want)
	}
}

func TestWhateverFinalPrintsReadsBackOrIsRefusedByName(t *testing.T) {
	random := seeded(31)
	for range 40 {
		b := soup(random, pick(random, 1, 2, 7, 65), pick(random, 1, 2, 6))
		for s := range compactStyle + 1 {
			final := life("Step 0:\n"+draw(b, "A", "d", " "), "- -final -steps 0 -style "+s.String()).succeeds(t)
			if r := life(final, "- -steps 0 -style dots"); s >= bigStyle && r.status == 2 {
				r.refused(t, s.String())
			} else if got := picture(strings.TrimPrefix(r.succeeds(t), "Step 0:")); !got.equal(b) || s < bigStyle && got.area() != b.area() {
				t.Errorf("%s came back as %s", final, pictureOf(got))
			}
		}
	}
	for _, s := range []string{"tiles", "dots"} {
		life(life("", "-size 9 -tiles 30 -rule Immigration -final -steps 0 -style "+s).succeeds(t), "-").refused(t, "Immigration")
	}
}

func TestARuleInAComment(t *testing.T) {
	const body = "b3o$o2bo$obo$2o!\n"
	highLife, plain := life(body, "- -summary -steps 8 -rule HighLife").succeeds(t), life(body, "- -summary -steps 8").succeeds(t)
	for text, want := range map[string]string{
		"#r 23/36\n" + body: highLife, "#r 23/36\nx = 4, y = 4\n" + body: highLife, "#R 23/36\n#P 0 0\n.***\n*..*\n*.*\n**\n": highLife,
		"#r 23/36\nx = 4, y = 4, rule = Life\n" + body: plain, "#r is no rule\n" + body: plain, "#R -2 -2\n" + body: plain,
	} {
		if sameText(t, text, life(text, "- -summary -steps 8").succeeds(t), want); plain == highLife {
			t.Fatal("the two rules agree on this pattern")
		}
	}
	contains(t, life("x = 4, y = 4\nb3o$o2bo$\n", "- -steps 0").err, "cut off")
	sameText(t, "a whole file", life(body, "- -steps 0").err, "")
}

func TestEndlessInputIsRefused(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"y\n", "\n", "# more\n", "\x00", "64o64$\n", "*\n\n", "#Life 1.06\n"} {
		var err strings.Builder
		chunk := strings.Repeat(line, 1000)
		endless := readerFunc(func(p []byte) (int, error) { return copy(p, chunk[:min(len(chunk), len(p)/len(line)*len(line))]), nil })
		result{run(context.Background(), []string{"-"}, endless, io.Discard, &err), "", err.String()}.refused(t, "standard input")
	}
}

func TestAGridLongerThanTheHeadIsReadWhole(t *testing.T) {
	t.Parallel()
	const side = 4200 // the first 16 MiB are all dead
	text := strings.Repeat(strings.Repeat("d", side)+"\n", side-1) + strings.Repeat("dA", side/2) + "\n"
	sameText(t, "a large grid", life(text, "- -summary -steps 0").succeeds(t), "Step 0: population 2100\n")
}

func TestThePlaneAndTheColorsComeBack(t *testing.T) {
	folder := t.TempDir()
	first, second := filepath.Join(folder, "1.rle"), filepath.Join(folder, "2.rle")
	for _, world := range []string{"-edges none -rule Life", "-edges none -rule Immigration", "-edges klein -rule Immigration", "-edges none -rule R2,C2,S3-6,B4-5,NH"} {
		start := "-seed 2 -size 70x9 -tiles 250 -until never -final -style tiles " + world
		life("", start+" -steps 40 -save", first).succeeds(t)
		again := life("", "-size 70x9 -until never -final -style tiles -steps 20 -save", second, first).succeeds(t)
		sameText(t, world, strings.Replace(again, "Step 20", "Step 60", 1), life("", start+" -steps 60 -save", first).succeeds(t))
		sameText(t, world, contentOf(t, second), contentOf(t, first))
	}
	life("#Life 1.06\n0 0\n900000000 2\n", "- -edges none -summary -steps 0 -save", first).succeeds(t)
	sameText(t, "far apart", contentOf(t, first), "#CXRLE Pos=-450000000,-1\n#C edges: none\nx = 900000001, y = 3, rule = B3/S23\no2$900000000bo!\n")
	life("", "-summary", first).refused(t, "-steps")
	sameText(t, "colors", life("BAo!", "- -rule Immigration -size 3 -final -style tiles").succeeds(t),
		"Step 3: population 3 (3 A, 0 B), repeats step 1 (period 2)\nd A d\nd A d\nd A d\n")

	const leaving = "#CXRLE Pos=999999990,0\n#C edges: none\nx = 3, y = 3\nbo$2bo$3o!"
	life(leaving, "- -summary -steps 999 -save", first).refused(t, "1,000,000,000")
	sameText(t, "at the end of the plane", life("", "-summary -steps 0", first).succeeds(t), "Step 0: population 5\n")
}

func TestBoxesAndPlacement(t *testing.T) {
	for _, c := range []struct{ text, flags, want string }{
		{"o!", "-size 4x3", ".... ..*. ...."},
		{"*..\n", "-size 5x1", ".*..."},
		{"*  \n", "-size 5x1", "..*.."},
		{"*\n\n*\n", "-size 1x3", "* . *"},
		{"x = 4, y = 2\no!", "-size 4x2", "*... ...."},
		{"x = 1, y = 1\n1\n1o2$o!", "-size 11x3", "*********** ........... *.........."},
		{"#CXRLE Pos=-2,0 Gen=5\nx = 1, y = 1, rule = Life:P5,3\no!", "", "..... *.... ....."},
		{"Step 4:\nd A d d\nd d A d\n", "", ".*.. ..*."},
		{"dA\nAA\n", "", ".* **"},
		{"x = 1, y = 1, rule = B2c/S:T3,1\no!", "-rule Life", ".*."},
		{"x = 1, y = 1, rule = Life:K9,9*\no!", "-rule Life:P2,1", ".*"},
	} {
		out := life(c.text, "- -steps 0 -style dots "+c.flags).succeeds(t)
		sameText(t, c.text, out, "Step 0:\n"+strings.ReplaceAll(c.want, " ", "\n")+"\n")
	}
	for box, want := range map[string]string{"x = 80, y = 22": "80,22", "x = 81, y = 1": "113,22", "x = 16380, y = 23": "16384,55"} {
		saved := filepath.Join(t.TempDir(), "out.rle")
		life(box+"\no!", "- -summary -steps 0 -save", saved).succeeds(t)
		contains(t, contentOf(t, saved), ":P"+want+"\n")
	}
}

func TestBadPatterns(t *testing.T) {
	whole := gzipped("bo$2bo$3o!")
	for text, words := range map[string]string{
		"":                                          "empty",
		"#C only this\n":                            "only comments",
		"x = 3, y = 3\nbo$\n2b?o$3o!\n":             "line 3: unexpected '?' at column 3",
		"x = 3, y = 3\nbo$2bo$3":                    "count with nothing",
		"x = 3, y = 3\nbo$0o!":                      "after the count 0",
		"x = 3, y = 3\nbo$3!":                       "after the count 3",
		"x = 3, y = -3\no!":                         "line 1: \"x = 3, y = -3\" is not a header",
		"x = 3, y = 3\nAB!":                         "'B'",
		"x = 3, y = 3\npA!":                         "pA is a state",
		"x=1,y=1,rule=LifeHistory\nF!":              "walls",
		"x = 1, y = 1, rule = /2/3\n?":              `"/2/3"`,
		"x = 999999999, y = 1\no!":                  "largest board",
		"x = 3, y = 3\n99999999999999o!":            "largest board",
		strings.Repeat("\n", 3*maxSide) + "?":       "whether '?' is alive",
		"*" + strings.Repeat("\n", 3*maxSide) + "*": "largest board",
		"16384$o!":                                  "largest board",
		strings.Repeat("9o", 2000):                  "largest board",
		"#Life 1.06\n0 0\n16384 0\n":                "line 3: the pattern is larger",
		"#Life 1.06\n0 0\n9000000000 0\n":           "largest board",
		"#Life 1.06\n0 0 0\n":                       "line 2",
		"#Life 1.05\n#P 0 0\n*o*\n":                 "line 3: unexpected 'o'",
		"#Life 1.05\n*\n#P\n*\n":                    "line 3",
		"#Life 1.07\n":                              "1.07",
		"[M2] (golly 3.3)\n":                        "macrocell",
		"#MCell 4.20\n#L 3A\n":                      "MCell",
		"Dear reader,\n":                            "line 1: unexpected 'D'",
		".O.\n..O\nO0O\n":                           "line 3: unexpected '0'",
		".o.\n.2o\nooo\n":                           "line 2: unexpected '2'",
		"#.#\n.O.\n":                                "line 1: unexpected '#'",
		"\t*\n**\n":                                 "tabs",
		"*\xff\n":                                   "byte 0xff",
		"A d\nA\n":                                  "line 2: this row has 1 cells",
		"A d\nd A\n\nA d\n":                         "line 4: more rows",
		"OX\nXO\n":                                  `-marks "OX" or -marks "XO"`,
		"x o\no x\n":                                "-marks",
		"@%\n%@\n":                                  "-marks",
		"X--\n-X\n":                                 "line 2: this row has 2 cells",
		"X--\n-?X\n":                                "line 2: unexpected '?' at column 2",
		"5 9\n0 1\n1 0\n":                           "5 and 9, but the grid is 2x2",
		"10 10\n11 10\n12 9\n":                      "#Life 1.06",
		"10 10\n11 10\n10 11\n":                     "#Life 1.06",
		"0 2\n2 0\n":                                "#Life 1.06",
		"0,2\n1,0\n":                                "#Life 1.06",
		"#\n# A title\n#\n.#.\n###\n":               "line 4",
		"Step 3:\n":                                 "no board",
		"+--+\n|* |\n**\n+--+\n":                    "line 3: this row has no bars",
		"[[0, 1], [1]]":                             "this row has 1 cells",
		"#r B2c/S\nbo$o!":                           `line 1: rule "B2c/S"`,
		"x = 3, y = 3\n1999999999o!":                "endless plane",
		"#CXRLE Pos=1000000000,0\n#C edges: none\nx = 2, y = 1\n2o!": "1,000,000,000",
		"Step 0:\nA\nStep 1:\nd\n":                                   "line 3",
		whole[:len(whole)-3]:                                         "unpacking",
		"#CXRLE Pos=2,0\nx = 2, y = 1, rule = Life:P5\n2o!":          "Pos=2,0",
		"x = 9, y = 1, rule = Life:P5\no!":                           "9x1 and does not fit a 5x5",
	} {
		life("", "", tempFile(t, "bad.txt", text)).refused(t, "bad.txt", words)
	}
	life("x = 1, y = 1, rule = /2/3\nA!", "- -rule Life").refused(t, "two states")
	life("", "glidr").refused(t, "glidr", "-list")
	life("", "gosper-gun -size 10").refused(t, "36x9", "10x10")
}

func TestInputOverALimitIsRefused(t *testing.T) {
	for size, want := range map[int]error{1000: nil, 1001: errTooLarge(1000)} {
		text := strings.Repeat("x", size)
		_, fromStream := io.ReadAll(atMost(strings.NewReader(text), 1000))
		fromFile := readFile(tempFile(t, "big", text), 1000, func(io.Reader) error { return nil })
		if fromStream != want || fromFile != want {
			t.Errorf("%d bytes: %v and %v, want %v", size, fromStream, fromFile, want)
		}
	}
}

func TestBuiltins(t *testing.T) {
	want := map[string]string{
		"glider -wrap": "repeats step 0 (period 3520)", "lwss -wrap": "repeats step 0 (period 160)",
		"glider": "population 4, repeats", "r-pentomino -size 700 -steps 1103": "population 116",
		"diehard -size 99": "Step 131: population 0", "acorn -size 2700 -steps 5206": "population 633",
		"gosper-gun -size 300 -steps 300": "population 86",
	}
	for name, period := range map[string]int{"block": 1, "beehive": 1, "loaf": 1, "boat": 1, "tub": 1,
		"blinker": 2, "toad": 2, "beacon": 2, "pulsar": 3, "pentadecathlon": 15} {
		want[name] = fmt.Sprintf("repeats step 0 (period %d)", period)
	}
	list := life("", "-list").succeeds(t)
	for args, words := range want {
		contains(t, life("", "-summary "+args).succeeds(t), words)
		contains(t, list, strings.Fields(args)[0]+" ")
	}
}

func TestAFileBeatsTheBuiltinOfItsName(t *testing.T) {
	home, _ := os.Getwd()
	defer os.Chdir(home)
	if err := os.Chdir(filepath.Dir(tempFile(t, "glider", "*"))); err != nil {
		t.Fatal(err)
	}
	contains(t, life("", "glider -summary -steps 0").succeeds(t), "population 1\n")
}

func TestSavedBoardsComeBack(t *testing.T) {
	random, folder := seeded(9), t.TempDir()
	for range 100 {
		b := soup(random, pick(random, 5, 63, 64, 65, 129, 300), pick(random, 1, 2, 64, 65))
		r := randomRule(random, pick(random, 1, 1, 2, 5), deadEdges, torus)
		if r.distance == 1 {
			r.edges = pick(random, r.edges, klein, sidewaysKlein, crossSurface)
		}
		size := fmt.Sprintf("-size %dx%d", b.width, b.height)
		rle, cells := filepath.Join(folder, "board.rle"), filepath.Join(folder, "board.CELLS")
		for _, path := range []string{rle, cells} {
			life(draw(b, "*", ".", ""), "- -summary -steps 0 "+size, "-rule", r.on(b), "-save", path).succeeds(t)
		}
		sameText(t, "plaintext", contentOf(t, cells), draw(b, "O", ".", ""))
		sameText(t, "plaintext again", pictureOf(loaded(t, "", size, cells)), pictureOf(b))
		sameText(t, r.on(b), life("", "-auto -until never -steps 1 -style dots", rle).succeeds(t),
			"Step 0:\n"+draw(b, "*", ".", "")+"Step 1:\n"+draw(plainStep(b, r), "*", ".", ""))
		for _, line := range strings.Fields(strings.SplitN(contentOf(t, rle), "\n", 2)[1]) {
			if len(line) > 70 || isDigits(line[len(line)-1:]) {
				t.Fatalf("a line of RLE is %q", line)
			}
		}
	}
}

func TestSavingLosesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks and Unix permissions")
	}
	target := tempFile(t, "target.rle", "old")
	folder := filepath.Dir(target)
	in := func(name string) string { return filepath.Join(folder, name) }
	for _, err := range []error{
		os.Chmod(target, 0o640), os.Symlink("target.rle", in("link.rle")), os.Symlink("new.rle", in("dangling.rle")),
		os.Symlink("loop.rle", in("loop.rle")), os.Mkdir(in("folder.rle"), 0o755), os.WriteFile(in("locked.rle"), nil, 0o444),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	life("10\n", "-save", in("link.rle")).refused(t, "input ended")
	sameText(t, "a run without a board", contentOf(t, target), "old")
	for link, file := range map[string]string{"link.rle": target, "dangling.rle": in("new.rle")} {
		life("", "glider -size 4x5 -steps 0 -save", in(link)).succeeds(t)
		sameText(t, link, contentOf(t, file), "x = 4, y = 5, rule = B3/S23:P4,5\n$2bo$3bo$b3o!\n")
	}
	if info, _ := os.Stat(target); info.Mode() != 0o640 {
		t.Errorf("the mode became %v", info.Mode())
	}
	for _, name := range []string{"board.png", "folder.rle", "loop.rle", "locked.rle", "no/such.rle"} {
		r := life("", "glider -save", in(name))
		if r.refused(t, name); r.out != "" {
			t.Errorf("%s was refused only after the run", name)
		}
	}
	if left, _ := filepath.Glob(in(".life*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func FuzzPattern(f *testing.F) {
	for _, text := range append(gliderFiles(), "Step 1:\nA d\n", "2 2\n[[0, 1],\n[1, 1]]", "+--+\n|# |\n+--+\n", "X,,X\n", gzipped("3o!")) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, second := filepath.Join(t.TempDir(), "1.rle"), filepath.Join(t.TempDir(), "2.rle")
		if r := life(text, "- -summary -steps 0 -save", first); r.status != 0 {
			r.refused(t, "standard input: ")
			return
		}
		life("", "-summary -steps 0 -save", second, first).succeeds(t)
		sameText(t, "saved again", contentOf(t, second), contentOf(t, first))
	})
}

// The RLE reader's fast path takes only marks that stand side by side, so with
// spaces between them the plain one reads the same body.
func FuzzRLEFastPath(f *testing.F) {
	f.Add("bo$2bo9o$12b3o!")
	f.Add(rleBody(randomBoard(5000, 2, 4000, seeded(10))))
	f.Add(strings.Repeat("9b", 1815) + strings.Repeat("7o", 7))
	f.Fuzz(func(t *testing.T, body string) {
		if strings.Trim(body, "0123456789bo$!") != "" || regexp.MustCompile(`\d{5}`).MatchString(body) {
			return
		}
		saved := func(body string) string {
			path := tempFile(t, "out.rle", "refused")
			life("x = 0, y = 0\n"+body, "- -edges none -summary -steps 0 -save", path)
			return contentOf(t, path)
		}
		sameText(t, "the fast path", saved(body), saved(strings.Join(strings.Split(body, ""), " ")))
	})
}

func BenchmarkReadRLE(b *testing.B) {
	var file bytes.Buffer
	writeRLE(&file, randomBoard(2048, 2048, 2048*1024, seeded(1)), nil, conway())
	b.SetBytes(int64(file.Len()))
	b.ResetTimer()
	for range b.N {
		life(file.String(), "- -summary -steps 0").succeeds(b)
	}
}

func TestRuleStrings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"B3/S23":                       {"b3s23", "S23/B3", "s32b3", "23/3", " B3 / S23 ", "Life", "CONWAY", "LifeHistory", "23/3/2", "R1,C0,M1,S3..4,B3..3,NM"},
		"B36/S23":                      {"HighLife", "B36/23", "36/S23", "S23/36", "23/B36"},
		"B2/S34H":                      {"34/2h", "B2/34H", "R1,C2,S3-4,B2,NH"},
		"R2,C2,S3-4,B2,NH":             {},
		"Immigration":                  {"IMMIGRATION"},
		"B2/S":                         {"Seeds", "/2", "B2"},
		"B/S":                          {"/", "R1,C2,S,B"},
		"B1/S12V":                      {"12/1v", "B15/S12V", "R1,C2,S1-2,B1,N+"},
		"R2,C2,S1-2,4,B4,6,N+":         {"r2,c0,s4,2,1,b6,4,n+"},
		"R2,C2,S,B3,NN":                {"R2,C1,M1,S0..0,B3..3,NN"},
		"R3,C0,M0,S0..48,B5..5,NM":     {"R3,C2,S0-99999999999,B5"},
		"R5,C0,M0,S33..57,B34..45,NM":  {"R5,C0,M1,S34..58,B34..45,NM", "R5,C0,S33-57,B34-45", "5,34,45,34,58"},
		"R500,C0,M0,S1..1,B2..2000,NN": {},
	} {
		for _, text := range append(spellings, want) {
			if s, err := parseRule(text); err != nil || s.rule.String() != want || s.knows(sizeTopic) {
				t.Errorf("%q: %v, %v; want %s", text, s.rule, err, want)
			}
		}
	}
	for text, want := range map[string]string{
		"Life:P80,22": "P80,22", "B3/S23 : t30": "T30,30", "Life:K8*,2": "K8*,2", "Life:K8,2*": "K8,2*", "Life:k8,2": "K8,2*", "Life:C8": "C8,8",
	} {
		if s, err := parseRule(text); err != nil || s.rule.on(newBoard(s.width, s.height)) != "B3/S23:"+want {
			t.Errorf("%q: %+v, %v", text, s, err)
		}
	}
}

func TestUnsupportedRulesAreRefusedByName(t *testing.T) {
	for why, rules := range map[string][]string{
		"non-totalistic":       {"B2-a/S12", "B2c/S"},
		"more than two states": {"345/2/4", "B2/S/C3", "R2,C3,S1,B2"},
		"neighborhood NC":      {"R2,C2,S1,B2,NC"},
		"rule tables":          {"WireWorld", "", "B3/S23/B4"},
		"grid is not":          {"Life:K10*,10*", "Life:C5*,5", "Life:T5,5*", "Life:S5", "Life:T10+1,10", "Life:"},
		"side of 0":            {"Life:T0,10", "Life:K0,0"},
		"from 1 to 16384":      {"Life:P16385"},
		"from 1 to 500":        {"R0,C2,S1,B2", "R501,C2,S1,B2"},
		"rising ranges":        {"R2,C2,S5-3,B2"},
	} {
		for _, text := range rules {
			life("", "-rule", text).refused(t, why, `"`+text+`"`)
		}
	}
}

func FuzzRule(f *testing.F) {
	for _, seed := range []string{"B3/S23:T8", "23/3V", "R2,C2,S1-2,4,B4,6,N+", "R5,C0,M1,S34..58,B34..45,NM"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parseRule(text)
		if err != nil {
			return
		}
		again, err := parseRule(s.rule.String())
		if err != nil || again.rule.String() != s.rule.String() || again.rule.neighborhood() != s.rule.neighborhood() {
			t.Errorf("%q is written as %v and read back as %v, %v", text, s.rule, again.rule, err)
		}
	})
}
