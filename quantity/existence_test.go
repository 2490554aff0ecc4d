package quantity

import "testing"

func TestAFunctionIsInDoubtJustIfItsArgumentMayLeaveTheDomain(t *testing.T) {
	third := Frac(1, 3)
	for _, c := range []struct {
		name     string
		f        func(Quantity) Quantity
		fromZero bool // whether [0, 2] is within the domain
	}{
		{"log", Quantity.Log, false},
		{"inverse", Quantity.Inv, false},
		{"sqrt", Quantity.Sqrt, true},
		{"power -2", func(q Quantity) Quantity { return q.Pow(Int(-2)) }, false},
		{"power 3/2", func(q Quantity) Quantity { return q.Pow(Frac(3, 2)) }, true},
		{"power 1/3", func(q Quantity) Quantity { return q.Pow(third) }, true},
		{"power -1/3", func(q Quantity) Quantity { return q.Pow(third.Neg()) }, false},
		{"power in [1, 2]", func(q Quantity) Quantity { return q.Pow(within("1", "2")) }, true},
	} {
		if c.f(within("1", "2")).Doubt() != "" || c.f(within("-1", "2")).Doubt() == "" {
			t.Errorf("%s: a wrong doubt away from 0", c.name)
		}
		if got := c.f(within("0", "2")); (got.Doubt() == "") != c.fromZero {
			t.Errorf("%s of [0, 2] has the doubt %q", c.name, got.Doubt())
		}
	}
}

func TestNothingLosesADoubt(t *testing.T) {
	q := within("-1", "1/4").Sqrt()
	zero, far := Int(0), Int(100)
	for i, r := range []Quantity{
		q, q.Add(far), far.Sub(q), zero.Mul(q), zero.Div(q), q.Sub(Frac(1, 4)).Abs(), q.Floor(), q.Exp(), q.Sqrt(),
		q.Pow(zero), q.Pow(Int(2)), Int(1).Pow(q), Max(far, q), Min(q, far.Neg()), Intersect(q, q),
	} {
		_, isFraction := r.Rat()
		if r.Doubt() == "" || r.Why() != "" || isFraction || Less(r, Int(1000)) != Undecided {
			t.Errorf("case %d: %v is taken to exist", i, r)
		}
	}
	if r := Intersect(q, within("0", "1")); r.Doubt() != "" {
		t.Error("a number that is known to exist is still in doubt")
	}
}

func TestFloatsProveNothingOfExistence(t *testing.T) {
	if q := Around(Numerical, -2, -3, -1).Log(); !q.IsNull() || q.Doubt() == "" {
		t.Errorf("got %v with the doubt %q", q, q.Doubt())
	}
	if q := Around(Numerical, 2, 1, 3).Log().Pow(Int(0)); q.Status() != Numerical {
		t.Errorf("got the status %v", q.Status())
	}
	if q := within("-3", "-1").Log(); !q.IsNull() || q.Doubt() != "" {
		t.Errorf("got %v with the doubt %q", q, q.Doubt())
	}
}
