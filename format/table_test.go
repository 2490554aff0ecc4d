package format

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// entries spells a table as its names and then its rows.
func entries(t *Table) string {
	var rows []string
	for i := range t.Rows {
		var row []string
		for j := range t.Cols {
			row = append(row, t.At(i, j).RatString())
		}
		rows = append(rows, strings.Join(row, " "))
	}
	return fmt.Sprint([]string(t.RowNames), []string(t.ColNames), " ", strings.Join(rows, "; "))
}

type tableCase struct {
	name, text string
	opts       TableOptions
	want       string // the table, or part of the error
}

const (
	bareTable  = "[] [] 5 0 7; 2 3 9"
	namedTable = "[a b] [x y z] 5 0 7; 2 3 9"
)

const (
	observations = "group,result\ntea,calm\ntea,calm\ntea,tense\ntea,calm\ncola,tense\ncola,tense\ncola,calm\ncola,tense\n"
	germanTotals = ",x,y,z,Gesamt\na,5,0,7,12\nb,2,3,9,14\nGesamt,7,3,16,26\n"
)

// titledObservations has a title that is as wide as its header.
var titledObservations = "My data\n" + strings.ReplaceAll(observations, ",", " ")

var square = TableOptions{Square: true}

func factors(columns ...string) TableOptions { return TableOptions{Factors: columns} }

const (
	smokers        = "[f m] [no yes] 30 10; 12 28"
	weather        = "[sun rain] [sun rain] 5 1; 2 7"
	numberedDoses  = ",dose,dead,alive\n0,10,1,19\n1,0,5,15\n"
	marginOfAThird = "r,c,sex,Freq\na,x,f,1\na,x,m,2\na,x,Sum,3\nb,y,f,4\nb,y,m,0\nb,y,Sum,4\n"
	casesAndNotes  = "r,c,cases,note\na,x,3,new\nb,y,4,old\n"
)

var goodTables = []tableCase{
	{name: "counts first", text: "n,sex,smoker\n30,f,no\n10,f,yes\n12,m,no\n28,m,yes\n", want: smokers},
	{name: "counts in the middle", text: "sex,Freq,smoker\nf,30,no\nf,10,yes\nm,12,no\nm,28,yes\n", want: smokers},
	{name: "counts and shares", text: "sex,smoker,count,pct\nf,no,30,75\nf,yes,10,25\nm,no,12,30\nm,yes,28,70\n", want: smokers},
	{name: "zeros and ones with names", text: "a,1,0\nb,0,1\nc,1,1\n", want: "[a b c] [] 1 0; 0 1; 1 1"},
	{name: "day and night", text: "day,night\n3,5\n8,2\n", want: "[] [day night] 3 5; 8 2"},
	{name: "two titles", text: "Transition matrix\nWeather\n0.9 0.1\n0.5 0.5\n", want: "[] [] 9/10 1/10; 1/2 1/2"},
	{name: "a species that is absent", text: "Site,North,,\nspecies,a,b,c\nowl,,,\njay,1,1,\n", opts: TableOptions{Present: "1"},
		want: "[owl jay] [a b c] 0 0 0; 1 1 0"},
	{name: "chosen counts", text: casesAndNotes, opts: factors("r", "c", "cases"), want: "[a b] [x y] 3 0; 0 4"},
	{name: "no counts, under a title", text: "My data here\nr c age\na x 30\na x 41\nb y 25\n", opts: factors("r", "c", "none"),
		want: "[a b] [x y] 2 0; 0 1"},
	{name: "margins of a third factor", text: marginOfAThird, opts: TableOptions{Factors: []string{"r", "c"}, Totals: Yes},
		want: "[a b] [x y] 3 0; 0 4"},
	{name: "one factor", text: numberedDoses, opts: factors("dose"), want: "[10 0] [dead alive] 1 19; 5 15"},
	{name: "to before from", text: "to,from,Freq\nsun,sun,5\nrain,sun,1\nsun,rain,2\nrain,rain,7\n", opts: square, want: weather},
	{name: "next state last", text: "state,next,n\nsun,sun,5\nsun,rain,1\nrain,sun,2\nrain,rain,7\n", opts: square, want: weather},
	{name: "counts and probabilities", text: "from,to,n,prob\n1,1,3,0.75\n1,2,1,0.25\n2,1,8,1\n", opts: square,
		want: "[1 2] [1 2] 3/4 1/4; 1 0"},
	{name: "a margin of laws", text: "state,a,b\na,0.5,0.5\nb,1,0\nAll,0.7,0.3\n", opts: square, want: "[a b] [a b] 1/2 1/2; 1 0"},
	{name: "printed crosstab", text: "kind  x y z\nsite       \na     5 0 7\nb     2 3 9\n", want: namedTable},
	{name: "write.ftable", text: "  \"am\" \"0\" \"1\"\n\"vs\"    \n\"0\" 12 6\n\"1\" 7 7\n", want: "[0 1] [0 1] 12 6; 7 7"},
	{name: "merged header", text: ",k,\nsex,f,m\nsite,,\na,5,0\nb,2,3\n", want: "[a b] [k: f k: m] 5 0; 2 3"},
	{name: "Markdown", text: "| site | x | y | z |\n|---|--:|---:|:-:|\n| a | 5 | 0 | 7 |\n| b | 2 | 3 | 9 |\n", want: namedTable},
	{name: "size above a matrix", text: "3\n0 1 0\n1 0 2\n0 2 0\n", want: "[] [] 0 1 0; 1 0 2; 0 2 0"},
	{name: "counts that fall", text: "none,mild,bad\n40,1,2\n31,3,4\n12,5,6\n5,7,8\n",
		want: "[] [none mild bad] 40 1 2; 31 3 4; 12 5 6; 5 7 8"},
	{name: "a named row that falls", text: "a,68,20,15,5\nb,9,8,5,2\nc,2,1,4,4\n", want: "[a b c] [] 68 20 15 5; 9 8 5 2; 2 1 4 4"},
	{name: "blanks", text: "# note\n 5  0 7\n2 3\t9\n", want: bareTable},
	{name: "numpy", text: "5.0e+00 0.0e+00 7.0e+00\n2.0e+00 3.0e+00 9.0e+00\n", want: bareTable},
	{name: "ones and twos", text: "1,2,3\n2,5,6\n", want: "[] [] 1 2 3; 2 5 6"},
	{name: "write.csv", text: "\"\",\"x\",\"y\",\"z\"\n\"a\",5,0,7\n\"b\",2,3,9\n", want: namedTable},
	{name: "write.table", text: "\"x\" \"y\" \"z\"\n\"a\" 5 0 7\n\"b\" 2 3 9\n", want: namedTable},
	{name: "write.table of numbers", text: "\"1\" \"2\" \"3\"\n\"1\" 5 0 7\n\"2\" 2 3 9\n", want: "[1 2] [1 2 3] 5 0 7; 2 3 9"},
	{name: "pandas", text: ",0,1,2\n0,5,0,7\n1,2,3,9\n", want: "[0 1] [0 1 2] 5 0 7; 2 3 9"},
	{name: "tabs", text: "\tx\ty\tz\na\t5\t0\t7\nb\t2\t3\t9\n", want: namedTable},
	{name: "named corner", text: "kind,x,y,z\na,5,0,7\nb,2,3,9\n", want: namedTable},
	{name: "column names only", text: "x,y,z\n5,0,7\n2,3,9\n", want: "[] [x y z] 5 0 7; 2 3 9"},
	{name: "row names only", text: "a,5,0,7\nb,2,3,9\n", want: "[a b] [] 5 0 7; 2 3 9"},
	{name: "Excel", text: "sep=;\nTable 1;;;;\n;;;;\n;x;y;z;\na;5;0;7;\n;;;;\nb;2;3;9;\n", want: namedTable},
	{name: "wordy title", text: "Counts by kind, in 2020\n,x,y,z\na,5,0,7\nb,2,3,9\n", want: namedTable},
	{name: "row numbers and names", text: ",kind,x,y,z\n0,a,5,0,7\n1,b,2,3,9\n", want: namedTable},
	{name: "header in a comment", text: "# from biom\n#OTU ID\tx\ty\tz\na\t5\t0\t7\nb\t2\t3\t9\n", want: namedTable},
	{name: "savetxt with a header", text: "# x,y,z\n5,0,7\n2,3,9\n", want: "[] [x y z] 5 0 7; 2 3 9"},
	{name: "sentence in a comment", text: "# counts, by kind, in May\n5,0,7\n2,3,9\n", want: bareTable},
	{name: "title of three words", text: "Counts by kind\nx y z\n5 0 7\n2 3 9\n", want: "[] [x y z] 5 0 7; 2 3 9"},
	{name: "title as wide as the table", text: "Counts, by kind, in May, 2020\nkind,x,y,z\na,5,0,7\nb,2,3,9\n", want: namedTable},
	{name: "a level called none", text: "pain,none,mild\nmild,1,2\nnone,3,4\n", want: "[mild none] [none mild] 1 2; 3 4"},
	{name: "line break in a name", text: "k,x,y\n\"a\nb\",1,2\nc,3,4\n", want: "[a\nb c] [x y] 1 2; 3 4"},
	{name: "two encodings of a level", text: "r,c,Freq\n\u00e9,x,1\ne\u0301,y,2\nb,x,3\n", want: "[é b] [x y] 1 2; 3 0"},
	{name: "row with no name", text: "k,x,y\n,1,2\nb,3,4\nc,5,0\n", want: "[ b c] [x y] 1 2; 3 4; 5 0"},
	{name: "names of one kind", text: "x,y,z\n1,2,3\n4,5,6\n", want: "[] [x y z] 1 2 3; 4 5 6"},
	{name: "two columns", text: "yes,no\n1,2\n4,5\n", want: "[] [yes no] 1 2; 4 5"},
	{name: "write.table, saved again by Excel", text: "x,y,z,\na,5,0,7\nb,2,3,9\n", want: namedTable},
	{name: "write.table of a matrix", text: "1 2 3\na 5 0 7\nb 2 3 9\n", want: "[a b] [1 2 3] 5 0 7; 2 3 9"},
	{name: "write.table of one row", text: "\"0\" \"3\"\n\"a\" 7 2\n", want: "[a] [0 3] 7 2"},
	{name: "remark with no tabs", text: "# made by hand\n5\t0\t7\n2\t3\t9\n", want: bareTable},
	{name: "numbered title", text: "Table 2\na\t5\t0\t7\nb\t9\t3\t2\n", want: "[a b] [] 5 0 7; 9 3 2"},
	{name: "title above levels", text: "Counts by dose\ndose 0 1\n1 2 0\n5 0 1\n", want: "[1 5] [0 1] 2 0; 0 1"},
	{name: "totals under numbers", text: "dose,x,y\n1,5,0\n2,2,3\nTotal,7,3\n", want: "[1 2] [x y] 5 0; 2 3"},
	{name: "totals as data", text: ",x,y\na,5,0\nTotal,5,0\n", opts: TableOptions{Totals: No}, want: "[a Total] [x y] 5 0; 5 0"},
	{name: "observations under a title", text: titledObservations, opts: TableOptions{Factors: []string{"group", "result"}},
		want: "[tea cola] [calm tense] 3 1; 1 3"},
	{name: "two levels of names", text: "out,a,a,b\ng,0,1,1\ntreated,,,\nno,1,1,0\nyes,1,0,2\n",
		want: "[no yes] [a: 0 a: 1 b: 1] 1 1 0; 1 0 2"},
	{name: "levels on both sides", text: "dose,0,1\n1,2,0\n5,0,1\n", want: "[1 5] [0 1] 2 0; 0 1"},
	{name: "crosstab", text: "treated,no,yes\n0,2,1\n1,1,3\n", opts: TableOptions{RowNames: Yes},
		want: "[0 1] [no yes] 2 1; 1 3"},
	{name: "logical", text: ",w,x\ns1,TRUE,FALSE\ns2,False,true\n", want: "[s1 s2] [w x] 1 0; 0 1"},
	{name: "logical from R", text: "\"\",\"V1\",\"V2\"\n\"1\",TRUE,TRUE\n\"2\",FALSE,TRUE\n", want: "[1 2] [V1 V2] 1 1; 0 1"},
	{name: "bare logical", text: "TRUE FALSE\nTRUE TRUE\n", want: "[] [] 1 0; 1 1"},
	{name: "logical levels", text: "sick,False,True\nFalse,3,1\nTrue,0,2\n", want: "[False True] [False True] 3 1; 0 2"},
	{name: "observations", text: observations, want: "[tea cola] [calm tense] 3 1; 1 3"},
	{name: "observations by number", text: observations, opts: TableOptions{Factors: []string{"1", "2"}},
		want: "[tea cola] [calm tense] 3 1; 1 3"},
	{name: "observations by name", text: observations, opts: TableOptions{Factors: []string{"result", "group"}},
		want: "[calm tense] [tea cola] 3 1; 1 3"},
	{name: "observations with no header", text: strings.TrimPrefix(observations, "group,result\n"),
		want: "[tea cola] [calm tense] 3 1; 1 3"},
	{name: "numeric long form", text: "\"cyl\",\"gear\",\"Freq\"\n\"4\",\"3\",1\n\"6\",\"3\",2\n\"4\",\"4\",8\n\"6\",\"4\",4\n",
		want: "[4 6] [3 4] 1 8; 2 4"},
	{name: "doses in long form", text: "dose,out,Freq\n1,n,1\n2,n,0\n1,y,1\n2,y,2\n", want: "[1 2] [n y] 1 1; 0 2"},
	{name: "transitions in long form", text: "from,to,p\na,b,1\nb,c,1\nc,b,1\n", opts: square,
		want: "[a b c] [a b c] 0 1 0; 0 0 1; 0 1 0"},
	{name: "row and column totals", text: ",x,y,z,Row Total\na,5,0,7,12\nb,2,3,9,14\nColumn Total,7,3,16,26\n", want: namedTable},
	{name: "two rows of totals", text: ",x,y,z\na,5,0,7\nb,2,3,9\nSubtotal,7,3,16\nTotal,7,3,16\n", want: namedTable},
	{name: "wrong totals", text: ",x,y,z\na,5,0,7\nb,2,3,9\nTotal,7,3,17\n", opts: TableOptions{Totals: Yes}, want: namedTable},
	{name: "totals in German", text: germanTotals, opts: TableOptions{Totals: Yes}, want: namedTable},
	{name: "totals", text: ",x,y,z,Total\na,5,0,7,12\nb,2,3,9,14\nTotal,7,3,16,26\n", want: namedTable},
	{name: "decimal commas", text: "0,5;1/2\n0,25;75%\n", want: "[] [] 1/2 1/2; 1/4 3/4"},
	{name: "decimal commas and blanks", text: "0,5 0,5\n0,25 0,75\n", want: "[] [] 1/2 1/2; 1/4 3/4"},
	{name: "thousands", text: "\"1,000\",2\n3,4\n", opts: TableOptions{Decimal: '.'}, want: "[] [] 1000 2; 3 4"},
	{name: "thousands with decimals", text: "\"1,200.5\",2\n3,4\n", want: "[] [] 2401/2 2; 3 4"},
	{name: "millions", text: "\"1,000\",2\n3,\"4,000,000\"\n", want: "[] [] 1000 2; 3 4000000"},
	{name: "long form", text: "r,c,Freq\na,x,5\na,y,0\na,z,7\nb,x,2\nb,y,3\nb,z,9\n", want: namedTable},
	{name: "three factors", text: "r,c,s,n\na,x,f,1\na,x,m,2\nb,y,f,4\n", opts: TableOptions{Factors: []string{"c", "r"}}, want: "[x y] [a b] 3 0; 0 4"},
	{name: "header by shape", text: "0,1,2\n1,0,0\n0,1,0\n0,0,1\n", opts: square, want: "[] [0 1 2] 1 0 0; 0 1 0; 0 0 1"},
	{name: "names by shape", text: "state,1,2\n1,0,1\n2,1,0\n", opts: square, want: "[1 2] [1 2] 0 1; 1 0"},
	{name: "flip", text: "0,1\n1,0\n", opts: square, want: "[] [] 0 1; 1 0"},
	{name: "settled", text: "0,1,2\n5,0,7\n", opts: TableOptions{Header: No}, want: "[] [] 0 1 2; 5 0 7"},
	{name: "array", text: "%%MatrixMarket matrix array integer general\n2 3\n5\n2\n0\n3\n7\n9\n", want: bareTable},
	{name: "symmetric array", text: "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n", want: "[] [] 1 2; 2 3"},
	{name: "skew", text: "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n", want: "[] [] 0 -1 -2; 1 0 -3; 2 3 0"},
	{name: "repeats", text: "%%MatrixMarket matrix coordinate real general\n1 2 2\n1 2 0.5\n1 2 0.25\n", want: "[] [] 0 3/4"},
}

var badTables = []tableCase{
	{name: "sums under N", text: ",yes,no,N\na,3,1,4\nb,1,5,6\n", want: "--totals yes or --totals no"},
	{name: "counts and shares", text: "sex,smoker,n,pct\nf,no,30,75\nf,yes,10,25\nm,no,12,30\n", opts: factors("sex", "smoker"),
		want: "--factors 1,2,3 or --factors 1,2,4 or --factors 1,2,none"},
	{name: "weights of people", text: "name,weight,sex\nann,60,f\nbob,80,m\ncy,75,m\n", want: "holds no numbers"},
	{name: "lagged state", text: "state,state_lag,n\nsun,sun,5\nrain,sun,1\nsun,rain,2\n", opts: square,
		want: "--factors 2,1 or --factors 1,2"},
	{name: "one factor of three", text: "sex,smoker,Freq\nm,1,3\nm,0,4\nf,1,5\n", opts: factors("sex"), want: "needs two factors"},
	{name: "a row cut to its name", text: "name x y\nalice\nbob 3 4\ncy 5 6\n", want: "line 2: the row has 1 field"},
	{name: "years that fall", text: "Jahr,f,m\n2022,30,10\n2021,12,28\n", want: "--row-names yes or --row-names no"},
	{name: "years with no header", text: "2019,22,18\n2020,26,29\n", want: "--row-names yes or --row-names no"},
	{name: "1 above 0", text: "exposed,case,control\n1,30,10\n0,12,28\n", want: "--row-names yes or --row-names no"},
	{name: "levels that fall", text: "cyl,auto,manual\n8,12,2\n6,4,3\n4,3,8\n", want: "--row-names yes or --row-names no"},
	{name: "shuffled levels", text: "carb,auto,manual\n4,7,3\n2,6,4\n1,3,4\n3,3,0\n", want: "--row-names yes or --row-names no"},
	{name: "sites", text: "Site,oak,ash\n104,3,0\n101,2,5\n230,0,1\n", want: "--row-names yes or --row-names no"},
	{name: "a header that falls", text: "region,2022,2021\nnorth,30,10\nsouth,12,28\n", want: "--header"},
	{name: "1 before 0", text: "group,1,0\ntreated,30,10\ncontrol,12,28\n", want: "--header"},
	{name: "levels beside row numbers", text: numberedDoses, want: "--factors 2 or --row-names yes"},
	{name: "cases before notes", text: casesAndNotes, opts: factors("r", "c"), want: "--factors 1,2,3 or --factors 1,2,none"},
	{name: "two columns of counts", text: "r,c,died,lived\na,x,3,1\nb,y,4,2\n", opts: factors("r", "c"), want: "may or may not hold counts"},
	{name: "a factor for counts", text: casesAndNotes, opts: factors("r", "c", "c"), want: "another column"},
	{name: "four factors", text: casesAndNotes, opts: factors("1", "2", "3", "4"), want: "needs two factors"},
	{name: "margins of a third factor", text: marginOfAThird, opts: factors("r", "c"), want: "--totals yes or --totals no"},
	{name: "footnote", text: "group,yes,no\na,30,10\nb,12,28\n,,\nSource: registry,,\n", want: `line 5: row 3 ("Source: registry")`},
	{name: "ragged", text: "1,2,3\n4,5\n7,8,9\n", want: "f: line 2: the row has 2 fields where others have 3"},
	{name: "short first row", text: "1 2\n4 5 6\n7 8 9\n", want: "line 1: the row has 2 fields"},
	{name: "short named row", text: "a,1\nb,5,6\nc,8,9\n", want: "line 1"},
	{name: "empty cell", text: ",x,y\na,1,\nb,3,4\n", want: `line 2: row 1 ("a"), column 2 ("y") has no value`},
	{name: "missing in the first row", text: "1,NA\n3,4\n", want: "line 1: row 1, column 2 has no value"},
	{name: "word in the first row", text: "1,x,3\n4,5,6\n", want: "--header"},
	{name: "pandas with no index", text: "0,1,2\n5,0,7\n", want: "--header yes or --header no"},
	{name: "empty first cell", text: ",9,2\n7,3,4\n5,1,1\n", want: "--header"},
	{name: "header alone", text: "x,y\n", want: "a header but no rows"},
	{name: "years", text: "kind,2001,2002\na,1,2\nb,3,4\n", want: "--header"},
	{name: "numbered rows", text: "dose,x,y\n1,5,6\n2,3,4\n3,1,1\n", want: "--row-names yes or --row-names no"},
	{name: "thousands or decimals", text: "1,000\t2\n3\t4\n", want: `line 1: "1,000" may have decimals or thousands: give --decimal`},
	{name: "crosstab", text: "treated,no,yes\n0,2,1\n1,1,3\n", want: "--row-names yes or --row-names no"},
	{name: "crosstab with gaps", text: "cyl,f,m\n4,2,1\n6,2,1\n8,1,2\n", want: "--row-names yes or --row-names no"},
	{name: "years above no names", text: "2001,2005\n1,2\n3,4\n", want: "--header"},
	{name: "pandas with no header", text: "0,3,4\n1,1,9\n2,5,5\n", want: "--row-names"},
	{name: "every pair of levels", text: "dose,age,patients\n1,20,3\n2,20,4\n1,30,5\n2,30,1\n", want: "--factors 1,2"},
	{name: "repeated names", text: "sex,dose,patients\nf,1,3\nf,2,4\nm,1,5\n", want: "--factors 1,2"},
	{name: "ages are no counts", text: "r,c,age\na,x,30\na,x,41\nb,y,25\n", want: "may or may not hold counts"},
	{name: "wrong totals", text: ",x,y\na,5,0\nb,2,3\nTotal,7,4\n", want: "--totals yes or --totals no"},
	{name: "totals first", text: ",x,y\nTotal,7,3\na,5,0\nb,2,3\n", want: "totals come last"},
	{name: "totals in German", text: germanTotals, want: "--totals yes or --totals no"},
	{name: "a column of sums", text: "x,y,z\n120,35,155\n64,80,144\n31,12,43\n", want: "column 3 (\"z\") is the sum of the rest"},
	{name: "a row of sums", text: "x,y,z\n120,64,31\n35,80,12\n155,144,43\n", want: "row 3 is the sum of the rest"},
	{name: "numbers beside one column", text: "dose,cases\n1,5\n2,3\n3,1\n", want: "--row-names yes or --row-names no"},
	{name: "observations under a title", text: titledObservations, want: "--factors group,result or --factors 1,2"},
	{name: "observations of years", text: "x,y\n2004,blue\n2002,red\n2004,red\n", want: "--factors 1,2"},
	{name: "one factor twice", text: observations, opts: TableOptions{Factors: []string{"1", "group"}}, want: "needs two factors"},
	{name: "infinite count", text: "r,c,Freq\na,x,Inf\nb,y,1\n", want: "line 2: a row in long form needs"},
	{name: "names alone", text: "a\nb\n", opts: TableOptions{Header: No, RowNames: Yes}, want: "no numbers"},
	{name: "remarks", text: ",x,y,remark\na,5,0,checked\nb,2,3,\n", want: `column 3 ("remark") holds no numbers`},
	{name: "numbered row like a comment", text: ",x,y\na,5,0\n#2,2,3\n", want: "may be a comment or a row"},
	{name: "open quote", text: "1,2\n\"a,3\n", want: "line 2: a quote is not closed"},
	{name: "three factors", text: "r,c,s,n\na,x,f,1\na,x,m,2\nb,y,f,4\n", want: "--factors"},
	{name: "outside", text: "%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 1\n", want: "line 3: row \"3\""},
	{name: "false fraction", text: "%%MatrixMarket matrix coordinate real general\n% oddwalk exact 0.5 1/3\n1 1 1\n1 1 0.5\n", want: "not a rounding"},
	{name: "JSON", text: "[[1,0],[0,1]]", want: "JSON"},
}

func TestReadTable(t *testing.T) {
	for _, c := range goodTables {
		if table, err := ReadTable(strings.NewReader(c.text), "f", c.opts); err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := entries(table); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	for _, c := range badTables {
		_, err := ReadTable(strings.NewReader(c.text), "f", c.opts)
		wantError(t, c.name, withSettings(err), c.want)
	}
}

// withSettings adds to a question the settings that answer it.
func withSettings(err error) error {
	question, ok := errors.AsType[*Question](err)
	if !ok {
		return err
	}
	var settings []string
	for _, answer := range question.Answers {
		settings = append(settings, strings.TrimSpace("--"+answer.Option+" "+answer.Value))
	}
	return fmt.Errorf("%w: give %s", err, strings.Join(settings, " or "))
}

func TestReadings(t *testing.T) {
	for text, want := range map[string]string{
		"1 2\n3 4\n":                        "2×2 table, total 10",
		"x,y\n1,2\n3,4\n":                   "2×2 table, total 10, with a header",
		"treated,x,y,z\na,1,2,1\nb,0,3,1\n": "2×3 table, total 8, rows named by `treated`",
		observations:                        "2×2 table, total 8, from long form: rows counted by `group` and `result`",
	} {
		if got := mustRead(t, text, TableOptions{}).Reading; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTypedFractionsAreKnown(t *testing.T) {
	for text, want := range map[string]bool{
		"1/2 1/2\n1 0\n": true, "0.5 0.5\n1 0\n": false, "from,to,p\na,a,1/2\na,b,1/2\nb,a,1\n": true,
	} {
		if got := mustRead(t, text, square).fractions; got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func mustRead(t *testing.T, text string, opts TableOptions) *Table {
	t.Helper()
	table, err := ReadTable(strings.NewReader(text), "f", opts)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return table
}

func TestCountsAndBinary(t *testing.T) {
	table := mustRead(t, "2,0\n0,3\n", TableOptions{})
	var counts [2][2]int
	keep := func(i, j, count int) { counts[i][j] = count }
	if err := table.EachCount(false, keep); err != nil || counts != [2][2]int{{2, 0}, {0, 3}} {
		t.Errorf("got %v, %v", counts, err)
	}
	wantError(t, "counts for 0/1", table.EachCount(true, keep), "f: line 1: row 1, column 1 is 2, but every entry must be 0 or 1")
	for _, cell := range []string{"0.5", "-1", "1e30"} {
		err := mustRead(t, "1,1\n1,"+cell, TableOptions{}).EachCount(false, keep)
		wantError(t, cell, err, "row 2, column 2")
	}
}

func TestStochastic(t *testing.T) {
	const third = "0.3333333333333333"
	for _, c := range []struct {
		name, text           string
		normalize, transpose bool
		want, note, err      string
	}{
		{name: "exact", text: "1/3 2/3\n1 0", want: "[] [] 1/3 2/3; 1 0"},
		{name: "rounded", text: "0.5 0.51\n0.33 0.66", err: "row 1 sums to 1.01, row 2 sums to 0.99: give --normalize"},
		{name: "rescaled", text: "0.5 0.5\n0.33 0.66", normalize: true, want: "[] [] 1/2 1/2; 1/3 2/3", note: "rescaled"},
		{name: "printed", text: third + " 0.6666666666666666\n0.16666666666666666 0.8333333333333334", want: "[] [] 1/3 2/3; 1/6 5/6", note: "printed floats"},
		{name: "tiny rates", text: "1 1e-20\n0 1", want: "[] [] 99999999999999999999/100000000000000000000 1/100000000000000000000; 0 1", note: "diagonal"},
		{name: "transposed", text: "0.9 0.5\n0.1 0.5", err: "give --transpose"},
		{name: "transposed and rounded", text: "0.9 0.5\n0.11 0.5", err: "give --transpose"},
		{name: "turned", text: "0.9 0.5\n0.1 0.5", transpose: true, want: "[] [] 9/10 1/10; 1/2 1/2"},
		{name: "turned in vain", text: "0.9 0.1\n0.5 0.5", transpose: true, err: "should not be transposed"},
		{name: "negative", text: "1 0\n1.5 -0.5", normalize: true, err: "line 2: row 2, column 2 is -0.5"},
		{name: "not square", text: "1 0 0\n0 1 0", err: "2 rows and 3 columns"},
		{name: "zero row", text: "1 0\n0 0", normalize: true, err: "row 2 is all 0"},
		{name: "columns in another order", text: ",b,a\na,1,0\nb,1/4,3/4", want: "[a b] [a b] 0 1; 3/4 1/4", note: "order"},
		{name: "a state called all", text: ",a,all\na,1/2,1/2\nall,1/2,1/2", want: "[a all] [a all] 1/2 1/2; 1/2 1/2"},
		{name: "repeated name", text: "a,1,0\na,0,1", err: "name of an earlier row"},
	} {
		table := mustRead(t, c.text, square)
		before := entries(table)
		m, err := table.Stochastic(c.normalize, c.transpose)
		switch {
		case entries(table) != before:
			t.Errorf("%s: the table was changed", c.name)
		case c.err != "":
			wantError(t, c.name, withSettings(err), c.err)
		case err != nil:
			t.Errorf("%s: %v", c.name, err)
		case entries(m) != c.want || (c.note == "") != (m.Notes == nil) || !strings.Contains(fmt.Sprint(m.Notes), c.note):
			t.Errorf("%s: got %s with the notes %q", c.name, entries(m), m.Notes)
		}
	}
}

func TestReadColumns(t *testing.T) {
	for _, text := range []string{
		"name,x,y\nann,1.5,-Inf\nbob,2,3\n",
		"Survey;;\n\nname;x;y\n\"Smith; A\";1,5;-inf\nbob;2;3\n",
		"\"x\" \"y\"\n\"1\" 1.5 -Inf\n\"2\" 2 3\n",
		"id,x,y\na,1.5,-Inf\nb,2,3\nTotal,3.5,\n",
		"# x y\n1.5 -inf\n2 3\n",
	} {
		f, err := ReadFrame(strings.NewReader(text), "f", TableOptions{}, "y", "x")
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := fmt.Sprint(f.Columns); got != "[{y [<nil> 3/1] [-1 0]} {x [3/2 2/1] [0 0]}]" {
			t.Errorf("%q: got %s", text, got)
		}
	}
	for text, want := range map[string]string{
		"a,b\n1,2\n":                       `no column "x"; the columns are "a", "b"`,
		"x,b\n1,2\nNA,3\n":                 `line 3: row 2 has no value ("NA") in the column "x"`,
		"x,b\n1,2\nlow,3\n":                `line 3: row 2, column "x"`,
		"b,x\n-,-\n1,2\n":                  "line 2 is a row of units",
		"b,x\na,1\nb,5\nTotal,6\nMean,3\n": "line 4: the row \"Total\" holds the sums",
		"b,x\na,1\nb,5\nmean,3\nsd,2.8\n":  "line 4: the row \"mean\" holds the sums or means",
		"b,x\na,1\nb,5\n,6\n":              "line 4: the row \"\" holds the sums",
		"b,x\na,1\na,5\na Total,6\nb,2\nb Total,2\nGrand Total,8\n": "line 4: the row \"a Total\" holds the sums",
		"b,x\na,1\nTotal Recall,2\n":                                "holds no sum",
		"0,1,2\n5,6,7\n":                                            "names of the columns or a row of data",
		"kind,2001,2002\na,1,2\nb,3,4\n":                            "names of the columns or a row of data",
		"Table 2\nAnn 7 8\nBo 14 6\n":                               "it is a header or is cut short",
		"x,x\n1,2\n":                                                "several columns",
		"x,b\n1,2\n3,4\n5\n":                                        "line 4",
	} {
		_, err := ReadFrame(strings.NewReader(text), "f", TableOptions{}, "x")
		wantError(t, text, err, want)
	}
}

func TestARatingOfAverageIsAnObservation(t *testing.T) {
	for text, want := range map[string]int{
		"rating,x,y\nGood,1,2\nAverage,2,9\nPoor,3,4\nTotal,6,15\n":          3,
		"rating,x,year\nGood,1,2020\nPoor,3,2020\nAverage,9,2020\n":          3,
		"name,x,rating\na,1,Good\nb,3,Poor\nc,2,Average\n":                   3,
		"name,x,y\na,1,2\nb,2,9\nc,4,3\nAverage,2.33,4.67\n":                 3,
		"site,group,x\nn,ctl,0\ns,trt,0\n,ctl,0\nn,trt,1\n":                  4,
		"method,x\nknn,0.91\nknn,0.93\nmean,0.92\nmean,0.9\n":                4,
		"site,x\nn,0\ns,1\n,1\n":                                             3,
		"name,x,y\nGood,1,2\nPoor,3,4\nAverage,2,3\nAverage,5,1\nGood,1,1\n": 5,
		"name,x,y\na,1,2\nb,2,9\nc,4,3\nd,1,1\nmean,2,3.75\nsum,10,18.75\n":  4,
	} {
		f, err := ReadFrame(strings.NewReader(text), "f", TableOptions{}, "x")
		if err != nil || len(f.Lines) != want {
			t.Errorf("%q: got %v, %v, want %d rows", text, f, err, want)
		}
	}
}

func TestWrittenMatricesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	huge := new(big.Int).Exp(big.NewInt(10), big.NewInt(40), nil)
	for trial := range 600 {
		n := 1 + random.IntN(5)
		want := &Table{Cols: n, Rows: make([][]Cell, n)}
		for i, k := range random.Perm(len(awkwardLabels))[:n] {
			want.RowNames = append(want.RowNames, []string{awkwardLabels[k], fmt.Sprint(k)}[trial%2])
			for j := range n {
				if j == (i+1)%n || random.IntN(2) == 0 { // near neighbours, which round to the same float
					want.Rows[i] = append(want.Rows[i], Cell{int32(j), new(big.Rat).SetInt(new(big.Int).Add(huge, big.NewInt(random.Int64N(3))))})
				}
			}
			total := sum(want.Rows[i])
			for _, c := range want.Rows[i] {
				c.Value.Quo(c.Value, total)
			}
		}
		want.ColNames = want.RowNames
		m := Matrix{Rows: n, Cols: n, RowNames: want.RowNames, ColNames: want.RowNames, Transitions: true, Row: func(i int) []Cell { return want.Rows[i] }}
		for _, format := range []string{"csv", "mtx"} {
			var text bytes.Buffer
			if err := WriteMatrix(&text, m, format); err != nil {
				t.Fatal(err)
			}
			got, err := mustRead(t, text.String(), square).Stochastic(false, false)
			if err != nil || entries(got) != entries(want) || !slices.Equal(got.RowNames, want.RowNames) || got.Notes != nil {
				t.Fatalf("%s\nreads back as %v, %v", &text, got, err)
			}
		}
	}
}

func matrixOf(counts [][]int64, rowNames, colNames []string) Matrix {
	rows := make([][]Cell, len(counts))
	for i, row := range counts {
		for j, n := range row {
			if n != 0 {
				rows[i] = append(rows[i], Cell{int32(j), big.NewRat(n, 1)})
			}
		}
	}
	return Matrix{Rows: len(rows), Cols: len(counts[0]), RowNames: rowNames, ColNames: colNames, Row: func(i int) []Cell { return rows[i] }}
}

func TestCountsReadBack(t *testing.T) {
	for _, format := range []string{"csv", "mtx"} {
		var text bytes.Buffer
		if err := WriteMatrix(&text, matrixOf([][]int64{{5, 0, 7}, {2, 3, 9}}, []string{"a", "b"}, []string{"x", "y", "z"}), format); err != nil {
			t.Fatal(err)
		}
		if got := entries(mustRead(t, text.String(), TableOptions{})); got != namedTable {
			t.Errorf("%s reads back as %s", format, got)
		}
	}
}

func TestEscapes(t *testing.T) {
	var text bytes.Buffer
	w := NewCSVWriter(&text)
	if err := w.Write([]string{"=1+1", "-1/3", "-2+3", "@a", "'=b", "'c", "#d", `e"`, "-1e-5"}); err != nil || w.Flush() != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		text.String():                 `'=1+1,-1/3,'-2+3,'@a,''=b,'c,"#d","e""",-1e-5` + "\n",
		quoteDOT(`<b>"\N&`):           `"<b>\"\\N&amp;"`,
		EscapeLaTeX(`a_b% \input{x}`): `a\_b\% \textbackslash{}input\{x\}`,
		EscapeLaTeX("[é--λ中³"):        `{[}\'{e}-{}-$\lambda$\texttt{U+4E2D}$^3$`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestObservationsWithANumericOutcomeAreNotOneColumn(t *testing.T) {
	for text, chosen := range map[string]string{
		"arm,cured\ndrug,1\ndrug,0\nsham,0\nsham,0\ndrug,1\n":                   "1,2",
		"arm,cured\ndrug,True\ndrug,False\nsham,False\nsham,False\ndrug,True\n": "1,2",
		",arm,cured\n0,drug,1\n1,drug,0\n2,sham,0\n3,sham,0\n4,drug,1\n":        "2,3",
	} {
		_, err := ReadTable(strings.NewReader(text), "f", TableOptions{})
		wantError(t, text, withSettings(err), "--factors "+chosen)
		got := entries(mustRead(t, text, TableOptions{Factors: strings.Split(chosen, ",")}))
		if !strings.HasSuffix(got, "] 2 1; 0 2") {
			t.Errorf("%q: got %s", text, got)
		}
	}

	rows := strings.Repeat("1,1\n1,0\n0,0\n", 4)
	_, err := ReadTable(strings.NewReader("treated,cured\n"+rows), "f", TableOptions{})
	wantError(t, "two binary factors", withSettings(err), "--factors 1,2")
	for _, header := range []string{"", "site1,site2\n"} {
		if got := mustRead(t, header+rows, TableOptions{}); len(got.Rows) != 12 {
			t.Errorf("under %q: got %s", header, entries(got))
		}
	}
}

func BenchmarkObservations(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	var file strings.Builder
	file.WriteString("group,outcome\n")
	for range 500_000 {
		fmt.Fprintf(&file, "group%d,outcome%d\n", random.IntN(5), random.IntN(3))
	}
	b.SetBytes(int64(file.Len()))
	for b.Loop() {
		if _, err := ReadTable(strings.NewReader(file.String()), "f", TableOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
