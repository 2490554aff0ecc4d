package format

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/encoding/graph6"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// describe spells a graph as its labels, then its edges, with any weights.
func describe(f *GraphFile) string {
	g, mark := f.Graph, "-"
	if g == nil {
		g, mark = &graphs.Graph{N: f.Digraph.N, Edges: f.Digraph.Arcs, Labels: f.Digraph.Labels}, ">"
	}
	var labels, edges []string
	for v := range g.N {
		labels = append(labels, g.Labels.At(v))
	}
	for i, e := range g.Edges {
		if edges = append(edges, labels[e.U]+mark+labels[e.V]); g.Weights != nil {
			edges[i] += ":" + g.Weights[i].RatString()
		}
	}
	return strings.Join(labels, "|") + " / " + strings.Join(edges, " ")
}

type graphCase struct {
	name, text string
	opts       GraphOptions
	want       string // the graph, or part of the error
}

const (
	path012 = "0|1|2 / 0-1 1-2"
	path123 = "1|2|3 / 1-2 2-3"
	pathABC = "a|b|c / a-b b-c"
)

var (
	weights = GraphOptions{Weights: true}
	arcs    = GraphOptions{Directed: true}
)

const everyPair = "from,to,Freq\na,b,1\na,c,0\nb,c,2\n"

// star returns a header, and under it the adjacency matrix of a star on six vertices.
func star(header string) string {
	return header + "\n0,1,1,1,1,1\n" + strings.Repeat("1,0,0,0,0,0\n", 5)
}

var goodGraphs = []graphCase{
	{name: "vertices named like ends", text: star("hub,source,target,Count,x,y"),
		want: "hub|source|target|Count|x|y / hub-source hub-target hub-Count hub-x hub-y"},
	{name: "numbered vertices", text: star("hub,E1,E2,E3,x,z"), want: "hub|E1|E2|E3|x|z / hub-E1 hub-E2 hub-E3 hub-x hub-z"},
	{name: "R's names for numbers", text: "\"\",\"X0\",\"X1\",\"X2\"\n\"0\",0,1,0\n\"1\",1,0,1\n\"2\",0,1,0\n",
		want: "X0|X1|X2 / X0-X1 X1-X2"},
	{name: "rows of weight 0 left out", text: everyPair, opts: GraphOptions{Columns: []string{"1", "2", "3"}}, want: pathABC},
	{name: "rows of weight 0 kept", text: everyPair, opts: GraphOptions{Columns: []string{"1", "2"}}, want: "a|b|c / a-b a-c b-c"},
	{name: "stacked matrix", text: ",,0\na,a,0\na,b,2\nb,a,2\nb,b,0\n", opts: weights, want: "a|b / a-b:2"},
	{name: "no weight in any cell", text: "from,to,weight\na,b,\nb,c,\n", opts: weights, want: pathABC},
	{name: "empty weight that is dropped", text: "from,to,weight\na,b,\nb,c,2\n", want: pathABC},
	{name: "vertex among weights", text: "from,to,weight\na,b,2\nc,,\n", opts: weights, want: "a|b|c / a-b:2"},
	{name: "two states from pandas", text: ",from,to,n\n0,0,1,3\n1,1,0,2\n", want: "0|1 / 0-1"},
	{name: "words to numbers", text: "who,club,weight\nann,1,3\nbob,1,2\n", want: "ann|1|bob / ann-1 1-bob"},
	{name: "dyads that are ties", text: "from,to,tie\na,b,TRUE\na,c,FALSE\nb,c,TRUE\n",
		opts: GraphOptions{Columns: []string{"1", "2", "3"}}, want: pathABC},
	{name: "a mark on some edges", text: "from,to,kin\na,b,0\nb,c,1\nc,d,0\n", want: "a|b|c|d / a-b b-c c-d"},
	{name: "Namibia without quotes", text: "from,to\nZA,NA\n", want: "ZA|NA / ZA-NA"},
	{name: "Gephi's triangle", text: "Source,Target,Id\na,b,0\na,c,1\nb,c,2\n", want: "a|b|c / a-b a-c b-c"},
	{name: "truths as weights", text: "a,b,True\na,c,False\nb,c,True\n",
		opts: GraphOptions{Weights: true, Columns: []string{"1", "2", "3"}}, want: "a|b|c / a-b:1 b-c:1"},
	{name: "weights beside a mark", text: "from,to,weight,kin\na,b,5,False\na,c,2,True\nb,c,7,True\n", opts: weights,
		want: "a|b|c / a-b:5 a-c:2 b-c:7"},
	{name: "times from 0", text: "a b 5 0\na c 2 1\nb c 7 2\n", want: "a|b|c / a-b a-c b-c"},
	{name: "log of contacts", text: "from,to,hour\na,b,0\nb,a,1\nb,c,2\nc,b,3\n", want: pathABC},
	{name: "semicolon in quotes", text: "\"a;\" a\na b\nb \"a;\"\n", want: "a;|a|b / a;-a a;-b a-b"},
	{name: "igraph's frame", text: "edge ID,source,target\n0,0,1\n1,1,2\n", opts: weights, want: path012},
	{name: "row numbers beside words", text: "0,a,b\n1,b,c\n", want: pathABC},
	{name: "a shuffled tree", text: "3,1,2\n1,0,4\n5,2,1\n2,0,3\n4,1,1\n", want: "0|1|2|3|4|5 / 0-1 0-2 1-3 1-4 2-5"},
	{name: "colons in labels", text: "a: b:\nb: c:\n", opts: GraphOptions{Format: "adjlist"}, want: "a:|b:|c: / a:-b: b:-c:"},
	{name: "Markdown", text: "| from | to |\n|---|---|\n| a | b |\n| b | c |\n", want: pathABC},
	{name: "size above a matrix", text: "3\n0 1 0\n1 0 1\n0 1 0\n", want: path012},
	{name: "colons", text: "1: 2\n2: 1 3\n3: 2\n", opts: GraphOptions{Format: "adjlist"}, want: path123},
	{name: "arrows", text: "a -> b\nb -> c\n", opts: GraphOptions{Columns: []string{"1", "3"}}, want: pathABC},
	{name: "empty columns", text: "1,2,,,,,\n2,3,,,,,\n", want: path123},
	{name: "Namibia", text: "\"from\",\"to\"\n\"ZA\",\"NA\"\n", want: "ZA|NA / ZA-NA"},
	{name: "a matching", text: "0,1\n2,3\n4,5\n", want: "0|1|2|3|4|5 / 0-1 2-3 4-5"},
	{name: "plain", text: "0 1\n1 2\n", want: path012},
	{name: "comments and CRLF", text: "# x\r\n% y\r\n\r\n0\t1\r\n1  2 # z\r\n", want: path012},
	{name: "old Mac", text: "0 1\r1 2", want: path012},
	{name: "numeric order", text: "10 -3\n9 10\n", want: "-3|9|10 / -3-10 9-10"},
	{name: "huge labels", text: "100000000000000000000 5\n5 99999999999999999999\n", want: "5|99999999999999999999|100000000000000000000 / 5-99999999999999999999 5-100000000000000000000"},
	{name: "order of appearance", text: "z 1\n1 a\n", want: "z|1|a / z-1 1-a"},
	{name: "both ways and a loop", text: "1 2\n2 1\n2 2\n2 3\n", want: path123},
	{name: "hash inside", text: "C# F#\nF# a#b\n", want: "C#|F#|a#b / C#-F# F#-a#b"},
	{name: "spaces in tsv", text: "New York\tSan José\nSan José\tOslo\n", want: "New York|San José|Oslo / New York-San José San José-Oslo"},
	{name: "networkx", text: "0 1 {}\n1 2 {'colour': 'r', 'weight': np.float64(0.5)}\n", opts: weights, want: "0|1|2 / 0-1:1 1-2:1/2"},
	{name: "networkx grid", text: "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", want: "(0, 0)|(0, 1)|(1, 1) / (0, 0)-(0, 1) (0, 1)-(1, 1)"},
	{name: "numpy", text: "0.000e+00 1.000e+00\n1.000e+00 2.000e+00\n", want: path012},
	{name: "header", text: "source,target\na,b\nb,c\n", want: pathABC},
	{name: "unusual header", text: "left,right\n1,2\n2,3\n", want: path123},
	{name: "header by its weight", text: "left;right;strength\na;b;0,5\nb;c;2\n", opts: weights, want: "a|b|c / a-b:1/2 b-c:2"},
	{name: "tree with weights", text: "child,parent,weight\n2,1,4\n3,1,1\n5,2,2\n6,2,1\n8,3,1\n",
		want: "1|2|3|5|6|8 / 1-2 1-3 2-5 2-6 3-8"},
	{name: "columns in another order", text: ",C,A,B\na,0,0,1\nb,1,1,0\nc,0,0,1\n", opts: GraphOptions{Format: "adjacency"},
		want: pathABC},
	{name: "index from pandas", text: ",source,target\n0,a,b\n1,b,c\n", opts: weights, want: pathABC},
	{name: "index at the end", text: "w,from,to,\n2,a,b,0\n3,b,c,1\n", opts: weights, want: "a|b|c / a-b:2 b-c:3"},
	{name: "gephi", text: "Id,Target,Source,Type,Weight\n0,b,a,Directed,1\n1,c,b,Directed,1\n", opts: arcs, want: "a|b|c / a>b b>c"},
	{name: "write.csv", text: "\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",2,3\n\"3\",1,2\n", want: path123},
	{name: "write.table", text: "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", want: pathABC},
	{name: "title", text: "My network,\n,\nfrom,to\na,b\nb,c\n", want: pathABC},
	{name: "names like a header", text: "v1 v2\nv3 v4\n", want: "v1|v2|v3|v4 / v1-v2 v3-v4"},
	{name: "two encodings of one accent", text: "```\n\u00e9 a\ne\u0301 b\n```\n", want: "é|a|b / é-a é-b"},
	{name: "isolated vertex", text: "0 1\n1 2\n3\n", want: "0|1|2|3 / 0-1 1-2"},
	{name: "isolated by SNAP", text: "# Nodes: 4 Edges: 2\n0 1\n1 2\n", want: "0|1|2|3 / 0-1 1-2"},
	{name: "sizes", text: "4 2\n1 2\n2 3\n", opts: GraphOptions{Header: Yes}, want: "1|2|3|4 / 1-2 2-3"},
	{name: "not sizes", text: "4 2\n1 2\n2 3\n", opts: GraphOptions{Header: No}, want: "1|2|3|4 / 1-2 2-3 2-4"},
	{name: "two-mode KONECT", text: "% bip unweighted\n1 1\n1 2\n", want: "r1|c1|c2 / r1-c1 r1-c2"},
	{name: "KONECT's sizes", text: "% sym unweighted\n% 2 4 4\n1 2\n2 3\n", want: "1|2|3|4 / 1-2 2-3"},
	{name: "KONECT's two sizes", text: "% bip unweighted\n% 1 1 2\n1 1\n", want: "r1|c1|c2 / r1-c1"},
	{name: "KONECT's blanks and tabs", text: "% asym\n1 2\t5\n2\t3\t7\n3\t1\t2\n", opts: weights, want: "1|2|3 / 1-2:5 1-3:2 2-3:7"},
	{name: "undirected by SNAP", text: "# Undirected graph: x\n0 1\n", opts: arcs, want: "0|1 / 0>1 1>0"},
	{name: "counted edge like a header", text: "# Nodes: 4 Edges: 2\nfrom to\nann bob\n", want: "from|to|ann|bob / from-to ann-bob"},
	{name: "header under a count", text: "# Nodes: 3 Edges: 2\nfrom to\n0 1\n1 2\n", want: path012},
	{name: "addresses", text: "10.0.0.1 10.0.0.2\n", want: "10.0.0.1|10.0.0.2 / 10.0.0.1-10.0.0.2"},
	{name: "chosen columns", text: "x,p,q,n\n9,a,b,2\n9,b,c,3\n", opts: GraphOptions{Weights: true, Columns: []string{"p", "3", "n"}},
		want: "a|b|c / a-b:2 b-c:3"},
	{name: "adjacency from R and Excel", text: "a,b,c,\na,0,1,0\nb,1,0,1\nc,0,1,0\n", want: pathABC},
	{name: "adjacency under numbers", text: "10,17,24\n0,2,9\n2,0,0\n9,0,0\n", opts: GraphOptions{Format: "adjacency", Weights: true},
		want: "10|17|24 / 10-17:2 10-24:9"},
	{name: "equal repeats", text: "a b 2\nb a 2\nb c 3\n", opts: weights, want: "a|b|c / a-b:2 b-c:3"},
	{name: "parallel edges", text: "a b 2\nb a 1\nb c 3\nc d 0\n", opts: weights, want: "a|b|c|d / a-b:3 b-c:3"},
	{name: "three weighted edges", text: "0 1 1\n1 2 1\n2 0 1\n", want: "0|1|2 / 0-1 0-2 1-2"},
	{name: "adjacency", text: "0 1 0\n1 0 1\n0 1 0\n", want: path012},
	{name: "adjacency with names", text: ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", want: pathABC},
	{name: "adjacency from pandas", text: ",1,2,3\n1,0.0,2.0,0.0\n2,2.0,0.0,1.0\n3,0.0,1.0,0.0\n", opts: weights, want: "1|2|3 / 1-2:2 2-3:1"},
	{name: "directed adjacency", text: "0 1 0\n0 0 1\n1 0 0\n", opts: arcs, want: "0|1|2 / 0>1 1>2 2>0"},
	{name: "biadjacency", text: "1 1\n", opts: GraphOptions{Format: "biadjacency"}, want: "r1|c1|c2 / r1-c1 r1-c2"},
	{name: "adjlist", text: "1 0 2\n2\n", opts: GraphOptions{Format: "adjlist"}, want: path012},
	{name: "graph6", text: ">>graph6<<Bg\n", want: path012},
	{name: "sparse6 of the specification", text: ":Fa@x^\n", want: "0|1|2|3|4|5|6 / 0-1 0-2 1-2 5-6"},
	{name: "digraph6 of the specification", text: "&DI?AO?\n", opts: arcs, want: "0|1|2|3|4 / 0>2 0>4 3>1 3>4"},
	{name: "DIMACS", text: "c x\np edge 4 2\ne 1 2\ne 2 3\n", want: "1|2|3|4 / 1-2 2-3"},
	{name: "DIMACS count is off", text: "p edge 3 7\ne 1 2\ne 2 3\n", opts: GraphOptions{Header: No}, want: path123},
	{name: "DIMACS counts too few", text: "p edge 3 1\ne 1 2\ne 2 3\n", want: path123},
	{name: "Pajek", text: "*Vertices 3\n1 \"a\"\n2 \"b\" 0.1 0.2\n3 c\n*Edges\n1 2\n2 3\n", want: pathABC},
	{name: "Pajek's lists", text: "*vertices 3\n*arcslist\n2 1 3\n", opts: arcs, want: "1|2|3 / 2>1 2>3"},
	{name: "Pajek's two-mode matrix", text: "*Vertices 3 1\n*Matrix\n2 3\n", opts: weights, want: "1|2|3 / 1-2:2 1-3:3"},
	{name: "METIS", text: "% x\n4 2\n2\n1 3\n2\n\n", want: "1|2|3|4 / 1-2 2-3"},
	{name: "METIS with weights", text: "3 2 11\n9 2 5\n9 1 5 3 7\n9 2 7\n", opts: weights, want: "1|2|3 / 1-2:5 2-3:7"},
	{name: "LGL", text: "# a\nb\n# b\nc\n", opts: GraphOptions{Format: "lgl"}, want: pathABC},
	{name: "multiline lists", text: "a 1\nb {}\nb 1\nc {}\nc 0\n", want: pathABC},
	{name: "D3", text: `{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 0, "target": 1, "value": 2}]}`,
		opts: weights, want: "a|b / a-b:2"},
	{name: "DIMACS counts twice", text: "p col 3 4\ne 1 2\ne 2 3\n", want: path123},
	{name: "one triangle", text: "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n", opts: arcs, want: "1|2|3 / 1>2 2>1 2>3 3>2"},
	{name: "banner alone", text: "%%MatrixMarket matrix coordinate pattern symmetric\n%3 3 2\n2 1\n3 2\n", want: path123},
	{name: "GraphML", opts: weights, want: "a|b|c / a-b:7 b-c:2", text: `<g:graphml xmlns:g="x"><g:key id="w" for="edge" attr.name="weight"><g:default>7</g:default></g:key>
		<g:key id="n" for="node" attr.name="name"/><g:graph><g:node id="0"><g:data key="n">a</g:data></g:node><g:node id="1"><g:data key="n">b</g:data></g:node>
		<g:node id="2"><g:data key="n">c</g:data></g:node><g:edge source="0" target="1"/><g:edge source="1" target="2"><g:data key="w"> 2 </g:data></g:edge></g:graph></g:graphml>`},
	{name: "GML", opts: arcs, want: "a&|b / b>a&", text: "Creator \"x [\"\ngraph\n[ edge [ source 2 target 1 ] directed 1 # c\n node [ id 1 label \"a&amp;\" graphics [ id 9 ] ] node [ id 2 label \"b\" ] ]"},
	{name: "DOT", opts: weights, want: "a|b|c d|e / a-b:2 b-c d:2 b-e:2", text: "/* it's \" */ strict graph G { edge [weight=2]; a:n -- b -- {\"c d\" e} }"},
}

var badGraphs = []graphCase{
	{name: "rows of weight 0", text: everyPair, want: "--edge-columns 1,2,3 --edge-columns 1,2"},
	{name: "pandas' header, repeated", text: "0,1\n0,1\n0,2\n1,2\n", want: "--header"},
	{name: "pandas' header above floats", text: "0,1,2\n0,2,0.5\n1,2,1.5\n2,3,0.25\n", want: "--header"},
	{name: "pandas' header, from 1", text: "0,1,2\n1,2,3\n1,5,3\n2,3,5\n3,4,7\n", want: "--header"},
	{name: "pandas' header, apart", text: "0,1\n10,20\n10,30\n", want: "--header"},
	{name: "sorted frame", text: "3,7,8\n0,7,9\n4,8,9\n1,9,10\n2,8,10\n", want: "--row-names"},
	{name: "R's missing value", text: "\"from\",\"to\"\n\"ann\",\"bob\"\n\"eve\",NA\n", want: "looks like a missing value"},
	{name: "colons", text: "1: 2 4\n2: 1 3\n3: 2 4\n4: 1 3\n", want: "--graph-format adjlist"},
	{name: "footnote", text: "ann bob\nbob cy\ncy ann\n\nSource: survey\n", want: "or a remark"},
	{name: "pairs in brackets", text: "(1,2),\n(2,3),\n(3,4),\n(4,2)\n", want: "take the brackets off"},
	{name: "arrows and weights", text: "a -> b 3\nb -> c 4\n", want: "--edge-columns 1,3,4"},
	{name: "dashes", text: "1 -- 2\n2 -- 3\n", want: "--edge-columns 1,3"},
	{name: "two sides, numbered", text: "woman,E1,E2,E3,E4,E5\nann,1,0,1,0,1\nbea,0,1,1,0,0\n", want: "--graph-format biadjacency"},
	{name: "two sides, tall", text: "site,oak,ash,elm,fir,yew\n" + strings.Repeat("a,1,0,3,0,2\n", 2*sampledRows),
		want: "--graph-format biadjacency"},
	{name: "empty", text: " \n", want: "f: the file is empty"},
	{name: "half an edge", text: "0 1\n1 2\n2\n", want: "line 3: an edge needs two ends"},
	{name: "cut in a line", text: "10 11\n11 12\n1", want: "line 3: an edge needs two ends"},
	{name: "header or edge", text: "person,friend\nann,bob\nbob,cy\n", want: "line 1: \"person friend\" may be a header or an edge --header yes"},
	{name: "sizes or edge", text: "4 2\n1 2\n2 3\n", want: "--header"},
	{name: "count or vertex", text: "3\n0 1\n1 2\n", want: "--header"},
	{name: "list or matrix", text: "0 1 2\n2 0 1\n1 2 0\n", want: "--graph-format edgelist --graph-format adjacency"},
	{name: "comment or row", text: "a,b\n#c,a\n", want: "line 2: \"#c a\" may be a comment or an edge --comments yes"},
	{name: "short matrix", text: "0 1 0 1\n1 0 1 0\n0 1 0 1\n", want: "not square"},
	{name: "adjacency lists", text: "0 1 2\n1 2\n", want: "adjlist"},
	{name: "names with spaces", text: "a b\nb c\nNew York a\n", want: "line 3: \"a\" is not a weight"},
	{name: "missing end", text: "#N/A,2\n2,3\n3,4\n", want: "looks like a missing value"},
	{name: "empty weight", text: "from,to,weight\na,b,\nb,c,2\n", opts: weights, want: "line 2: the cell for the weight"},
	{name: "empty weight, no header", text: "1\t2\t0.5\n2\t3\t\n", opts: weights, want: "line 2: the cell for the weight"},
	{name: "empty weight first", text: "w,from,to\n2,a,b\n,b,c\n", opts: weights, want: "line 3: the cell for the weight"},
	{name: "neighbours padded by Excel", text: "1,2,3\n2,3,\n3,4,\n4,5,6\n", opts: weights, want: "--graph-format adjlist"},
	{name: "lower triangle", text: "0\n1 0\n1 1 0\n0 1 1 0\n", want: "some rows have two fields and some more"},
	{name: "named rows, no header", text: "ann,3,2,4\nbob,1,0,5\n", want: "--graph-format biadjacency"},
	{name: "MATLAB's rows", text: "1,2;\n2,3;\n3,1;\n", want: "take the semicolon off"},
	{name: "readr's missing value", text: "from,to\nann,bob\neve,NA\n", want: "looks like a missing value"},
	{name: "melted truths", text: "Var1,Var2,value\na,b,TRUE\nb,c,FALSE\n", want: "--edge-columns 1,2,3 --edge-columns 1,2"},
	{name: "dyads", text: "from,to,tie\na,b,1\na,c,0\nb,c,1\n", want: "column 3 may say which are edges"},
	{name: "dyads with no header", text: "a b 1\na c 0\nb c 1\n", want: "column 3 may say which are edges"},
	{name: "melted presences", text: ",from,to,seen\n0,a,x,True\n1,a,y,False\n2,b,x,True\n3,b,y,True\n",
		want: "--edge-columns 2,3,4 --edge-columns 2,3"},
	{name: "ties first", text: "linked,from,to\n1,a,b\n0,a,c\n1,b,c\n", want: "--edge-columns 2,3,1 --edge-columns 2,3"},
	{name: "empty truth", text: "from,to,weight\na,b,True\nb,c,\n", opts: weights, want: "line 3: the cell for the weight"},
	{name: "word for a weight", text: "a,b,low\nb,c,2\nc,a,1\nd,a,1\n", opts: GraphOptions{Weights: true, Header: No}, want: "line 1: the weight"},
	{name: "two sides", text: ",x,y\na,0,1\nb,1,1\n", want: "biadjacency"},
	{name: "METIS", text: "4 4\n2 4\n1 3\n2 4\n1 3\n", want: "METIS"},
	{name: "LGL or comments", text: "# a\nb\n# b\nc\n", want: "--graph-format lgl"},
	{name: "letters that may be a header", text: "u v\na b\nb c\n", want: "--header"},
	{name: "path or matrix", text: "0 1 2\n1 2 3\n2 3 4\n3 4 5\n", want: "an edge list or an adjacency matrix"},
	{name: "path or matrix, with a title", text: "My graph of four edges\n0 1 2\n1 2 3\n2 3 4\n3 4 5\n", want: "an edge list or an adjacency matrix"},
	{name: "two numbered edges", text: "0,100,107\n1,100,114\n", want: "--row-names"},
	{name: "a numbered path", text: "1,1,2,6\n2,2,3,3\n", want: "--row-names"},
	{name: "ids or vertices", text: "id,person,friend\n7,4,5\n3,5,6\n", want: "--row-names"},
	{name: "header twice", text: "from,to\n1,2\nfrom,to\n2,3\n", want: "line 3: the header is repeated"},
	{name: "one end twice", text: "1 2\n", opts: GraphOptions{Columns: []string{"1", "1"}}, want: "two different columns"},
	{name: "open dictionary", text: "1 2 {}\n2 3 {'weight': 1", want: "line 2: a { is not closed"},
	{name: "left of the margin", text: strings.Repeat(",a,b\n", sampledRows) + "c,d,e\n", want: "starts further left"},
	{name: "header alone", text: "source,target,weight\n", want: "a header but no edges"},
	{name: "an end is missing", text: "target,weight\na,1\nb,2\nc,2\n", want: "--edge-columns"},
	{name: "column with no name", text: "from,to,\na,b,0\nb,c,1\n", opts: weights, want: "column 3 (\"\") may or may not"},
	{name: "cycle or row numbers", text: "from to\n1 2 5\n2 3 7\n3 1 2\n", want: "--row-names"},
	{name: "lists with commas", text: "a,b,c\nb,c,d\nc,d\n", want: "column 3 also holds vertices"},
	{name: "short METIS", text: "3 2\n2\n1 3\n", opts: GraphOptions{Format: "metis"}, want: "cut short"},
	{name: "one-sided METIS", text: "3 1\n2\n\n1\n", opts: GraphOptions{Format: "metis"}, want: "does not list it back"},
	{name: "Pajek past its vertices", text: "*Vertices 2\n*Edges\n1 3\n", want: "line 3: \"3\" is not one of"},
	{name: "Pajek within a side", text: "*Vertices 3 2\n*Edges\n1 2\n", want: "two vertices of one side"},
	{name: "short multiline lists", text: "a 2\nb {}\n", want: "cut short"},
	{name: "link to no node", text: `{"nodes": [{"id": 1}], "links": [{"source": 1, "target": 2}]}`, want: `"2"`},
	{name: "DIMACS a little short", text: "p edge 3 3\ne 1 2\ne 2 3\n", want: "--header no"},
	{name: "JSON", text: "{\n \"nodes\": []}", want: "JSON"},
	{name: "GEXF", text: "<?xml version=\"1.0\"?><gexf/>", want: "GEXF"},
	{name: "Latin-1", text: "a Jos\xe9\n", want: "UTF-8"},
	{name: "negative weight", text: "a b 1\nb c -1\n", opts: weights, want: "line 2: the weight -1 is negative"},
	{name: "missing weight", text: "a,b,1\nb,c,NA\n", opts: weights, want: "line 2: the weight"},
	{name: "several graphs", text: "Bg\nBw\n", want: "more than one graph"},
	{name: "short graph6", text: "IheA@GU\n", want: "line 1: graph6 on 10 vertices needs 8"},
	{name: "billion in sparse6", text: ":~~?zekg?\n", want: "the limit is"},
	{name: "billion in DIMACS", text: "p edge 1000000000 1\ne 1 2\n", want: "line 1: the header claims 1000000000"},
	{name: "billion in SNAP", text: "# Nodes: 1000000000 Edges: 1\n1 2\n", want: "line 1: the header claims"},
	{name: "billion in mtx", text: "%%MatrixMarket matrix coordinate pattern general\n1000000000 1000000000 1\n1 2\n", want: "line 2: the header claims"},
	{name: "short DIMACS", text: "p edge 9 20\ne 1 2\n", want: "line 2: the file ends after 1 of the 20"},
	{name: "DIMACS cut in its comments", text: "c made by hand\nc on Mon", want: "line 2: the file ends before its problem line"},
	{name: "mtx cut in its sizes", text: "%%MatrixMarket matrix coordinate pattern general\n18 1", want: "line 2: expected the line of sizes"},
	{name: "short SNAP", text: "# Nodes: 3 Edges: 3\n0 1\n1 2\n", want: "after 2 of the 3 edges"},
	{name: "DIMACS from 0", text: "p edge 2 1\ne 0 1\n", want: "line 2: \"0\" is not one of the vertices"},
	{name: "short mtx", text: "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", want: "line 3: the file ends after 1 of the 2"},
	{name: "short GraphML", text: "<graphml><graph>\n<node id=\"a\"/>", want: "line 2: the XML is cut short"},
	{name: "short GML", text: "graph [\nnode [ id 1 ]", want: "line 2: the GML ends"},
	{name: "short DOT", text: "graph {\na -- b", want: "line 2: the DOT ends"},
	{name: "wrong DOT", text: "graph {\na -- -- b }", want: "line 2: this is not valid DOT"},
	{name: "deep GraphML", text: "<graphml>" + strings.Repeat("<a>", 200), want: "deeper than"},
	{name: "deep GML", text: "graph [" + strings.Repeat(" a [", 200), want: "deeper than"},
	{name: "deep DOT", text: "graph " + strings.Repeat("{", 200), want: "deeper than"},
}

func TestReadGraph(t *testing.T) {
	for _, c := range goodGraphs {
		if f, err := ReadGraph(strings.NewReader(c.text), "f", c.opts); err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := describe(f); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestReadGraphRefuses(t *testing.T) {
	for _, c := range badGraphs {
		_, err := ReadGraph(strings.NewReader(c.text), "f", c.opts)
		if question, ok := errors.AsType[*Question](err); ok {
			for _, answer := range question.Answers {
				err = fmt.Errorf("%w --%s %s", err, answer.Option, answer.Value)
			}
		}
		wantError(t, c.name, err, c.want)
	}
}

func wantError(t *testing.T, name string, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
		t.Errorf("%s: got the error %v, want one line with %q", name, err, part)
	}
}

func TestOneNoteOfWhatIsDropped(t *testing.T) {
	f, err := ReadGraph(strings.NewReader("# Directed graph\n1 2 5\n2 1 5\n2 2 1\n2 3 1\n"), "f", GraphOptions{})
	if want := []string{"dropped the weights, the directions, 1 loop, 1 repeated edge"}; err != nil || !slices.Equal(f.Notes, want) {
		t.Errorf("got %v, %v", f, err)
	}
}

func randomGraph(random *rand.Rand, n, m int) *graphs.Graph {
	edges := make([]graphs.Edge, m)
	for i := range edges {
		edges[i] = graphs.Edge{U: random.Int32N(int32(n)), V: random.Int32N(int32(n))}
	}
	return graphs.New(n, edges)
}

func TestSixBitFormats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 600 {
		n := 1 + trial%70
		g := randomGraph(random, n, random.IntN(2*n))
		if want := string(graph6.Encode(g)); Graph6(g) != want {
			t.Fatalf("got %s, but gonum writes %s", Graph6(g), want)
		}
		for _, text := range []string{Graph6(g), Sparse6(g)} {
			f, err := ReadGraph(strings.NewReader(text), "f", GraphOptions{})
			if err != nil || f.Graph.N != n || !slices.Equal(f.Graph.Edges, g.Edges) || f.Notes != nil {
				t.Fatalf("%s reads back as %v, %v", text, f, err)
			}
		}
	}
	big := randomGraph(random, 300_000, 20_000) // a line of over 64 KB
	for g, err := range Graphs(strings.NewReader(Sparse6(big)), "f") {
		if err != nil || g.N != big.N || !slices.Equal(g.Edges, big.Edges) {
			t.Fatal("a long line does not read back:", err)
		}
	}
}

func TestGraphsGoesOnAfterABadLine(t *testing.T) {
	var got []string
	for g, err := range Graphs(strings.NewReader(">>graph6<<Bg\r\n\nB\n:Fa@x^"), "f") {
		if bad, ok := errors.AsType[*BadLine](err); ok {
			got = append(got, fmt.Sprint("line ", bad.Line))
		} else {
			got = append(got, fmt.Sprint(g.N, len(g.Edges)))
		}
	}
	if want := []string{"3 2", "line 3", "7 4"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDigraphs(t *testing.T) {
	var got []string
	for g, err := range Digraphs(strings.NewReader(">>digraph6<<&DI?AO?\n&A_\nBg\n"), "f") {
		if err != nil {
			got = append(got, err.Error())
		} else {
			got = append(got, fmt.Sprint(Digraph6(g), g.Arcs))
		}
	}
	want := []string{
		"&DI?AO?[{0 2} {0 4} {3 1} {3 4}]", // the specification's example
		"f: line 2: vertex 0 has a loop, which a digraph in a list may not have",
		"&BTO[{0 1} {1 0} {1 2} {2 1}]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

var awkwardLabels = []string{"<script>", "a_b%", "=1+1", `say "hi"`, `back\slash\`, "#tag", "a, b; c", "'=x", "-1", "&amp;", "{0-1 2-3}", "λ é 中", "NA", "[x", "@me", "%"}

// edgeSet ignores the order of the vertices.
func edgeSet(n int, edges []graphs.Edge, labels graphs.Labels, directed bool) []string {
	var set []string
	for v := range n {
		set = append(set, labels.At(v))
	}
	for _, e := range edges {
		u, v := labels.At(int(e.U)), labels.At(int(e.V))
		if !directed {
			u, v = min(u, v), max(u, v)
		}
		set = append(set, u+"\x00"+v)
	}
	slices.Sort(set)
	return set
}

func TestWrittenGraphsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 400 {
		n := 1 + random.IntN(len(awkwardLabels))
		g, directed := randomGraph(random, n, random.IntN(2*n)), trial%4 < 2
		if trial%2 == 0 {
			for _, i := range random.Perm(len(awkwardLabels))[:n] {
				g.Labels = append(g.Labels, awkwardLabels[i])
			}
		}
		want := edgeSet(n, g.Edges, g.Labels, directed)
		for _, format := range []string{"edgelist", "csv", "graphml", "gml", "dot", "mtx"} {
			var text bytes.Buffer
			var err error
			if directed {
				err = WriteDigraph(&text, &graphs.Digraph{N: n, Arcs: g.Edges, Labels: g.Labels}, format)
			} else {
				err = WriteGraph(&text, g, format)
			}
			if err != nil {
				t.Fatal(err)
			}
			f, err := ReadGraph(bytes.NewReader(text.Bytes()), "f", GraphOptions{Directed: directed})
			if err != nil {
				t.Fatalf("%v\n%s", err, &text)
			}
			if directed {
				f.Graph = &graphs.Graph{N: f.Digraph.N, Edges: f.Digraph.Arcs, Labels: f.Digraph.Labels}
			}
			if !slices.Equal(edgeSet(f.Graph.N, f.Graph.Edges, f.Graph.Labels, directed), want) {
				t.Fatalf("%s\nreads back as %s", &text, describe(f))
			}
		}
	}
}

func BenchmarkMillionEdges(b *testing.B) {
	g := randomGraph(rand.New(rand.NewPCG(5, 6)), 250_000, 1_000_000)
	rand.New(rand.NewPCG(7, 8)).Shuffle(len(g.Edges), func(i, j int) { g.Edges[i], g.Edges[j] = g.Edges[j], g.Edges[i] })
	for _, layout := range []struct{ name, header, row string }{
		{"numbers", "", "%d\t%d\n"}, {"names", "source,target\n", "n%d,n%d\n"}, {"quoted", "", "\"n%d\",\"n%d\"\n"}, {"networkx", "", "%d %d {'weight': 0.5}\n"},
	} {
		text := []byte(layout.header)
		for _, e := range g.Edges {
			text = fmt.Appendf(text, layout.row, e.U, e.V)
		}
		b.Run(layout.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := ReadGraph(bytes.NewReader(text), "f", GraphOptions{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
