// The law at each stop of the slider: the only arithmetic that the page does itself.

// stepper returns a function from a start to its laws at so many times, 2^doublings steps apart.
function stepper(rows, doublings, count) {
  const n = rows.length;
  const entries = rows.reduce((sum, row) => sum + row.length, 0);

  // Scaling each law back to a total of 1 keeps rounding from doubling with the time.
  function normalised(law) {
    const total = law.reduce((sum, p) => sum + p);
    return law.map((p) => p / total);
  }

  function step(law) {
    const next = new Float64Array(n);
    rows.forEach((row, x) => { for (const move of row) next[move.to] += law[x] * move.p; });
    return next;
  }

  function times(law, matrix) {
    const next = new Float64Array(n);
    for (let x = 0; x < n; x++) {
      const mass = law[x], row = matrix[x];
      if (mass > 0) for (let y = 0; y < n; y++) next[y] += mass * row[y];
    }
    return normalised(next);
  }

  const certain = (x) => Float64Array.from(rows, (_, y) => Number(x === y));

  // A leap is taken step by step or, where that costs more, by a power found by squaring.
  let leap = (law) => {
    for (let i = 0; i < 2 ** doublings; i++) law = step(law);
    return normalised(law);
  };
  if (2 ** doublings * count * entries > 5e6) {
    let power = rows.map((_, x) => step(certain(x)));
    for (let i = 0; i < doublings; i++) power = power.map((row, _, matrix) => times(row, matrix));
    leap = (law) => times(law, power);
  }

  return (start) => {
    const laws = [certain(start)];
    while (laws.length < count) laws.push(leap(laws.at(-1)));
    return laws;
  };
}

const totalVariation = (law, states) => states.reduce((sum, state, x) => sum + Math.abs(law[x] - state.pi), 0) / 2;
