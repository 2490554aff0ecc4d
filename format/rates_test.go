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
