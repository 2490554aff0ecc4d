// The law at any time: the only arithmetic that the page does itself. Times are BigInts.

const bitLength = (n) => n.toString(2).length;

// A Stepper takes laws forward under one transition matrix.
class Stepper {
  constructor(rows) {
    this.rows = rows;
    this.entries = rows.reduce((sum, row) => sum + row.length, 0);
    this.powers = []; // P, P², P⁴, …, as far as they have been needed
    this.rewind();
  }

  // rewind forgets the laws that fromAll last found, and from which it goes on.
  rewind() {
    this.latest = { time: 0n, laws: this.rows.map((_, x) => this.certain(x)) };
  }

  // reaches says whether a law can be taken to a time. Floats lose a rate much below 10⁻³⁰⁰, and each
  // binary digit of the time costs the cube of the states.
  reaches(time) {
    return time <= 10n ** 250n && bitLength(time) * this.rows.length ** 3 <= 4e9;
  }

  // reachesAll says whether all the starts can be taken to a time while the slider is moving.
  reachesAll(time) {
    return this.reaches(time) && bitLength(time) * this.rows.length ** 3 <= 1e8;
  }

  certain(x) {
    return Float64Array.from(this.rows, (_, y) => Number(x === y));
  }

  step(law) {
    const next = new Float64Array(law.length);
    this.rows.forEach((row, x) => {
      for (const move of row) next[move.to] += law[x] * move.p;
    });
    return next;
  }

  // power returns P to the power 2ᵏ.
  power(k) {
    if (this.powers.length === 0) this.powers.push(this.rows.map((_, x) => this.step(this.certain(x))));
    while (this.powers.length <= k) {
      const last = this.powers.at(-1);
      this.powers.push(last.map((row) => product(row, last)));
    }
    return this.powers[k];
  }

  // advance returns a law so many steps later: one at a time or, where that costs more, by powers of P.
  advance(law, steps) {
    if (Number(steps) * this.entries <= this.rows.length ** 2) {
      for (let i = 0n; i < steps; i++) law = this.step(law);
      return normalised(law);
    }
    [...steps.toString(2)].reverse().forEach((digit, k) => {
      if (digit === "1") law = product(law, this.power(k));
    });
    return law;
  }

  // fromAll returns the law at a time from each start.
  fromAll(time) {
    if (time < this.latest.time) this.rewind();
    const earlier = this.latest;
    this.latest = { time, laws: earlier.laws.map((law) => this.advance(law, time - earlier.time)) };
    return this.latest.laws;
  }

  // trajectory returns the laws from a start at so many times, which are a stride apart.
  trajectory(start, stride, count) {
    const laws = [this.certain(start)];
    while (laws.length < count) laws.push(this.advance(laws.at(-1), stride));
    return laws;
  }
}

// normalised scales a law back to a total of 1, which keeps rounding from doubling with the time.
function normalised(law) {
  const total = law.reduce((sum, p) => sum + p);
  return law.map((p) => p / total);
}

// product returns a law times a dense matrix.
function product(law, matrix) {
  const n = law.length;
  const next = new Float64Array(n);
  for (let x = 0; x < n; x++) {
    const mass = law[x], row = matrix[x];
    if (mass > 0) for (let y = 0; y < n; y++) next[y] += mass * row[y];
  }
  return normalised(next);
}

const totalVariation = (law, states) => states.reduce((sum, state, x) => sum + Math.abs(law[x] - state.pi), 0) / 2;
