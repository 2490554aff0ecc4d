package quantity

// Null returns a quantity that does not exist, for the given reason.
func Null(why string) Quantity { return Quantity{why: why} }

// Unknown returns a null quantity that may well exist, but was not found, for the
// given reason. Unlike [Null], it has a [Quantity.Doubt].
func Unknown(why string) Quantity { return Quantity{why: why, doubtful: true} }

// IsNull reports whether the quantity has no value.
func (q Quantity) IsNull() bool { return q.status == 0 }

// Why returns the reason that a null quantity has no value. It is empty for any other.
func (q Quantity) Why() string {
	if !q.IsNull() {
		return ""
	}
	return q.why
}

// Doubt returns the reason that it is not known whether the quantity exists, or ""
// if that is known. The reciprocal of [0, 2] is [1/2, ∞) with a doubt: it lies in
// that interval if it exists at all. Arithmetic passes a doubt on, and no comparison
// is decided while there is one.
func (q Quantity) Doubt() string {
	if !q.doubtful {
		return ""
	}
	return q.why
}

// withDoubt marks q as a number that may not exist. It is then at best Certified, so
// that nobody takes it for a fraction. A null, or an earlier doubt, stays as it is.
func (q Quantity) withDoubt(why string) Quantity {
	if q.IsNull() || q.doubtful {
		return q
	}
	q.status = max(q.status, Certified)
	q.poly = nil
	q.doubtful, q.why = true, why
	return q
}

// withDoubtsOf gives a result the first doubt that its operands have.
func (q Quantity) withDoubtsOf(operands ...Quantity) Quantity {
	for _, operand := range operands {
		if operand.doubtful {
			return q.withDoubt(operand.why)
		}
	}
	return q
}

// outsideDomain is the result of a function whose argument has its whole interval
// outside the domain. Only a proved interval shows that the result does not exist.
func outsideDomain(argument Status, why string) Quantity {
	if argument.Proved() {
		return Null(why)
	}
	return Unknown(why)
}

// firstNull returns the operand that makes a result null, if there is one.
func firstNull(q, r Quantity) (Quantity, bool) {
	if q.IsNull() {
		return q, true
	}
	return r, r.IsNull()
}

// lowerSign returns the sign of the lower end, which is −1 if there is none.
func (q Quantity) lowerSign() int {
	if q.lo == nil {
		return -1
	}
	return q.lo.Sign()
}

// upperSign returns the sign of the upper end, which is 1 if there is none.
func (q Quantity) upperSign() int {
	if q.hi == nil {
		return 1
	}
	return q.hi.Sign()
}
