// The page. Texts enter it only as text nodes, and never as markup.

const MOST_SHOWN = 200; // rows of a paste
const MOST_NAMED = 12; // columns
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const DECIMAL_COMMA = /^[-+]?(0,\d+|\d+,(?!\d{3}$)\d+)$/; // 1,234 could be either
const MISSING = new RegExp(`^(${PAGE.missing})$`);
const part = (id) => document.getElementById(id);
let words, predictions;

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

const say = (name, values) => words[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);
const line = (tag, cells) => make("tr", ...cells.map((cell) => make(tag, cell)));
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const folded = (text) => text.normalize("NFKC").trim().toLowerCase();

function named(columns) {
  const names = columns.slice(0, MOST_NAMED).map((column) => PAGE.columns[column]);
  return names.join(", ") + (columns.length > MOST_NAMED ? ` (+${columns.length - MOST_NAMED})` : "");
}

/** Turn a cell, as people type it, into what the model takes. An unclear number is undefined. */
function valueOf(cell, column, hasCommas) {
  const text = folded(cell);
  if (PAGE.values[column]) {
    const known = PAGE.values[column];
    return known.includes(cell) ? cell : (known.find((value) => folded(value) === text) ?? cell);
  }
  if (MISSING.test(cell.trim())) return null;
  const signed = text.replace("−", "-");
  const plain = hasCommas || DECIMAL_COMMA.test(signed) ? signed.replace(",", ".") : signed;
  return NUMBER.test(plain) ? Number(plain) : undefined;
}

/** Classify a row of typed cells. If it gets no class, the answer has only a note. */
function answerTo(cells, hasCommas = false) {
  const row = cells.map((cell, column) => (USED.includes(column) ? valueOf(cell, column, hasCommas) : null));
  const unclear = row.indexOf(undefined);
  if (unclear >= 0) return { note: say("word", { cell: cells[unclear], column: named([unclear]) }) };
  const [lacking] = unknowns([row]);
  if (lacking.length && !TAKES_GAPS) return { note: say("gap", { columns: named(lacking) }) };
  try {
    const values = machineValues(row);
    return { row, values, note: doubtsOn(row, lacking), winner: decide(values), chances: PLATT && couple(values) };
  } catch (error) {
    if (error instanceof RangeError) return { note: words.far };
    throw error;
  }
}

/** Say what a row's prediction has to do without, and which values are unlike the training rows'. */
function doubtsOn(row, lacking) {
  const unseen = lacking.filter((column) => row[column] && !MISSING.test(row[column].trim()));
  const gaps = lacking.filter((column) => !unseen.includes(column));
  const far = USED.filter((column) => {
    const [low, high] = PAGE.usual[column] ?? [];
    return row[column] !== null && (row[column] < low || row[column] > high);
  });
  return [
    ...unseen.map((column) => say("unseen", { cell: row[column], column: named([column]) })),
    ...(far.length ? [say("outside", { columns: named(far) })] : []),
    ...(gaps.length ? [say("unknown", { columns: named(gaps) })] : []),
  ].join(" ");
}

// One row, and its cross on the picture.

const fields = new Map();
for (const column of USED) {
  const options = PAGE.values[column] && ["", ...PAGE.values[column]];
  const field = options ? make("select", ...options.map((text) => new Option(text, text))) : make("input");
  field.addEventListener("input", showRow);
  fields.set(column, field);
  part("fields").append(make("label", PAGE.columns[column], field));
}

function showRow() {
  const cells = PAGE.columns.map((_, column) => fields.get(column)?.value ?? "");
  const { row, values, note, winner, chances } = cells.some(Boolean) ? answerTo(cells) : { note: words.empty };
  const verdict = row ? [make("p", `${words.class} `, make("strong", PAGE.names[winner]))] : [];
  const notes = [note, chances?.[winner] < Math.max(...(chances || [])) ? words.unlikely : ""];
  part("answer").replaceChildren(...verdict, Object.assign(make("p", notes.join(" ")), { className: "quiet" }));
  part("classes").replaceChildren(...(row ? classLines(values, chances) : []));
  const shares = row && PAGE.frame && sharesOf(row);
  part("cross").hidden = !shares?.every((share) => share >= 0 && share <= 1);
  if (shares) {
    const [left, top] = shares.map((share, axis) => PAGE.frame.corner[axis] + share * PAGE.frame.size[axis]);
    Object.assign(part("cross").style, { left: percent(left), top: percent(top) });
  }
}

function classLines(values, chances) {
  const hasVotes = RULE !== "largest f";
  const scores = hasVotes ? votes(values).map(String) : values.map((f) => f.toFixed(2));
  const lines = PAGE.names.map((name, k) => {
    if (!chances) return line("td", [name, scores[k], ""]);
    const bar = Object.assign(make("span"), { className: "bar" });
    Object.assign(bar.style, { width: percent(chances[k]), background: PAGE.colours[k] });
    return line("td", [name, scores[k], percent(chances[k]), bar]);
  });
  const titles = [words.name, hasVotes ? words.votes : "f", ...(chances ? [words.probability] : []), ""];
  return [line("th", titles), ...lines];
}

/** How far across and down the plot a row lies, from 0 to 1. */
function sharesOf(row) {
  const [{ start, span }, [plane]] = [PAGE.frame, PLANES];
  const unscaled = (value, axis) => value * plane.scale[axis] + plane.mean[axis];
  return place(read(row), plane).map((value, axis) => (unscaled(value, axis) - start[axis]) / span[axis]);
}

if (PAGE.frame?.columns) {
  const { corner, size, start, span, columns } = PAGE.frame;
  let [at, isPinned] = [[0.5, 0.5], false];
  const pointAt = (shares) => {
    at = shares.map((share) => Math.min(Math.max(share, 0.002), 0.998));
    columns.forEach((column, axis) => {
      const [isLog] = PLANES[0].columns[column];
      const value = start[axis] + at[axis] * span[axis];
      const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(Math.abs(span[axis]))), 0), 100);
      fields.get(column).value = isLog ? Number((10 ** value).toPrecision(4)) : value.toFixed(decimals);
    });
    showRow();
  };
  const follow = (event) => {
    const area = part("picture").getBoundingClientRect();
    const within = [(event.clientX - area.x) / area.width, (event.clientY - area.y) / area.height];
    const shares = within.map((share, axis) => (share - corner[axis]) / size[axis]);
    if (shares.every((share) => share >= 0 && share <= 1)) pointAt(shares);
  };
  // A pointer that merely passes must not overwrite a row that was clicked or is being typed.
  const isTyping = () => part("fields").contains(document.activeElement);
  part("picture").addEventListener("pointermove", (event) => isPinned || isTyping() || follow(event));
  part("picture").addEventListener("pointerdown", (event) => {
    isPinned = true;
    follow(event);
  });
  part("picture").addEventListener("keydown", (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    pointAt(at.map((share, axis) => share + 0.02 * way[axis]));
  });
  part("picture").tabIndex = 0;
  part("point").hidden = false;
}

// Rows from a spreadsheet.

/** Split text into rows of cells. A cell in quotes may hold separators and line ends. */
function rowsOf(text) {
  const separator = text.includes("\t") || WIDTH === 1 ? "\t" : text.includes(";") ? ";" : ",";
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\n]*))(${separator}|\\n)`, "gy");
  const rows = [[]];
  for (const [, quoted, plain, end] of `${text.replace(/\n+$/, "")}\n`.matchAll(cell)) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

function showPasted() {
  const rows = part("pasted").value.trim() ? rowsOf(part("pasted").value) : [];
  const first = (rows[0] ?? []).map(folded);
  const found = PAGE.columns.map((name) =>
    rows[0]?.includes(name) ? rows[0].indexOf(name) : first.indexOf(folded(name)),
  );
  const lacking = USED.filter((column) => found[column] < 0);
  const isWord = (column) => found[column] >= 0 && !NUMBER.test(PAGE.columns[column]);
  const hasHeader = !lacking.length || 2 * USED.filter(isWord).length >= USED.length;
  const width = hasHeader ? first.length : WIDTH;
  const holds = (pattern) => rows.some((cells) => cells.some((cell) => pattern.test(cell.trim())));
  const hasCommas = holds(DECIMAL_COMMA) && !holds(/^[-+]?\d+\.\d+$/);
  const answers = rows.slice(hasHeader ? (lacking.length ? rows.length : 1) : 0).map((cells) => {
    if (!cells.join("").trim()) return { note: "" };
    if (cells.length !== width) return { note: say("width", { width, count: cells.length }) };
    return answerTo(hasHeader ? found.map((index) => cells[index] ?? "") : cells, hasCommas);
  });

  const header = [words.class, ...(PLATT ? PAGE.names.map((name) => `P(${name})`) : []), words.note];
  const cellsOf = ({ winner, chances, note }, names, number) => [
    names[winner] ?? "",
    ...(PLATT ? CLASSES.map((_, k) => (chances ? number(chances[k]) : "")) : []),
    note,
  ];
  const mark = hasCommas ? "," : ".";
  const copied = answers.map((each) => cellsOf(each, PAGE.cells, (p) => p.toFixed(4).replace(".", mark)));
  const quoted = (cell) => (/["\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  predictions = [...(hasHeader ? [header] : []), ...copied].map((cells) => cells.map(quoted).join("\t"));

  const shown = answers.slice(0, MOST_SHOWN).map((each, k) => line("td", [k + 1, ...cellsOf(each, PAGE.names, percent)]));
  part("results").replaceChildren(...(shown.length ? [line("th", ["", ...header]), ...shown] : []));
  part("copy").hidden = !shown.length;
  part("status").textContent = "";
  if (hasHeader && lacking.length) part("status").append(say("lacks", { columns: named(lacking) }));
  const failed = answers.filter(({ row, note }) => note && !row).length;
  if (failed) part("status").append(say("failed", { count: failed }), " ");
  if (answers.length > MOST_SHOWN) part("status").append(say("more", { shown: MOST_SHOWN, count: answers.length }));
}

part("pasted").addEventListener("input", showPasted);
part("copy").addEventListener("click", async () => {
  await navigator.clipboard.writeText(`${predictions.join("\n")}\n`);
  part("status").textContent = words.copied;
});

// The language.

function speak(code) {
  words = PAGE.texts[code];
  document.documentElement.lang = part("language").value = code;
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = words[element.dataset.text];
  }
  part("picture").firstChild.alt = words.picture;
  part("order").textContent = say("paste", { columns: PAGE.columns.join(", ") });
  part("facts").replaceChildren(...words.facts.flatMap(([title, text]) => [make("dt", title), make("dd", text)]));
  showRow();
  showPasted();
}

for (const [code, { language }] of Object.entries(PAGE.texts)) part("language").add(new Option(language, code));
part("language").addEventListener("change", (event) => speak(event.target.value));
speak(navigator.languages.map((tag) => tag.split("-")[0]).find((code) => code in PAGE.texts) ?? "en");
