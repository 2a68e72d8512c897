package main

// Rules and pattern files, read and written.

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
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
	out := life(input, args+" -steps 0 -style dots", more...).succeeds(t)
	return picture(strings.TrimPrefix(out, "Step 0:"))
}

// framed puts bars at the sides of rows, and a border above and below them.
func framed(rows, side, corner, edge string) string {
	first, _, _ := strings.Cut(rows, "\n")
	border := corner + strings.Repeat(edge, utf8.RuneCountInString(first)) + corner + "\n"
	return border + aroundEachRow(rows, side, side) + border
}

func aroundEachRow(rows, before, after string) string {
	return replace(rows, `(?m)^.+$`, before+"${0}"+after)
}

// randomPatternCount is how many random boards a test tries: fewer under -short.
func randomPatternCount(usual, short int) int {
	if testing.Short() {
		return short
	}
	return usual
}

// patternSpellings is spellings, but under -short only the plainest and the least plain.
func patternSpellings(text string) map[string]string {
	all := spellings(text)
	if testing.Short() {
		return map[string]string{"as it is": text, "UTF-16LE": all["UTF-16LE"]}
	}
	return all
}

// A patternFile is the text of a file, with a name for its subtest.
type patternFile struct{ name, text string }

// Reading.

func gliderFiles() []patternFile {
	return []patternFile{
		{name: "RLE", text: "#N Glider\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n"},
		{name: "RLE, oddly spaced and without its end", text: "X=3,Y=3,Rule=23/3\nbo$2\nbo $ 3o\n"},
		{
			name: "RLE among prose",
			text: "Found in 1969! x marks it.\nx = not known\n\nx = 3, y = 3\n" +
				"#C between\nbo$2bo$\n#C again\n3o$\n!\nThanks, 2 all\n",
		},
		{name: "RLE in other letters", text: "x = 0, y = 0\n.A$2.x$3y!\n"},
		{name: "LifeHistory", text: "x = 3, y = 3, rule = LifeHistory\nBAD$2BC$E2A!\n"},
		{name: "a position without a grid", text: "#CXRLE Pos=900,900\nx = 3, y = 3\nbo$2bo$3o!\n"},
		{name: "RLE without a header", text: "bo$2bo$3o! thanks\nand 1 more line\n"},
		{name: "RLE without a header or counts", text: "!A comment\n  bo$bbo$\n  ooo\n  !\n"},
		{name: "plaintext", text: "!Name: Glider, 1969\n.O\n..O\n!between\nOOO\n"},
		{name: "stars among blanks", text: "\n\n    *\n     *\n   ***\n\n"},
		{name: "mixed marks after tabs", text: "#C A comment\n\t.x.\n\t..X\n\txoO\n"},
		{name: "Life 1.05", text: "#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n\n..*\n#P -1 1\n***\n"},
		{name: "Life 1.05 without a position", text: "#Life 1.05\n#R 23/3\n#P\n  .*\n  ..*\n  ***\n"},
		{name: "Life 1.05 without its first line", text: "#D No first line\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n"},
		{name: "a comment that looks like a row", text: "####\n.O\n..O\nOOO\n"},
		{name: "Life 1.06 with a cell twice", text: "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n1 1\n"},
		{
			name: "Life 1.06 far out",
			text: "#Life 1.06\n5000000001 0\n5000000002 1\n5000000000 2\n5000000001\t2\n5000000002 2\n",
		},
	}
}

func TestOneGliderInEverySpelling(t *testing.T) {
	t.Parallel()
	// Every run gets one Enter, and so shows two steps.
	want := life("\n", "glider").succeeds(t)
	playFile := func(t *testing.T, text string) string {
		t.Helper()
		return life("\n", "", tempFile(t, "g", text)).succeeds(t)
	}
	for _, file := range gliderFiles() {
		t.Run(file.name, func(t *testing.T) {
			all := patternSpellings(file.text)
			all["gzip"] = gzipped(all["UTF-16LE"])
			for spelling, text := range all {
				sameText(t, spelling, playFile(t, text), want)
			}
			sameText(t, "typed", life(file.text+" END \n\n", "-").succeeds(t), want)
		})
	}
	t.Run("long lines", func(t *testing.T) {
		if testing.Short() {
			t.Skip("reads 4 MiB")
		}
		comment := "#C \xff" + strings.Repeat("x", 2*maxLine) + "\n"
		body := "bo$2" + strings.Repeat(" ", 2*maxLine) + "bo$3o!"
		sameText(t, "the run", playFile(t, comment+body), want)
	})
}

// wholeBoardFiles writes b in the ways that give its size as well as its cells.
func wholeBoardFiles(b *board) []patternFile {
	size := fmt.Sprintln(b.height, b.width)
	sizeOnTwoLines := strings.Replace(size, " ", "\n", 1)
	dots := draw(b, "*", ".", "")
	stars := draw(b, "*", " ", "")
	letters := draw(b, "A", "d", " ")
	lists := aroundEachRow(draw(b, "1", "0", ", "), "[", "]")
	nested := "[" + strings.ReplaceAll(strings.TrimSpace(lists), "\n", ",") + "]"
	return []patternFile{
		{name: "packed digits", text: draw(b, "1", "0", "")},
		{name: "spaced digits", text: draw(b, "1", "0", " ")},
		{name: "CSV", text: draw(b, "1", "0", ",")},
		{name: "semicolons", text: draw(b, "1", "0", ";")},
		{name: "TSV", text: draw(b, "1", "0", "\t")},
		{name: "Python", text: lists},
		{name: "JSON", text: nested},
		{name: "JSON, a cell to a line", text: replace(nested, `[\[,]`, "$0\n  ")},
		{name: "JSON booleans", text: strings.NewReplacer("1", "true", "0", "false").Replace(nested)},
		{name: "Lisp", text: "#2A(" + aroundEachRow(letters, "(", ")") + ")\n"},
		{name: "a size", text: size + draw(b, "1", "0", " ")},
		{name: "a size on two lines", text: "# mine\n" + sizeOnTwoLines + draw(b, "X", "-", "") + "\n# the end\n"},
		{name: "a size over blanks", text: size + stars},
		{name: "a kata", text: "Generation 2:\n" + size + dots},
		{name: "a heading", text: "STEP 4\n" + draw(b, "#", ".", " ")},
		{name: "our pause", text: "Step 1:\n" + stars + pausePrompt + "\n"},
		{name: "our ending", text: "Step 7 repeats step 5 (period 2).\nBoard has stabilized, final state:\n" + dots},
		{name: "a framed heading", text: "Step 1:\n" + framed(stars, "|", "+", "-")},
		{name: "double-spaced", text: strings.ReplaceAll("Step 1:\n"+stars, "\n", "\n\n")},
		{name: "CR CR LF", text: strings.ReplaceAll(letters, "\n", "\r\r\n")},
	}
}

func TestGridsThatAreWholeBoards(t *testing.T) {
	t.Parallel()
	random := seeded(30)
	for range randomPatternCount(12, 1) {
		b := soup(random, pick(random, 3, 7, 10, 11, 65), pick(random, 3, 6, 10))
		// Both marks must be there, or the file could not say which is which.
		b.set(0, 0, true)
		b.set(1, 0, false)
		for _, file := range wholeBoardFiles(b) {
			t.Run(fmt.Sprintf("%s, %dx%d", file.name, b.width, b.height), func(t *testing.T) {
				all := patternSpellings(file.text)
				if strings.Contains(file.text, "\r") {
					all = map[string]string{"as it is": file.text} // It has line ends of its own.
				}
				for spelling, text := range all {
					sameText(t, spelling, pictureOf(loaded(t, text, "-")), pictureOf(b))
				}
			})
		}
	}
}

// shapeWithMargins has dead cells on three sides. They are part of a pattern unless they are blanks.
const shapeWithMargins = "...... ..*... ..**.. .*..*. ...*.."

func TestGridsInAnyTwoMarks(t *testing.T) {
	t.Parallel()
	shape := picture(shapeWithMargins)
	want := pictureOf(loaded(t, draw(shape, "*", ".", ""), "-"))
	for _, c := range []struct{ live, dead, gap string }{
		{live: "#", dead: "."},
		{live: "#", dead: ".", gap: " "},
		{live: "x", dead: "-"},
		{live: "@", dead: "_", gap: " "},
		{live: "0", dead: "."},
		{live: "o", dead: ".", gap: " "},
		{live: "*", dead: ".", gap: "\t"},
		{live: "■", dead: "□", gap: " "},
		{live: "⬛\uFE0F", dead: "⬜\uFE0F"},
		{live: "$", dead: "."},
		{live: "'*'", dead: "'.'", gap: ", "},
	} {
		t.Run(c.live+c.gap+c.dead, func(t *testing.T) {
			rows := draw(shape, c.live, c.dead, c.gap)
			for _, file := range []patternFile{
				{name: "plain", text: rows},
				{name: "CR CR LF", text: strings.ReplaceAll(rows, "\n", "\r\r\n")},
				{name: "framed", text: framed(rows, "│", "+", "─")},
			} {
				sameText(t, file.name, pictureOf(loaded(t, file.text, "-")), want)
			}
		})
	}
}

// A grid that floats does not give the size, and lands on the textbook's board.
func TestGridsThatFloat(t *testing.T) {
	t.Parallel()
	shape := picture(shapeWithMargins)
	const trimmedShape = ".*.. .**. *..* ..*."
	for _, c := range []struct{ name, text, want string }{
		{name: "CSV with blanks", text: draw(shape, "X", " ", ","), want: trimmedShape},
		{name: "CSV with empty fields", text: draw(shape, "X", "", ","), want: trimmedShape},
		{name: "an emoji and NUL", text: draw(shape, "🌱", "\x00", ""), want: trimmedShape},
		{name: "framed stars", text: framed(draw(shape, "*", " ", ""), "|", "+", "-"), want: trimmedShape},
		{name: "blocks", text: "#P 0 0\n***\n#P 4 1\n*\n", want: "***.. ....*"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := loaded(t, c.text, "-")
			sameText(t, "the cells", pictureOf(b.trimmed()), c.want)
			if b.width != 80 || b.height != 22 {
				t.Errorf("the board is %dx%d, want 80x22", b.width, b.height)
			}
		})
	}
}

const startFolder = "examples/testdata/starts"

// TestStartFiles runs the lines of boards.csv, which the folder's README explains.
func TestStartFiles(t *testing.T) {
	t.Parallel()
	records, err := csv.NewReader(strings.NewReader(contentOf(t, startFolder+"/boards.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	unused, _ := filepath.Glob(filepath.Join(startFolder, "*.txt"))
	for _, record := range records[1:] {
		file, flags, size, cells, message := record[0], record[1], record[2], record[3], record[4]
		unused = slices.DeleteFunc(unused, func(path string) bool { return filepath.Base(path) == file })
		t.Run(file+flags, func(t *testing.T) {
			text := contentOf(t, filepath.Join(startFolder, file))
			all := patternSpellings(text)
			all["CR CR LF"] = strings.ReplaceAll(text, "\n", "\r\r\n")
			for spelling, text := range all {
				r := life(text, "- -steps 0 -style dots -edges dead "+flags)
				if size == "" {
					r.refused(t, message)
					continue
				}
				b := picture(strings.TrimPrefix(r.succeeds(t), "Step 0:"))
				got := fmt.Sprintf("%dx%d %s", b.width, b.height, pictureOf(b.trimmed()))
				sameText(t, spelling, got, size+" "+cells)
				if (message == "") != (r.err == "") || !strings.Contains(r.err, message) {
					t.Errorf("%s: the note is %q, want %q", spelling, r.err, message)
				}
			}
		})
	}
	if len(unused) > 0 {
		t.Errorf("boards.csv has no line for %v", unused)
	}
}

func TestAWorldStaysWhereItIsDrawn(t *testing.T) {
	t.Parallel()
	world := paste(newBoard(80, 22), picture(glider), 5, 3)
	stars := draw(world, "*", " ", "")
	for _, file := range []patternFile{
		{name: "plain", text: stars},
		{name: "under a comment", text: "# mine\n" + stars},
		{name: "framed", text: framed(stars, "|", "+", "-")},
	} {
		t.Run(file.name, func(t *testing.T) {
			sameText(t, "the board", pictureOf(loaded(t, file.text, "-")), pictureOf(world))
		})
	}
	t.Run("on a board of another size", func(t *testing.T) {
		sameText(t, "the board", pictureOf(loaded(t, stars, "- -size 5x3")), "..*.. ...*. .***.")
	})
}

func TestWhateverFinalPrintsReadsBackOrIsRefusedByName(t *testing.T) {
	t.Parallel()
	random := seeded(31)
	for range randomPatternCount(40, 3) {
		b := soup(random, pick(random, 1, 2, 7, 65), pick(random, 1, 2, 6))
		for look := range compactStyle + 1 {
			t.Run(fmt.Sprintf("%v, %dx%d", look, b.width, b.height), func(t *testing.T) {
				checkFinalReadsBack(t, b, look)
			})
		}
	}
	for _, look := range []string{"tiles", "dots"} {
		t.Run(look+" in two colors", func(t *testing.T) {
			final := life("", "-size 9 -tiles 30 -rule Immigration -final -steps 0 -style "+look).succeeds(t)
			life(final, "-").refused(t, "Immigration's two colors")
		})
	}
}

func checkFinalReadsBack(t *testing.T, b *board, look style) {
	final := life("Step 0:\n"+draw(b, "A", "d", " "), "- -final -steps 0 -style "+look.String()).succeeds(t)
	again := life(final, "- -steps 0 -style dots")
	oneMarkPerCell := look != bigStyle && look != compactStyle
	if !oneMarkPerCell && again.status == 2 {
		again.refused(t, "the style "+look.String())
		return
	}
	got := picture(strings.TrimPrefix(again.succeeds(t), "Step 0:"))
	lostItsSize := oneMarkPerCell && got.area() != b.area()
	if !got.equal(b) || lostItsSize {
		t.Errorf("%s came back as %s", final, pictureOf(got))
	}
}

func TestARuleInAComment(t *testing.T) {
	t.Parallel()
	const body = "b3o$o2bo$obo$2o!\n"
	const args = "- -summary -steps 8"
	highLife := life(body, args+" -rule HighLife").succeeds(t)
	plain := life(body, args).succeeds(t)
	if plain == highLife {
		t.Fatal("the two rules agree on this pattern")
	}
	for _, c := range []struct{ name, text, want string }{
		{name: "without a header", text: "#r 23/36\n" + body, want: highLife},
		{name: "above a header", text: "#r 23/36\nx = 4, y = 4\n" + body, want: highLife},
		{name: "above a block", text: "#R 23/36\n#P 0 0\n.***\n*..*\n*.*\n**\n", want: highLife},
		{name: "the header's rule wins", text: "#r 23/36\nx = 4, y = 4, rule = Life\n" + body, want: plain},
		{name: "words are no rule", text: "#r is no rule\n" + body, want: plain},
		{name: "a position is no rule", text: "#R -2 -2\n" + body, want: plain},
	} {
		t.Run(c.name, func(t *testing.T) {
			sameText(t, "the summary", life(c.text, args).succeeds(t), c.want)
		})
	}
}

func TestRLEWithoutItsEndGetsANote(t *testing.T) {
	t.Parallel()
	const note = "life: note: standard input: the RLE has no ! at its end, so the file may be cut off\n"
	sameText(t, "half a file", life("x = 4, y = 4\nb3o$o2bo$\n", "- -steps 0").err, note)
	sameText(t, "a whole file", life("b3o$o2bo$obo$2o!\n", "- -steps 0").err, "")
}

func TestAGridLongerThanTheHeadIsReadWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 17 MiB")
	}
	t.Parallel()
	const side = 4200 // With this many rows, the first 16 MiB are all dead.
	deadRow := strings.Repeat("d", side) + "\n"
	lastRow := strings.Repeat("dA", side/2) + "\n"
	text := strings.Repeat(deadRow, side-1) + lastRow
	sameText(t, "a large grid", life(text, "- -summary -steps 0").succeeds(t), "Step 0: population 2100\n")
}

func TestBoxesAndPlacement(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, text, flags, want string }{
		{name: "in the middle", text: "o!", flags: "-size 4x3", want: ".... ..*. ...."},
		{name: "dots are a margin", text: "*..\n", flags: "-size 5x1", want: ".*..."},
		{name: "blanks are none", text: "*  \n", flags: "-size 5x1", want: "..*.."},
		{name: "an empty line is a row", text: "*\n\n*\n", flags: "-size 1x3", want: "* . *"},
		{name: "the header's box", text: "x = 4, y = 2\no!", flags: "-size 4x2", want: "*... ...."},
		{
			name:  "a body that outgrows its header",
			text:  "x = 1, y = 1\n1\n1o2$o!",
			flags: "-size 11x3",
			want:  "*********** ........... *..........",
		},
		{
			name: "a position on a grid",
			text: "#CXRLE Pos=-2,0 Gen=5\nx = 1, y = 1, rule = Life:P5,3\no!",
			want: "..... *.... .....",
		},
		{name: "a printed step", text: "Step 4:\nd A d d\nd d A d\n", want: ".*.. ..*."},
		{name: "a board in A and d", text: "dA\nAA\n", want: ".* **"},
		{name: "a replaced rule", text: "x = 1, y = 1, rule = B2c/S:T3,1\no!", flags: "-rule Life", want: ".*."},
		{name: "a replaced grid", text: "x = 1, y = 1, rule = Life:K9,9*\no!", flags: "-rule Life:P2,1", want: ".*"},
	} {
		t.Run(c.name, func(t *testing.T) {
			out := life(c.text, "- -steps 0 -style dots "+c.flags).succeeds(t)
			sameText(t, "the board", out, "Step 0:\n"+strings.ReplaceAll(c.want, " ", "\n")+"\n")
		})
	}
}

func TestTheBoardGrowsForALargePattern(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ header, wantGrid string }{
		{header: "x = 80, y = 22", wantGrid: ":P80,22\n"},
		{header: "x = 81, y = 1", wantGrid: ":P113,22\n"},
		{header: "x = 16380, y = 23", wantGrid: ":P16384,55\n"},
	} {
		t.Run(c.header, func(t *testing.T) {
			saved := filepath.Join(t.TempDir(), "out.rle")
			life(c.header+"\no!", "- -summary -steps 0 -save", saved).succeeds(t)
			contains(t, contentOf(t, saved), c.wantGrid)
		})
	}
}

// Refusing.

// A badPattern is a file, and some words that its refusal must have.
type badPattern struct{ name, text, want string }

func checkPatternsAreRefused(t *testing.T, cases []badPattern) {
	// The cases share a path, because one named after a case could hold the wanted words itself.
	path := filepath.Join(t.TempDir(), "bad.txt")
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if err := os.WriteFile(path, []byte(c.text), 0o644); err != nil {
				t.Fatal(err)
			}
			life("", "", path).refused(t, "life: "+path+": ", c.want)
		})
	}
}

func TestBadFiles(t *testing.T) {
	t.Parallel()
	archive := gzipped("bo$2bo$3o!")
	checkPatternsAreRefused(t, []badPattern{
		{name: "empty", text: "", want: "it is empty"},
		{name: "only comments", text: "#C only this\n", want: "only comments"},
		{name: "prose", text: "Dear reader,\n", want: `line 1: "Dear reader," is no row`},
		{name: "macrocell", text: "[M2] (golly 3.3)\n", want: "the macrocell format"},
		{name: "MCell", text: "#MCell 4.20\n#L 3A\n", want: "the MCell format"},
		{name: "zip", text: "PK\x03\x04\n", want: "zip archives"},
		{name: "gzip that is cut off", text: archive[:len(archive)-3], want: "unpacking: "},
	})
}

func TestBadRLE(t *testing.T) {
	t.Parallel()
	const header = "x = 3, y = 3\n"
	checkPatternsAreRefused(t, []badPattern{
		{name: "a stray mark", text: header + "bo$\n2b?o$3o!\n", want: "line 3: unexpected '?' at column 3,"},
		{name: "cut off after a count", text: header + "bo$2bo$3", want: "count with nothing"},
		{name: "a count of 0", text: header + "bo$0o!", want: "after the count 0\n"},
		{name: "a count before the end", text: header + "bo$3!", want: "after the count 3\n"},
		{name: "a negative height", text: "x = 3, y = -3\no!", want: `line 1: "x = 3, y = -3" is not a header`},
		{name: "a second color", text: header + "AB!", want: "line 2: unexpected 'B'"},
		{name: "a state in two letters", text: header + "pA!", want: "pA is a state"},
		{name: "a wall", text: "x=1,y=1,rule=LifeHistory\nF!", want: "walls"},
		{name: "the rule before the cells", text: "x = 1, y = 1, rule = /2/3\n?", want: `line 1: rule "/2/3"`},
		{name: "a rule in a comment", text: "#r B2c/S\nbo$o!", want: `line 1: rule "B2c/S"`},
		{name: "a vast header", text: "x = 999999999, y = 1\no!", want: "largest board"},
		{name: "a vast count", text: header + "99999999999999o!", want: "largest board"},
		{name: "too many rows", text: "16384$o!", want: "largest board"},
		{name: "too many short runs", text: strings.Repeat("9o", 2000), want: "largest board"},
		{name: "too many patches", text: header + "1999999999o!", want: "endless plane"},
		{
			name: "a position beyond the plane",
			text: "#CXRLE Pos=1000000000,0\n#C edges: none\nx = 2, y = 1\n2o!",
			want: " 1,000,000,000 ",
		},
		{
			name: "a position beyond the grid",
			text: "#CXRLE Pos=2,0\nx = 2, y = 1, rule = Life:P5\n2o!",
			want: "at Pos=2,0\n",
		},
		{name: "wider than its grid", text: "x = 9, y = 1, rule = Life:P5\no7bo!", want: " 9x1 and does not fit a 5x5 "},
	})
}

func TestBadLifeFiles(t *testing.T) {
	t.Parallel()
	checkPatternsAreRefused(t, []badPattern{
		{name: "too wide for a board", text: "#Life 1.06\n0 0\n16384 0\n", want: "line 3: the pattern is larger"},
		{name: "too wide for the plane", text: "#Life 1.06\n0 0\n9000000000 0\n", want: "largest board"},
		{name: "three numbers", text: "#Life 1.06\n0 0 0\n", want: `line 2: "0 0 0" is not a position`},
		{name: "a drawing's mark", text: "#Life 1.05\n#P 0 0\n*o*\n", want: "line 3: unexpected 'o'"},
		{name: "a later block without a position", text: "#Life 1.05\n*\n#P\n*\n", want: "line 3: "},
		{name: "an unknown version", text: "#Life 1.07\n", want: "Life 1.07 is not supported"},
	})
}

func TestBadGrids(t *testing.T) {
	t.Parallel()
	manyEmptyLines := strings.Repeat("\n", 3*maxSide)
	checkPatternsAreRefused(t, []badPattern{
		{name: "one unknown mark, far down", text: manyEmptyLines + "?", want: "whether '?' is alive"},
		{name: "too tall", text: "*" + manyEmptyLines + "*", want: "largest board"},
		{name: "not UTF-8", text: "*\xff\n", want: "byte 0xff"},
	})
}

func TestMoreStatesAreRefusedEvenUnderAnotherRule(t *testing.T) {
	t.Parallel()
	life("x = 1, y = 1, rule = /2/3\nA!", "- -rule Life").refused(t, "more than two states")
}

func TestALongListOfCellsIsNoEndlessInput(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	const cells, width = maxIdleLines * 11 / 10, 1000
	list := []byte("#Life 1.06\n")
	for i := range cells {
		list = fmt.Appendln(list, i%width, i/width)
	}
	sameText(t, "the list", life(string(list), "- -steps 0 -summary").succeeds(t), "Step 0: population 1100000\n")
}

func TestEndlessInputIsRefused(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	life(strings.Repeat("\x00", maxHeadBytes+1), "-").refused(t, "standard input: no header in the first 16 MiB")
	for _, c := range []struct{ name, start, line string }{
		{name: "yes", line: "y\n"},
		{name: "empty lines", line: "\n"},
		{name: "comments", line: "# more\n"},
		{name: "no line end", line: "\x00"},
		{name: "RLE", line: "64o64$\n"},
		{name: "a drawing", line: "*\n\n"},
		{name: "headers", line: "#Life 1.06\n"},
		{name: "a list of one cell", line: "2 3\n"},
		{name: "Life 1.06 of one cell", start: "#Life 1.06\n", line: "2 3\n"},
		{name: "Life 1.05 of dead rows", start: "#Life 1.05\n", line: "..\n"},
		{name: "Life 1.05 of one block", start: "#Life 1.05\n", line: "#P 0 0\n**\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The input does end, far beyond where it should be refused, so that the test cannot hang.
			input := strings.NewReader(c.start + strings.Repeat(c.line, 2*maxIdleLines))
			p := newPattern()
			p.headLimit = 64 << 10
			if err := p.read(input, marks{}); err == nil || input.Len() == 0 {
				t.Errorf("the error is %v, with %d bytes left", err, input.Len())
			}
		})
	}
}

func TestInputOverALimitIsRefused(t *testing.T) {
	t.Parallel()
	const limit = 1000
	for _, c := range []struct {
		name string
		size int
		want error
	}{
		{name: "at the limit", size: limit, want: nil},
		{name: "one byte more", size: limit + 1, want: errTooLarge(limit)},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := strings.Repeat("x", c.size)
			_, err := io.ReadAll(atMost(strings.NewReader(text), limit))
			if err != c.want {
				t.Errorf("a stream gave %v, want %v", err, c.want)
			}
			err = readFile(tempFile(t, "big", text), limit, func(io.Reader) error { return nil })
			if err != c.want {
				t.Errorf("a file gave %v, want %v", err, c.want)
			}
		})
	}
}

func TestAnArchiveThatUnpacksBeyondTheLimitIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks 1 GiB twice")
	}
	t.Parallel()
	// Archives that are joined end to end unpack as one, so only a small one has to be packed.
	const partSize = 1 << 20
	padding := gzipped(strings.Repeat("x", partSize))
	archive := gzipped("x = 1, y = 1\no!\n") + strings.Repeat(padding, maxPatternBytes/partSize)
	const refusal = ": larger than the limit of 1024 MiB\n"

	t.Run("as a file", func(t *testing.T) {
		life("", "-summary -steps 0", tempFile(t, "big.rle.gz", archive)).refused(t, "big.rle.gz"+refusal)
	})
	t.Run("on standard input", func(t *testing.T) {
		life(archive, "- -summary -steps 0").refused(t, "standard input"+refusal)
	})
}

// The built-in patterns.

func TestBuiltins(t *testing.T) {
	t.Parallel()
	list := "\n" + life("", "-list").succeeds(t)
	for _, c := range []struct {
		name, flags, want string
		slow              bool
	}{
		{name: "block", want: "repeats step 0 (period 1)"},
		{name: "beehive", want: "repeats step 0 (period 1)"},
		{name: "loaf", want: "repeats step 0 (period 1)"},
		{name: "boat", want: "repeats step 0 (period 1)"},
		{name: "tub", want: "repeats step 0 (period 1)"},
		{name: "ship", want: "population 6, repeats step 0 (period 1)"},
		{name: "pond", want: "population 8, repeats step 0 (period 1)"},
		{name: "long-boat", want: "population 7, repeats step 0 (period 1)"},
		{name: "barge", want: "population 6, repeats step 0 (period 1)"},
		{name: "blinker", want: "repeats step 0 (period 2)"},
		{name: "toad", want: "repeats step 0 (period 2)"},
		{name: "beacon", want: "repeats step 0 (period 2)"},
		{name: "pulsar", want: "repeats step 0 (period 3)"},
		{name: "pentadecathlon", want: "repeats step 0 (period 15)"},
		{name: "glider", want: "population 4, repeats"},
		{name: "glider", flags: "-wrap", want: "repeats step 0 (period 3520)"},
		{name: "lwss", flags: "-wrap", want: "repeats step 0 (period 160)"},
		{name: "gosper-gun", flags: "-size 300 -steps 300", want: "Step 300: population 86\n"},
		{name: "r-pentomino", flags: "-size 700 -steps 1103", want: "Step 1103: population 116\n"},
		{name: "diehard", flags: "-size 99", want: "Step 131: population 0,", slow: true},
		{name: "acorn", flags: "-size 2700 -steps 5206", want: "Step 5206: population 633\n", slow: true},
	} {
		t.Run(strings.TrimSpace(c.name+" "+c.flags), func(t *testing.T) {
			contains(t, list, "\n"+c.name+" ")
			if c.slow && testing.Short() {
				t.Skip("takes many steps")
			}
			contains(t, life("", "-summary "+c.flags, c.name).succeeds(t), c.want)
		})
	}
}

func TestANoteSaysThatAWallWasReached(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name, input, args string
		isNoted           bool
	}{
		{name: "the gun", args: "gosper-gun -summary", isNoted: true},
		{name: "at the last step", args: "glider -summary -steps 33", isNoted: true},
		{name: "a step short of it", args: "glider -summary -steps 32"},
		{name: "a spark that is gone by the end", args: "lwss -summary -steps 200", isNoted: true},
		{name: "far from any edge", args: "pulsar -summary"},
		{name: "a chosen size", args: "glider -summary -size 80x22"},
		{name: "chosen edges", args: "glider -summary -edges dead"},
		{name: "a whole board", input: "1 1\n1 1\n", args: "- -summary"},
		{name: "birth on 0", args: "block -summary -steps 2 -rule B0/S"},
		{name: "the user quits", input: strings.Repeat("\n", 35) + "q\n", args: "glider"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := life(c.input, c.args)
			r.succeeds(t)
			if strings.Contains(r.err, "-edges none") != c.isNoted {
				t.Errorf("the note is %q", r.err)
			}
		})
	}
}

func TestTheRimIsNoticedAtItsFirstStep(t *testing.T) {
	t.Parallel()
	random := seeded(20)
	for range 200 {
		r := randomRule(random, pick(random, 1, 2, 3), deadEdges)
		r.birth = slices.DeleteFunc(r.birth, func(s span) bool { return s.low == 0 })
		g := newEngineGame(paste(newBoard(30, 26), soup(random, 5, 5), random.IntN(26), random.IntN(22)), nil, r)
		g.watchWalls()
		for inside := g.board().area().Inset(1); g.board().bounds().In(inside) && g.step < 40; {
			if g.wall.reached {
				t.Fatalf("%v: noticed at step %d, before any cell was there", r, g.step)
			}
			g.advance(context.Background())
		}
		if g.step < 40 && (!g.wall.reached || g.wall.step != g.step) {
			t.Fatalf("%v: reached at step %d, but the watch says %+v", r, g.step, g.wall)
		}
	}
}

// A start of one's own.

func TestAnswersThatContradictTheStartAreAskedAgain(t *testing.T) {
	t.Parallel()
	whole := tempFile(t, "whole.txt", "d A d d\nd A d d\nd A d d\n")
	suffixed := tempFile(t, "a.rle", "x = 1, y = 3, rule = B2-a/S12:T4,3\no$o$o!")
	cases := []struct{ name, start, flags, script, refusals, board string }{
		{
			name: "a whole board", start: whole, script: "0,4,4x3,2 3,3,1,13,4,3", board: "dAdd dAdd dAdd",
			refusals: "size must be from 1 to 16384,the start board is 4x3," +
				"too many live tiles,the start has 3 live tiles",
		},
		{
			name: "a grid suffix, and a rule that is ignored", start: suffixed, script: "3x4,4x3,2 3,3,1,3",
			board: "ddAd ddAd ddAd", refusals: "the start board is 4x3",
		},
		{
			name: "one that floats", start: "blinker", script: "2x9,5x1,2 3,3,1,3",
			board: "dAAAd", refusals: "too small for the start pattern (3x1)",
		},
		{
			name: "a window on the plane", start: "beehive", flags: "-edges none", script: "2,2x3,2 3,3,1,6",
			board: "AA dd AA", refusals: "too small for the start pattern (4x3)",
		},
		{name: "flags that agree", start: "block", flags: "-size 2 -tiles 4", script: "2 3,3,1", board: "AA AA"},
	}
	refusal := regexp.MustCompile(`Error: (.*), re-enter`)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			out := life(strings.ReplaceAll(c.script, ",", "\n"), "-steps 0 "+c.flags, "-start", c.start).succeeds(t)
			var refusals []string
			for _, match := range refusal.FindAllStringSubmatch(out, -1) {
				refusals = append(refusals, match[1])
			}
			sameText(t, "the refusals", strings.Join(refusals, ","), c.refusals)
			_, rows, _ := strings.Cut(out, "Step 0:\n")
			sameText(t, "step 0", flatten(strings.ReplaceAll(rows, " ", "")), c.board)
		})
	}
}

func TestFlagsThatContradictTheStartAreRefusedBeforeAnyQuestion(t *testing.T) {
	t.Parallel()
	for args, told := range map[string]string{
		"-start glider -size 2":                          "too small for the start pattern (3x3)",
		"-start examples/sample-start.txt -rule Life:T9": "the start board is 10x10",
		"-start glider -tiles 4":                         "-tiles 4: the start has 5 live tiles",
		"-start glider -seed 1":                          "-seed is not used with -start",
		"-start -":                                       "must be a file or a built-in pattern",
		"-start glidr":                                   "-start glidr: no such file",
		"-start glider block":                            "-start is not used with a pattern",
		"-start glider -replay examples/right.txt":       "-start is not used with -replay",
		"-start glider -grade main.go":                   "-start needs -answers or -rule",
	} {
		t.Run(args, func(t *testing.T) {
			r := life("9\n2 3\n3\n1\n5\n", args)
			r.refused(t, told)
			sameText(t, "the output", r.out, "")
		})
	}
}

func TestAnUnknownNamePointsToTheList(t *testing.T) {
	t.Parallel()
	life("", "glidr").refused(t, "glidr: no such file or built-in pattern", "-list")
}

func TestABuiltinMustFitTheBoard(t *testing.T) {
	t.Parallel()
	life("", "gosper-gun -size 10").refused(t, "the pattern is 36x9 and does not fit a 10x10 board")
}

// enterEmptyFolder changes the working folder until the test ends. That holds
// for the whole process, so such a test cannot run in parallel.
func enterEmptyFolder(t *testing.T) {
	t.Helper()
	home, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chdir(t.TempDir()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.Chdir(home) })
}

func TestAFileBeatsTheBuiltinOfItsName(t *testing.T) {
	t.Parallel()
	enterEmptyFolder(t)
	if err := os.WriteFile("glider", []byte("*"), 0o644); err != nil {
		t.Fatal(err)
	}
	sameText(t, "the file", life("", "glider -summary -steps 0").succeeds(t), "Step 0: population 1\n")
}

func TestAFolderDoesNotHideTheBuiltinOfItsName(t *testing.T) {
	t.Parallel()
	enterEmptyFolder(t)
	if err := os.Mkdir("glider", 0o755); err != nil {
		t.Fatal(err)
	}
	sameText(t, "the glider", life("", "glider -summary -steps 0").succeeds(t), "Step 0: population 5\n")
}

// Saving.

func TestSavedBoardsComeBack(t *testing.T) {
	t.Parallel()
	random := seeded(9)
	for range randomPatternCount(100, 4) {
		b := soup(random, pick(random, 5, 63, 64, 65, 129, 300), pick(random, 1, 2, 64, 65))
		r := randomRule(random, pick(random, 1, 1, 2, 5), deadEdges, torus)
		if r.distance == 1 {
			r.edges = pick(random, r.edges, klein, sidewaysKlein, crossSurface)
		}
		size := fmt.Sprintf("-size %dx%d", b.width, b.height)
		dots := draw(b, "*", ".", "")
		saveAs := func(t *testing.T, name string) (path string) {
			path = filepath.Join(t.TempDir(), name)
			life(dots, "- -summary -steps 0 "+size, "-rule", r.on(b), "-save", path).succeeds(t)
			return path
		}

		t.Run("plaintext "+size, func(t *testing.T) {
			path := saveAs(t, "board.CELLS")
			sameText(t, "the file", contentOf(t, path), draw(b, "O", ".", ""))
			sameText(t, "read back", pictureOf(loaded(t, "", size, path)), pictureOf(b))
		})
		t.Run("RLE "+size, func(t *testing.T) {
			path := saveAs(t, "board.rle")
			checkRLELines(t, contentOf(t, path))
			// The next step shows that the rule and the edges came back too.
			got := life("", "-auto -until never -steps 1 -style dots", path).succeeds(t)
			want := "Step 0:\n" + dots + "Step 1:\n" + draw(plainStep(b, r), "*", ".", "")
			sameText(t, r.on(b), got, want)
		})
	}
}

// checkRLELines makes sure that no line below the header is too long, or parts a count from its mark.
func checkRLELines(t *testing.T, file string) {
	t.Helper()
	_, body, _ := strings.Cut(file, "\n")
	for _, line := range strings.Fields(body) {
		endsInCount := isDigits(line[len(line)-1:])
		if len(line) > 70 || endsInCount {
			t.Fatalf("a line of RLE is %q", line)
		}
	}
}

// To stop after 40 steps and go on for 20 must be the same as 60 steps at one go.
func TestThePlaneAndTheColorsComeBack(t *testing.T) {
	t.Parallel()
	const shown = "-size 70x9 -until never -final -style tiles "
	for _, world := range []string{
		"-edges none -rule Life",
		"-edges none -rule Immigration",
		"-edges klein -rule Immigration",
		"-edges none -rule R2,C2,S3-6,B4-5,NH",
	} {
		t.Run(world, func(t *testing.T) {
			folder := t.TempDir()
			halfway := filepath.Join(folder, "halfway.rle")
			resumed := filepath.Join(folder, "resumed.rle")
			unbroken := filepath.Join(folder, "unbroken.rle")
			start := shown + "-seed 2 -tiles 250 " + world

			life("", start+" -steps 40 -save", halfway).succeeds(t)
			got := life("", shown+"-steps 20 -save", resumed, halfway).succeeds(t)
			want := life("", start+" -steps 60 -save", unbroken).succeeds(t)
			sameText(t, "the output", strings.Replace(got, "Step 20", "Step 60", 1), want)
			sameText(t, "the file", contentOf(t, resumed), contentOf(t, unbroken))
		})
	}
}

func TestCellsFarApartAreSaved(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "far.rle")
	life("#Life 1.06\n0 0\n900000000 2\n", "- -edges none -summary -steps 0 -save", path).succeeds(t)
	const want = "#CXRLE Pos=-450000000,-1\n" +
		"#C edges: none\n" +
		"x = 900000001, y = 3, rule = B3/S23\n" +
		"o2$900000000bo!\n"
	sameText(t, "the file", contentOf(t, path), want)

	// The file brings back the endless plane, where a summary needs a last step.
	life("", "-summary", path).refused(t, "-steps")
}

func TestColorsAreReadFromRLE(t *testing.T) {
	t.Parallel()
	got := life("BAo!", "- -rule Immigration -size 3 -final -style tiles").succeeds(t)
	const want = "Step 3: population 3 (3 A, 0 B), repeats step 1 (period 2)\nd A d\nd A d\nd A d\n"
	sameText(t, "a blinker", got, want)
}

func TestAGliderAtTheEndOfThePlaneIsSaved(t *testing.T) {
	t.Parallel()
	const leaving = "#CXRLE Pos=999999990,0\n#C edges: none\nx = 3, y = 3\nbo$2bo$3o!"
	path := filepath.Join(t.TempDir(), "last.rle")
	life(leaving, "- -summary -steps 999 -save", path).refused(t, " 1,000,000,000 ")
	sameText(t, "read back", life("", "-summary -steps 0", path).succeeds(t), "Step 0: population 5\n")
}

func checkNoTemporaryFiles(t *testing.T, folder string) {
	t.Helper()
	left, _ := filepath.Glob(filepath.Join(folder, ".life*"))
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSavingLosesNothing(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks and Unix permissions")
	}
	target := tempFile(t, "target.rle", "old")
	folder := filepath.Dir(target)
	in := func(name string) string { return filepath.Join(folder, name) }
	err := errors.Join(
		os.Chmod(target, 0o640),
		os.Symlink("target.rle", in("link.rle")),
		os.Symlink("new.rle", in("dangling.rle")),
		os.Symlink("loop.rle", in("loop.rle")),
		os.Mkdir(in("folder.rle"), 0o755),
		os.WriteFile(in("locked.rle"), nil, 0o444),
	)
	if err != nil {
		t.Fatal(err)
	}

	t.Run("a run without a board", func(t *testing.T) {
		life("10\n", "-save", in("link.rle")).refused(t, "input ended")
		sameText(t, "the old file", contentOf(t, target), "old")
	})
	for _, c := range []struct{ link, leadsTo string }{
		{link: "link.rle", leadsTo: "target.rle"},
		{link: "dangling.rle", leadsTo: "new.rle"},
	} {
		t.Run("through "+c.link, func(t *testing.T) {
			life("", "glider -size 4x5 -steps 0 -save", in(c.link)).succeeds(t)
			const want = "x = 4, y = 5, rule = B3/S23:P4,5\n$2bo$3bo$b3o!\n"
			sameText(t, c.leadsTo, contentOf(t, in(c.leadsTo)), want)
		})
	}
	for _, name := range []string{"board.png", "folder.rle", "loop.rle", "locked.rle", "no/such.rle"} {
		t.Run("refusing "+name, func(t *testing.T) {
			r := life("", "glider -save", in(name))
			r.refused(t, name)
			if r.out != "" {
				t.Error("it was refused only after the run")
			}
		})
	}

	info, err := os.Stat(target)
	if err != nil {
		t.Fatal(err)
	}
	if info.Mode() != 0o640 {
		t.Errorf("the mode became %v", info.Mode())
	}
	checkNoTemporaryFiles(t, folder)
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	t.Parallel()
	target := tempFile(t, "target.rle", "old")
	errDiskFull := errors.New("the disk is full")
	fullDisk := writerFunc(func([]byte) (int, error) { return 0, errDiskFull })

	// Half of the text reaches the disk, and then the writer is turned to one that fails.
	err := replaceFile(target, func(w *bufio.Writer) {
		w.WriteString("the first half")
		w.Flush()
		w.Reset(fullDisk)
		w.WriteString("the second half")
	})
	if !errors.Is(err, errDiskFull) {
		t.Errorf("the error is %v, want %v", err, errDiskFull)
	}
	sameText(t, "the old file", contentOf(t, target), "old")
	checkNoTemporaryFiles(t, filepath.Dir(target))
}

func TestAFinishedFileIsKeptIfOnlyItsRenamingFails(t *testing.T) {
	t.Parallel()
	target := filepath.Join(t.TempDir(), "target.rle")
	err := replaceFile(target, func(w *bufio.Writer) {
		w.WriteString("all of it")
		os.MkdirAll(filepath.Join(target, "in the way"), 0o755)
	})
	kept, _ := filepath.Glob(filepath.Join(filepath.Dir(target), ".life-*"))
	if err == nil || len(kept) != 1 {
		t.Fatalf("the error is %v, and %v are kept", err, kept)
	}
	contains(t, err.Error(), filepath.Base(kept[0]))
	sameText(t, "the kept file", contentOf(t, kept[0]), "all of it")
}

func TestABoardWithoutCellsIsRefused(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"2x0", "2 0\n", "2,0\n\n\n", "Step 0:\n3 00\n"} {
		life(text, "- -summary -steps 0").refused(t, "standard input: ")
	}
}

// Any text is either refused in one line, or saved as a file that saves as itself.
func FuzzPattern(f *testing.F) {
	for _, file := range gliderFiles() {
		f.Add(file.text)
	}
	examples, _ := filepath.Glob(filepath.Join(startFolder, "*.txt"))
	for _, path := range examples[:fewerIfShort(len(examples), 3)] {
		f.Add(contentOf(f, path))
	}
	f.Add("2 2\n[[0, 1],\n[1, 1]]")
	f.Add("+--+\n|# |\n+--+\n")
	f.Add("X,,X\n")
	f.Add(gzipped("3o!"))
	f.Fuzz(func(t *testing.T, text string) {
		folder := t.TempDir()
		first := filepath.Join(folder, "1.rle")
		second := filepath.Join(folder, "2.rle")
		r := life(text, "- -summary -steps 0 -save", first)
		if r.status != 0 {
			r.refused(t, "standard input: ")
			return
		}
		life("", "-summary -steps 0 -save", second, first).succeeds(t)
		sameText(t, "saved again", contentOf(t, second), contentOf(t, first))
	})
}

// readShortRuns takes only marks that stand side by side, so with spaces
// between them readMark reads the same body.
func FuzzRLEFastPath(f *testing.F) {
	f.Add("bo$2bo9o$12b3o!")
	f.Add(rleBody(randomBoard(5000, 2, 4000, seeded(10))))
	f.Add(strings.Repeat("9b", 1815) + strings.Repeat("7o", 7))
	longCount := regexp.MustCompile(`\d{5}`)
	f.Fuzz(func(t *testing.T, body string) {
		hasOtherMarks := strings.Trim(body, "0123456789bo$!") != ""
		if hasOtherMarks || longCount.MatchString(body) {
			return
		}
		saved := func(body string) string {
			path := tempFile(t, "out.rle", "refused") // This text stays if the body is refused.
			life("x = 0, y = 0\n"+body, "- -edges none -summary -steps 0 -save", path)
			return contentOf(t, path)
		}
		spaced := strings.Join(strings.Split(body, ""), " ")
		sameText(t, "the fast path", saved(body), saved(spaced))
	})
}

func BenchmarkReadRLE(b *testing.B) {
	const side = 2048
	var file bytes.Buffer
	writeRLE(&file, randomBoard(side, side, side*side/2, seeded(1)), nil, conway())
	b.SetBytes(int64(file.Len()))
	b.ResetTimer()
	for range b.N {
		life(file.String(), "- -summary -steps 0").succeeds(b)
	}
}

// Rules as text.

func TestRuleStrings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		written  string   // how the program writes the rule
		alsoRead []string // mean the same
	}{
		{
			written: "B3/S23",
			alsoRead: []string{
				"b3s23", "S23/B3", "s32b3", "23/3", " B3 / S23 ", "23/3/2",
				"Life", "CONWAY", "LifeHistory", "R1,C0,M1,S3..4,B3..3,NM",
			},
		},
		{written: "B36/S23", alsoRead: []string{"HighLife", "B36/23", "36/S23", "S23/36", "23/B36"}},
		{written: "B2/S34H", alsoRead: []string{"34/2h", "B2/34H", "R1,C2,S3-4,B2,NH"}},
		{written: "R2,C2,S3-4,B2,NH"},
		{written: "Immigration", alsoRead: []string{"IMMIGRATION"}},
		{written: "B2/S", alsoRead: []string{"Seeds", "/2", "B2"}},
		{written: "B/S", alsoRead: []string{"/", "R1,C2,S,B"}},
		{written: "B1/S12V", alsoRead: []string{"12/1v", "B15/S12V", "R1,C2,S1-2,B1,N+"}},
		{written: "R2,C2,S1-2,4,B4,6,N+", alsoRead: []string{"r2,c0,s4,2,1,b6,4,n+"}},
		{written: "R2,C2,S,B3,NN", alsoRead: []string{"R2,C1,M1,S0..0,B3..3,NN"}},
		{written: "R3,C0,M0,S0..48,B5..5,NM", alsoRead: []string{"R3,C2,S0-99999999999,B5"}},
		{
			written:  "R5,C0,M0,S33..57,B34..45,NM",
			alsoRead: []string{"R5,C0,M1,S34..58,B34..45,NM", "R5,C0,S33-57,B34-45", "5,34,45,34,58"},
		},
		{written: "R500,C0,M0,S1..1,B2..2000,NN"},
	} {
		for _, text := range slices.Concat([]string{c.written}, c.alsoRead) {
			t.Run(text, func(t *testing.T) {
				s, err := parseRule(text)
				if err != nil {
					t.Fatal(err)
				}
				sameText(t, "the rule", s.rule.String(), c.written)
				if s.knows(sizeTopic) {
					t.Error("it gives a size, though it has no grid")
				}
			})
		}
	}
}

func TestGridSuffixes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, want string }{
		{text: "Life:P80,22", want: "B3/S23:P80,22"},
		{text: "B3/S23 : t30", want: "B3/S23:T30,30"},
		{text: "Life:K8*,2", want: "B3/S23:K8*,2"},
		{text: "Life:K8,2*", want: "B3/S23:K8,2*"},
		{text: "Life:k8,2", want: "B3/S23:K8,2*"},
		{text: "Life:C8", want: "B3/S23:C8,8"},
	} {
		t.Run(c.text, func(t *testing.T) {
			s, err := parseRule(c.text)
			if err != nil {
				t.Fatal(err)
			}
			sameText(t, "the rule", s.rule.on(newBoard(s.width, s.height)), c.want)
		})
	}
}

func TestUnsupportedRulesAreRefusedByName(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		why   string
		rules []string
	}{
		{why: "non-totalistic", rules: []string{"B2-a/S12", "B2c/S"}},
		{why: "more than two states", rules: []string{"345/2/4", "B2/S/C3", "R2,C3,S1,B2"}},
		{why: "neighborhood NC", rules: []string{"R2,C2,S1,B2,NC"}},
		{why: "rule tables", rules: []string{"WireWorld", "", "B3/S23/B4"}},
		{
			why:   "grid is not",
			rules: []string{"Life:K10*,10*", "Life:C5*,5", "Life:T5,5*", "Life:S5", "Life:T10+1,10", "Life:"},
		},
		{why: "side of 0", rules: []string{"Life:T0,10", "Life:K0,0"}},
		{why: "from 1 to 16384", rules: []string{"Life:P16385"}},
		{why: "from 1 to 500", rules: []string{"R0,C2,S1,B2", "R501,C2,S1,B2"}},
		{why: "rising ranges", rules: []string{"R2,C2,S5-3,B2"}},
	} {
		t.Run(c.why, func(t *testing.T) {
			for _, text := range c.rules {
				life("", "-rule", text).refused(t, c.why, `"`+text+`"`)
			}
		})
	}
}

// Whatever is read as a rule is written as text that means the same.
func FuzzRule(f *testing.F) {
	f.Add("B3/S23:T8")
	f.Add("23/3V")
	f.Add("R2,C2,S1-2,4,B4,6,N+")
	f.Add("R5,C0,M1,S34..58,B34..45,NM")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parseRule(text)
		if err != nil {
			return
		}
		written := s.rule.String()
		again, err := parseRule(written)
		if err != nil {
			t.Fatalf("%q is written as %s, which is refused: %v", text, written, err)
		}
		if again.rule.String() != written || again.rule.shape.size(again.rule.distance) != s.rule.shape.size(s.rule.distance) {
			t.Errorf("%q is written as %s and read back as %v", text, written, again.rule)
		}
	})
}
