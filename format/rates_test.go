package format

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAbsorbing(t *testing.T) {
	const ratings = "[a b d] [a b d] 1/2 1/4 1/4; 0 1/2 1/2; 0 0 1"
	for _, c := range []struct {
		text      string
		transpose Choice
		want      string
	}{
		{text: ",a,b,d\na,2,1,1\nb,0,3,3\nd,0,0,0\n", want: ratings},
		{text: "from,D,A,B\na,1,2,1\nb,3,0,3\n", want: "[a b D] [a b D] 1/2 1/4 1/4; 0 1/2 1/2; 0 0 1"},
		{text: "a,b,d\n2,1,1\n0,3,3\n", want: ratings},
		{text: "\"\",\"a\",\"b\",\"d\"\n\"1\",2,1,1\n\"2\",0,3,3\n", want: ratings},
		{text: ",a,b\na,2,0\nb,1,3\nd,1,3\n", transpose: Yes, want: ratings},
		{text: "2 1 1\n0 3 3\n", want: "[] [] 1/2 1/4 1/4; 0 1/2 1/2; 0 0 1"},
		{text: ",0,1,2\n0,2,1,1\n2,0,3,3\n", want: "[0 2 1] [0 2 1] 1/2 1/4 1/4; 0 1/2 1/2; 0 0 1"},
		{text: ",0,1,2\n1,1,2,1\n2,3,0,3\n", want: "[1 2 0] [1 2 0] 1/2 1/4 1/4; 0 1/2 1/2; 0 0 1"},
		{text: ",\"1\",\"0\",\"2\"\n\"0\",1,2,1\n\"1\",3,0,3\n", want: "[0 1 2] [0 1 2] 1/2 1/4 1/4; 0 1/2 1/2; 0 0 1"},
		{text: ",a,b,d\na,2,1,1\nz,0,3,3\n", want: "is not square"},
		{text: ",a,b\na,2,0\nb,1,3\nd,1,3\n", want: "is not square"},
	} {
		m, err := readTransitions(c.text, TransitionOptions{Normalize: true, Absorbing: true, Transpose: c.transpose})
		switch {
		case !strings.HasPrefix(c.want, "["):
			wantError(t, c.text, err, c.want)
		case err != nil:
			t.Errorf("%q: %v", c.text, err)
		case entries(m) != c.want:
			t.Errorf("%q: got %s", c.text, entries(m))
		}
	}
}

func TestUniformised(t *testing.T) {
	const want = "8 [] [] 7/8 1/8; 3/8 5/8"
	for _, c := range []struct {
		text string
		opts TransitionOptions
		want string
	}{
		{text: "-1 1\n3 -3\n", want: want},
		{text: "0 1\n3 0\n", want: want},
		{text: "-1 3\n1 -3\n", opts: TransitionOptions{Transpose: Yes}, want: want},
		{text: "-1 1\n3 -2\n", opts: TransitionOptions{Normalize: true}, want: want},
		{text: "# Transitions (CTMC)\n2 3\n0 0 50\n0 1 1\n1 0 3\n", want: want},
		{text: "-1/4 1/4\n0 0\n", want: "1/2 [] [] 1/2 1/2; 0 1"},
		{text: ",b,a\na,1,-1\nb,-3,3\n", want: "8 [a b] [a b] 7/8 1/8; 3/8 5/8"},
		{text: "-1 3\n1 -3\n", want: "give --transpose"},
		{text: "-1 1\n3 -3\n", opts: TransitionOptions{Transpose: Yes}, want: "should not be transposed"},
		{text: "-1 1\n3 -2\n", want: "row 2 sums to 1: give --normalize"},
		{text: "-1 1\n3 0\n", want: "row 2 sums to 3"},
		{text: "0.5 0.5\n1 0\n", opts: TransitionOptions{Normalize: true}, want: "row 1 has 0.5 on the diagonal"},
		{text: "0 -1\n3 0\n", want: "a rate off the diagonal cannot be negative"},
	} {
		m, rate, err := mustRead(t, c.text, square).Uniformised(c.opts)
		if !strings.Contains(c.want, "[") {
			wantError(t, c.text, withSettings(err), c.want)
		} else if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := rate.RatString() + " " + entries(m); got != c.want {
			t.Errorf("%q: got %s", c.text, got)
		}
	}
}

func TestRoundedRates(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 5))
	for trial := range 60 {
		how, drift := precisions[trial%3], float64(trial%2)*1e-11
		p := randomChain(random, 3+random.IntN(5), drift)
		q := make([][]float64, len(p))
		for x, row := range p {
			q[x] = make([]float64, len(p))
			for y, probability := range row {
				if y != x {
					q[x][y] = 1000 * probability
					q[x][x] -= q[x][y]
				}
			}
		}
		m, rate, err := mustRead(t, matrixLayouts[0].write(q, how), square).Uniformised(TransitionOptions{})
		if err != nil {
			t.Fatal(err)
		}
		step, _ := new(big.Rat).Inv(rate).Float64()
		for x, row := range q {
			for y := range row {
				row[y] *= step
			}
			row[x]++
		}
		if farthest(m, q) > 1e-14 || isBalanced(m) != (drift == 0) {
			t.Errorf("drift %g: %v reads as %s", drift, q, entries(m))
		}
	}
}

func TestOpenDiagonalOfRates(t *testing.T) {
	read := func(text string, header Choice) (*Chain, error) {
		opts := ChainOptions{TableOptions: TableOptions{Header: header}, Rates: true}
		return ReadChain(strings.NewReader(text), "f", opts)
	}
	const want = "5/8 1/4 1/8; 1/8 3/4 1/8; 1/2 0 1/2"
	for _, mark := range []string{"", "-", "NA", "–"} {
		for _, text := range []string{
			"@,2,1\n1,@,1\n4,0,@\n",
			"@\t2\t1\n1\t@\t1\n4\t0\t@\n",
			"a,b,c\n@,2,1\n1,@,1\n4,0,@\n",
			",a,b,c\na,@,2,1\nb,1,@,1\nc,4,0,@\n",
			",c,a,b\na,1,@,2\nb,1,1,@\nc,@,4,0\n",
			",0,1,2\n0,@,2,1\n1,1,@,1\n2,4,0,@\n",
		} {
			text = strings.ReplaceAll(text, "@", mark)
			if c, err := read(text, Auto); err != nil {
				t.Errorf("%q: %v", text, err)
			} else if got := entries(c.Table()); !strings.HasSuffix(got, "] "+want) {
				t.Errorf("%q: got %s", text, got)
			}
		}
	}

	// This is three states with no names, or two that are named 1 and 2.
	const symmetric = ",1,2\n1,,3\n2,3,\n"
	_, err := read(symmetric, Auto)
	wantError(t, symmetric, withSettings(err), "give --header yes or --header no")
	for header, states := range map[Choice]int{Yes: 2, No: 3} {
		if c, err := read(symmetric, header); err != nil || len(c.Table().Rows) != states {
			t.Errorf("got %v, %v, want %d states", c, err, states)
		}
	}

	const gap = ",a,b,c\na,-,2,-\nb,1,-,1\nc,4,0,-\n"
	_, err = read(gap, Auto)
	wantError(t, gap, err, `row 1 ("a"), column 3 ("c") has no value, and is not on the diagonal`)
}
