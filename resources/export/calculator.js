"use strict";

// The model file, and in `words` the page's text. Names reach the page only as text nodes.
const MODEL = {}; // @DATA@

const WORDS = MODEL.words;
const SPACE = "[ \xa0\u202f\u2009]";
const MISSING =
  /^(|na|n\/a|n\.a\.|\?|nan|\.|null|\\n|<na>|#(n\/a|name\?|(null|div\/0|value|num|ref)!))$/i;

// ---- Cells, read as "graphveil-cli predict" reads them ----

const bytes = (text) => new TextEncoder().encode(text);
const lower = (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
const trim = (text) => text.replace(/^([^\S\v]|\u200b)+|([^\S\v]|\u200b)+$/g, "");

// Unicode folds case by way of the capitals, except for the dotless i and Cherokee.
function foldLetter(letter) {
  if (letter === "\u0131") return letter;
  const capital = letter.toLowerCase().toUpperCase();
  return /[\u13a0-\u13f5]/.test(capital) ? capital : capital.toLowerCase();
}

const fold = (text) => [...text.normalize("NFKD")].map(foldLetter).join("")
  .replace(/[\t\n\f\r ]+/g, " ").replace(/^ /, "");
const nameKey = (text) => fold(text).replace(/[ _]/g, "");
const shorten = (key) =>
  key.replace(/^true$/, "1").replace(/^false$/, "0").replace(/^([^.,]+)[.,]0*$/, "$1");
const toNumber = (text) =>
  /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && isFinite(text) ? Number(text) : NaN;

function readNumber(text) {
  const isWide = /^[\uff0b-\uff19]/.test(text);
  const number = { point: NaN, comma: NaN, unit: "", isBound: false };
  for (const [name, mark, group] of [["point", ".", ","], ["comma", ",", "."]]) {
    const [, bound, minus, whole, decimals = "", exponent = "", unit] = new RegExp(
      `^([<>]=?|[\u2264\u2265])?${SPACE}?(?:([-\u2212\u2013])|\\+)?(?:[$\u20ac\xa3]${SPACE}?)?` +
      `([1-9]\\d?\\d?(?:(?:[${group}'\u2019]|${SPACE})\\d{3}(?!\\d))+|\\d*)` +
      `(?:[${mark}](\\d*))?([eE][+-]?\\d+)?(.*)`, "s").exec(isWide ? fold(text) : text);
    const value = toNumber(`${minus ? "-" : ""}${whole.replace(/\D/g, "")}.${decimals}${exponent}`);
    const word = unit.replace(new RegExp(`^${SPACE}`), "");
    const isUnit = /^[\p{L}%\xb0\u20ac][^013-9 ,;]*$/u.test(word) && bytes(word).length <= 12;
    if (!isNaN(value) && (!unit || (isUnit && !isWide)) && bytes(text).length <= 80)
      Object.assign(number, { [name]: value, unit, isBound: Boolean(bound) });
  }
  return { ...number, either: isNaN(number.point) ? number.comma : number.point };
}

function matchesCode(code, text, number) {
  const own = readNumber(code);
  const [, low, high] = /^(.*?)\.\.(.*)$/.exec(code) ?? []; // a span, such as 97..99
  return lower(code) === lower(text) ||
    (number.either === own.point && number.unit === own.unit && number.isBound === own.isBound) ||
    ((low || high) && (!low || number.either >= toNumber(low)) &&
      (!high || number.either <= toNumber(high)));
}

const clamp = (column, x) => column.min === null ? x : Math.min(Math.max(x, column.min), column.max);

function judgeNumber(column, text, number) {
  const unit = column.unit ?? "";
  if (isNaN(number.either) && unit && lower(text).endsWith(lower(unit))) {
    const before = readNumber(text.slice(0, -unit.length).replace(/[\t\n\f\r ]+$/, ""));
    if (!before.unit) number = before;
  }
  if (isNaN(number.either)) {
    const value = ["false", "true"].indexOf(lower(text));
    return value < 0 ? { error: WORDS.not_number } : { value };
  }
  if (number.unit && unit !== "*" && nameKey(number.unit) !== nameKey(unit))
    return { error: WORDS.other_unit };
  if (!(Math.abs(number.point - number.comma) > 0)) return { value: number.either };
  // Such as 1,234. Where commas are decimal marks, a point is as doubtful as a comma.
  if (!text.includes(",") && !show(0.5).includes(",")) return { value: number.point };
  const fitting = [number.point, number.comma].filter((x) => clamp(column, x) === x);
  return fitting.length === 1 ? { value: fitting[0] } : { error: WORDS.open_mark };
}

// A typed entry's `value` (a number or a hashed category's place), or its `error`, or neither.
function judge(column, text) {
  const number = readNumber(text);
  const isDash = /^(-{1,3}|[\u2013\u2014]|-?inf(inity)?)$/i.test(text) || /^\.[a-z]$/.test(text);
  let isMissing = (MISSING.test(text) && text !== "Na") || (column.type === "number" && isDash);
  for (const code of column.missing) {
    const bare = code.replace(/^!(?=.)/s, "");
    if (matchesCode(bare, text, number)) isMissing = bare === code;
  }
  if (isMissing || !text) return {};
  if (column.type === "number") return judgeNumber(column, text, number);
  const step = (code, byte) => (code + byte) * 48271 % 2147483647;
  return { value: [...bytes(shorten(fold(text))), 0, 0].reduce(step, 0) % 1024 };
}

// ---- The model. An entry is a field with its value, which is undefined if it is missing ----

const sum = (values) => values.reduce((total, x) => total + x, 0);
const dot = (one, other) => sum(one.map((x, i) => x * other[i]));
const standardise = ({ column, centre, spread, value }) => (clamp(column, value) - centre) / spread;

function softmax(logits) {
  const powers = logits.map((x) => Math.exp(x - Math.max(...logits)));
  return powers.map((x) => x / sum(powers));
}

// What an entry adds to each class's log odds against the first class.
function findEffects(entry) {
  return [0, ...MODEL.weights.map((row) => {
    if (entry.value === undefined) return 0;
    if (entry.column.type !== "number") return row[entry.start + entry.value];
    const u = standardise(entry);
    return row[entry.start] * Math.atan(u / 2.44) +
      row[entry.start + 1] * (10 / 7 - 2 / (1 + (u / 1.525) ** 2));
  })];
}

function runAdditive(entries) {
  const parts = [[0, ...MODEL.weights.map((row) => row[row.length - 1])], ...entries.map(findEffects)];
  return MODEL.classes.map((_, label) => sum(parts.map((part) => part[label])));
}

function encode(entry) {
  const { column, value } = entry;
  if (column.categories) return column.categories.map((_, place) => Number(place === value));
  if (column.type === "number")
    return value === undefined ? 0 : Math.min(Math.max(standardise(entry), -3), 3);
  return Array.from({ length: 10 }, (_, i) => value === undefined ? 0 : 0.64 * (value >> i & 1) - 0.32);
}

function runNetwork(entries) {
  let inputs = entries.flatMap(encode);
  let offsets = MODEL.classes.map(() => 0);
  if (MODEL.anchors.length > 0) {
    const length = Math.max(Math.sqrt(dot(inputs, inputs)), 1e-12);
    const closeness = MODEL.anchors.map((anchor) => 10 * dot(inputs, anchor) / length);
    const nearest = [...closeness.keys()].sort((a, b) => closeness[b] - closeness[a]).slice(0, 3);
    const shares = softmax(nearest.map((i) => closeness[i]));
    const [mean, vote] = [MODEL.anchors, MODEL.votes].map((rows) =>
      rows[0].map((_, j) => dot(shares, nearest.map((i) => rows[i][j]))));
    inputs = [...inputs, ...mean.map((x) => x * Math.sqrt(mean.length) / 2), ...vote];
    offsets = vote.map(Math.log);
  }
  let at = 0;
  let outputs;
  for (const width of [...MODEL.hidden, offsets.length]) {
    outputs = Array.from({ length: width }, (_, j) =>
      sum([...inputs, 1].map((x, i) => x * MODEL.weights[0][at + i * width + j])));
    at += (inputs.length + 1) * width;
    inputs = outputs.map(Math.tanh);
  }
  return outputs.map((x, label) => x + offsets[label]);
}

function findProbabilities(entries) {
  const logits = (IS_ADDITIVE ? runAdditive : runNetwork)(entries);
  const fit = MODEL.calibration;
  return softmax(fit ? logits.map((x, label) => fit.slope * x + fit.shifts[label]) : logits);
}

function decide(probabilities) {
  if (MODEL.threshold !== null && probabilities[RISK_CLASS] >= MODEL.threshold) return RISK_CLASS;
  const others = probabilities.map((p, i) => MODEL.threshold !== null && i === RISK_CLASS ? -1 : p);
  return others.indexOf(Math.max(...others));
}

// ---- The page ----

const IS_ADDITIVE = MODEL.method === "additive";
const RISK_CLASS = MODEL.classes.indexOf(MODEL.positive ?? MODEL.classes[MODEL.classes.length - 1]);
const get = (id) => document.getElementById(id);
const fill = (text, ...parts) => text.replace(/\{(\d)\}/g, (_, i) => parts[i]);
const show = (x, options = { maximumSignificantDigits: 6, useGrouping: false }) =>
  x.toLocaleString(WORDS.language, options).replace("-", "\u2212");
const places = (count) => ({ minimumFractionDigits: count, maximumFractionDigits: count });

// No model is sure enough for 0% or 100%.
function showRisk(risk) {
  if (!MODEL.calibration) return show(risk, places(3));
  const shown = show(Math.min(Math.max(risk, 0.001), 0.999), { style: "percent", ...places(1) });
  return (risk < 0.001 ? "< " : risk > 0.999 ? "> " : "") + shown;
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function describe(column) {
  if (column.type !== "number") return column.categories ? "" : WORDS.hashed;
  const range = column.min === null ? "" : fill(WORDS.range, show(column.min), show(column.max));
  return `${range} ${column.unit === "*" ? "" : column.unit ?? ""}`.trim();
}

function addField(column, i) {
  const row = add(get("fields"), "div", { className: "field" });
  const caption = add(row, "div");
  add(caption, "label", { htmlFor: `entry-${i}`, textContent: column.name });
  add(caption, "small", { id: `hint-${i}`, textContent: describe(column) });
  const control = add(row, column.categories ? "select" : "input", { id: `entry-${i}` });
  control.setAttribute("aria-describedby", `hint-${i} note-${i} effect-${i}`);
  control.spellcheck = false; // which some browsers do on a server
  if (column.categories)
    control.append(new Option(WORDS.unknown, ""), ...column.categories.map((x) => new Option(x, x)));
  else if (column.type === "number" && column.min >= 0 && column.min !== null)
    control.inputMode = "decimal"; // such keyboards may lack a minus
  const effect = add(row, "div", { id: `effect-${i}`, className: "effect", hidden: !IS_ADDITIVE });
  const bar = IS_ADDITIVE && add(add(effect, "div", { className: "track" }), "div");
  const amount = add(effect, "span");
  return { column, control, bar, amount, note: add(row, "small", { id: `note-${i}` }) };
}

// In the order of the weights: numbers first.
function addFields() {
  const fields = MODEL.columns.map(addField);
  const numbers = fields.filter(({ column }) => column.type === "number");
  numbers.forEach((field, i) => [field.centre, field.spread, field.noise] = MODEL.scaler.map((row) => row[i]));
  const ordered = [...numbers, ...fields.filter(({ column }) => column.type !== "number")];
  let start = 0;
  for (const field of ordered) {
    field.start = start;
    start += field.column.type === "number" ? 2 : field.column.categories?.length ?? 1024;
  }
  return ordered;
}

function readField(field) {
  const { column, control } = field;
  if (!column.categories) return { ...field, ...judge(column, trim(control.value)) };
  return { ...field, value: control.selectedIndex > 0 ? control.selectedIndex - 1 : undefined };
}

function remark({ column, control, centre, spread, noise, value, error }) {
  if (value === undefined) return error ?? (trim(control.value) ? WORDS.missing : "");
  if (column.type !== "number") return "";
  if (clamp(column, value) !== value) return fill(WORDS.clamped, show(clamp(column, value)));
  // A flag or a count that is nearly always the same has next to no spread.
  const isCount = value === 0 || value === 1 || (Number.isInteger(value) && spread < 0.05);
  const isFar = Math.abs(value - centre) > 8 * spread + 3 * (noise ?? Infinity) && !isCount;
  return isFar ? fill(WORDS.far, show(Number(centre.toPrecision(2)))) : "";
}

function showEffects(entries) {
  const effects = entries.map(findEffects).map((own) =>
    (MODEL.calibration?.slope ?? 1) * (own[RISK_CLASS] - own[RISK_CLASS === 0 ? 1 : 0]));
  const reach = Math.max(1, ...effects.map(Math.abs));
  entries.forEach(({ bar, amount, value }, i) => {
    const share = 50 * effects[i] / reach;
    bar.style.width = `${Math.abs(share)}%`;
    bar.style.marginLeft = `${50 + Math.min(share, 0)}%`;
    bar.style.background = share > 0 ? "var(--up)" : "var(--accent)";
    amount.textContent =
      value === undefined ? "" : show(effects[i], { signDisplay: "exceptZero", ...places(2) });
  });
}

// A screen reader repeats whatever is written again.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function update() {
  const entries = FIELDS.map(readField);
  for (const entry of entries) {
    entry.control.setAttribute("aria-invalid", Boolean(entry.error));
    write(entry.note, remark(entry));
  }
  const wrong = entries.find((entry) => entry.error);
  const count = entries.filter((entry) => entry.value !== undefined).length;
  const probabilities = findProbabilities(entries);
  const risk = probabilities[RISK_CLASS];
  const isShown = !wrong && count > 0;
  get("risk").dataset.risk = wrong ? "" : risk;
  get("level").style.width = `${isShown ? 100 * risk : 0}%`;
  write(get("risk"), isShown ? showRisk(risk) : "\u2013");
  write(get("decision"), wrong ? fill(WORDS.correct, wrong.column.name)
    : isShown ? fill(WORDS.predicts, MODEL.classes[decide(probabilities)]) : WORDS.start);
  write(get("progress"), fill(WORDS.progress, count, entries.length));
  probabilities.forEach((p, i) => write(CLASS_CELLS[i], isShown ? showRisk(p) : "\u2013"));
  if (IS_ADDITIVE) showEffects(entries);
}

document.documentElement.lang = WORDS.language;
document.title = WORDS.title;
for (const id of ["title", "introduction", "patient", "explanation", "clear", "heading", "privacy"])
  write(get(id), WORDS[id]);
for (const textContent of WORDS.card) add(get("card"), "p", { textContent });
write(get("rule"), fill(WORDS.rule, showRisk(MODEL.threshold ?? 0), MODEL.classes[RISK_CLASS]));
get("threshold").hidden = MODEL.threshold === null;
get("threshold").style.left = `${100 * MODEL.threshold}%`;
get("classes").hidden = MODEL.classes.length === 2;
get("form").classList.toggle("additive", IS_ADDITIVE);

const FIELDS = addFields();
const CLASS_CELLS = MODEL.classes.map((textContent) => {
  const row = get("classes").insertRow();
  add(row, "th", { scope: "row", textContent });
  return row.insertCell();
});

get("form").addEventListener("input", update);
get("form").addEventListener("change", update);
get("form").addEventListener("submit", (event) => event.preventDefault());
get("clear").addEventListener("click", () => {
  get("form").reset();
  update();
});
update();
