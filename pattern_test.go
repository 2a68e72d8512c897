package main

// Rules and pattern files, read and written.

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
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

// trimmed is a board of just the live cells.
func trimmed(b *board) *board {
	box := b.bounds()
	return b.moved(box.Min.Mul(-1), box.Dx(), box.Dy())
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
		strings.Repeat("\n", 3*maxSide) + "?":       "line 49153: unexpected",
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
		"#.#\n...\n":                                "line 1: unexpected '#'",
		"\t*\n**\n":                                 "tabs",
		"*\t*\n":                                    `'\t'`,
		"*\xff\n":                                   "byte 0xff",
		"A d\nA\n":                                  "line 2: this row has 1 cells",
		"A d\n\nA d\n":                              "line 3",
		"Step 0:\nA\nStep 1:\nd\n":                  "line 3",
		whole[:len(whole)-3]:                        "unpacking",
		"#CXRLE Pos=2,0\nx = 2, y = 1, rule = Life:P5\n2o!": "Pos=2,0",
		"x = 9, y = 1, rule = Life:P5\no!":                  "9x1 and does not fit a 5x5",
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
	for _, text := range append(gliderFiles(), "Step 1:\nA d\n", gzipped("3o!")) {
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

// The RLE reader's fast path must agree with reading one mark at a time.
func FuzzRLEFastPath(f *testing.F) {
	f.Add("bo$2bo9o$12b3o!")
	f.Add(rleBody(randomBoard(200, 3, 300, seeded(10))))
	f.Add(strings.Repeat("9b", 1815) + strings.Repeat("7o", 7))
	f.Fuzz(func(t *testing.T, body string) {
		if strings.Trim(body, "0123456789bo$!") != "" {
			return
		}
		fast, slow := newRLE(), newRLE()
		fastErr := fast.read([]byte(body), 0)
		var slowErr error
		for i := 0; i < len(body) && slowErr == nil && !slow.ended; i++ {
			_, slowErr = slow.readMark([]byte(body), i, i)
		}
		if (fastErr == nil) != (slowErr == nil) || fast.x != slow.x || fast.cells != slow.cells || !fast.trimmed().equal(slow.trimmed()) {
			t.Errorf("the two readers differ: %v and %v", fastErr, slowErr)
		}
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
