/** The class of each row. */
export function predict(rows) {
  return rows.map((row) => CLASSES[decide(machineValues(row))]);
}

/** For each row, the probability of each of CLASSES. */
export function predictProba(rows) {
  if (!PLATT) throw new Error("This model has no probabilities: it was not calibrated.");
  return rows.map((row) => couple(machineValues(row)));
}

/** For each row, the indices of the columns that the model uses, but had to do without. */
export function unknowns(rows) {
  return rows.map(read).map((known) => USED.filter((column) => !known.has(column)));
}

/** Each machine's f at one row: its bias plus the sum of coefficient * kernel. */
function machineValues(row) {
  const known = read(row);
  if (known.size < USED.length && !TAKES_GAPS) {
    throw new RangeError("A point is not finite: it has a gap in a column that is on an axis.");
  }
  return PLANES.flatMap((plane) => {
    const [x1, x2] = place(known, plane);
    const kernels = plane.vectors.map(([z1, z2]) => kernel(x1, x2, z1, z2));
    return plane.machines.map(([bias, terms]) =>
      finite(terms.reduce((f, [vector, coefficient]) => f + coefficient * kernels[vector], bias)),
    );
  });
}

/** What is known of a row, by column: a number, or a text's index in VALUES. */
function read(row) {
  if (typeof row === "string" || row?.length !== WIDTH) {
    throw new TypeError(`A row must be an array of ${WIDTH} values.`);
  }
  const known = new Map();
  for (const column of USED) {
    const cell = row[column];
    if (cell == null || Number.isNaN(cell) || String(cell).trim() === "") continue;
    const value = VALUES.has(column) ? VALUES.get(column).get(String(cell)) : Number(cell);
    if (value !== undefined && !Number.isNaN(value)) known.set(column, value);
  }
  return known;
}

/** A row's place on a plane, in scaled units. Each column that is known adds its part. */
function place(known, { columns, steps, mean, scale }) {
  let [x, y] = [0, 0];
  for (const [column, value] of known) {
    const [isLog, centre, across, up] = columns[column];
    if (column in steps) {
      x += steps[column][value][0];
      y += steps[column][value][1];
    } else if (across || up) {
      const offset = (isLog ? Math.log10(value) : value) - centre;
      x += across * offset;
      y += up * offset;
    }
  }
  return [finite((x - mean[0]) / scale[0]), finite((y - mean[1]) / scale[1])];
}

function finite(value) {
  if (Number.isFinite(value)) return value;
  throw new RangeError("A point is not finite, or is too far from the data.");
}

/** The index of the class that wins under the RULE. In a tie, the first does. */
function decide(values) {
  const best = (scores) => scores.indexOf(Math.max(...scores));
  if (RULE === "largest f") return best(values);
  if (RULE === "elimination") return lastStanding(values);
  const counts = votes(values);
  if (!TIES_BY_SCORE) return best(counts);
  const sums = CLASSES.map(() => 0);
  PAIRS.forEach(([first, second], machine) => {
    sums[first] += values[machine];
    sums[second] -= values[machine];
  });
  return best(sums.map((sum, k) => (counts[k] === Math.max(...counts) ? sum : -Infinity)));
}

/** Each machine votes for one class of its pair. */
function votes(values) {
  const counts = CLASSES.map(() => 0);
  PAIRS.forEach(([first, second], machine) => counts[values[machine] > 0 ? first : second]++);
  return counts;
}

/** Go down ORDER. A duel between two classes that are still in puts the loser out. */
function lastStanding(values) {
  const standing = new Set(CLASSES.keys());
  for (const machine of ORDER) {
    const [[first, second], f] = [PAIRS[machine], values[machine]];
    if (standing.has(first) && standing.has(second) && !(f === 0 && ABSTAINS_AT_ZERO)) {
      standing.delete(f > 0 ? second : first);
    }
  }
  return Math.min(...standing);
}

/** Platt's sigmoid for each pair, coupled by Wu, Lin and Weng's second method (2004). */
function couple(values) {
  const count = CLASSES.length;
  let system = CLASSES.map(() => Array(count + 1).fill(1)); // (Q + 11') p = 1
  PAIRS.forEach(([a, b], pair) => {
    const [slope, offset] = PLATT[pair];
    const duel = RULE === "largest f" ? (values[a] - values[b]) / 2 : values[pair];
    const sigmoid = (1 + Math.tanh((slope * duel + offset) / 2)) / 2; // P(a | a or b)
    const r = Math.min(Math.max(sigmoid, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY);
    system[a][a] += (1 - r) ** 2;
    system[b][b] += r ** 2;
    system[a][b] = system[b][a] = 1 - r * (1 - r);
  });
  // Gauss-Jordan; a positive definite system needs no pivoting.
  for (let k = 0; k < count; k++) {
    const pivot = system[k].map((value) => value / system[k][k]);
    system = system.map((row) => row.map((value, j) => value - row[k] * pivot[j]));
    system[k] = pivot;
  }
  const shares = system.map((row) => Math.max(row[count], 0));
  const total = shares.reduce((sum, share) => sum + share);
  return shares.map((share) => share / total);
}
