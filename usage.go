// Life is Conway's Game of Life as a question-and-answer program.
//
// It asks for a board size, a rule and a number of live tiles, then shows one
// step for each Enter until the board repeats:
//
//	Enter the size of the board: 2
//	Enter the number of live neighbors for a live cell to stay alive: 2 3
//	Enter the number of live neighbors for a dead cell to become alive: 3
//	Distance for the neighbor rule: 1
//	Number of live tiles to begin with: 4
//	Step 0:
//	A A
//	A A
//	Press enter to continue:
//
// It can also start from a pattern file, judge another program's transcript of
// the same dialogue, and search for still lifes and oscillators: see life -h.
//
// To read the source, start with main.go, then prompts.go, then life.go.
package main

const usage = `Conway's Game of Life. Run life with no arguments, answer five questions, and
press Enter for each step until the board stabilizes; q quits. The answers
10, 2 3, 3, 1 and 30 play Conway's own rule on a 10 by 10 board.

  life [flags]           ask the five questions, then show one step per Enter
  life [flags] PATTERN   start from a file, a built-in name, or - to type one in
  life -check FILE...    judge transcripts of the dialogue, from any program
  life -replay FILE      print the run that a transcript should have been
  life -find N           search N random boards for still lifes and oscillators
  life -list             name the built-in patterns
  life -version          print the version

The world, in every mode:
  -size N or WxH    the board, up to 16384 on a side
  -rule RULE        such as B3/S23, HighLife, B36/S23:T40 or R2,C2,S1-2,4,B4,N+
  -neighbors SHAPE  square (the default), cross or diamond
  -wrap             join opposite edges; otherwise cells beyond them are dead
  -tiles N          live cells to begin with (not with a PATTERN)

A run:
  -seed N           the same random start every time (dialogue and -find)
  -steps N          end at step N; with -find, give up on a board there
  -until WHEN       stop at any repeat (the default), when still, or never
  -auto             do not wait for Enter
  -delay TIME       wait this long instead, such as 100ms; animates a terminal
  -summary          print only one line, about the last step
  -final            print that line and the last board
  -style STYLE      tiles, stars, dots, big or compact
  -save FILE        write the last board to a .rle or .cells file
  -echo             repeat each line read; on unless input is a terminal

With -check and -replay:
  -answers FILE     the script that was piped in, if the answers are not shown

Examples:
  life -neighbors cross
  life -seed 1 < script.txt | diff - golden.txt
  life -check class/*.txt -answers script.txt
  life gosper-gun -delay 50ms
  life acorn -size 3000 -steps 5206 -summary -save acorn.rle
  life -find 2000 -seed 1

Exit status: 0 done, 1 a wrong transcript, 2 bad input or a failed write,
130 Ctrl-C, 141 a closed output pipe.
`
