// Numbers and words as the page writes them, whatever the reader's locale.

/** @param {Intl.NumberFormatOptions} options */
const formatter = (options) => new Intl.NumberFormat("en", options).format;

const twoFigures = formatter({ minimumSignificantDigits: 2, maximumSignificantDigits: 2 });
const threeFigures = formatter({ minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const english = formatter({ notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value B would read as bytes, so a billion is G */
const compact = (value) => english(value).replace("B", "G");

export const MISSING = "–";
export const whole = formatter({ maximumFractionDigits: 0 });

/** @param {number} value */
export const count = (value) => (value < 10_000 ? whole(value) : compact(value));

/** @param {number} value */
export const bytes = (value) => `${whole(value)} B`;

/** @param {number} value */
export function ratio(value) {
  if (value > 0 && value < 0.1) return twoFigures(value);
  return value < 10 ? value.toFixed(2) : threeFigures(value);
}

/** @param {number} value */
export const times = (value) => `${ratio(value)}×`;

/** @param {Partial<import("./types.js").Range> | null} range of ratios */
export const span = (range, separator = "–") =>
  range?.low == null || range.high == null
    ? ""
    : [range.low, range.high].map(ratio).join(separator);

/**
 * A ratio, with its coverage if it is a mean that leaves something out; or why there is none.
 * @param {import("./types.js").Ratio | string} outcome
 */
export function covered(outcome) {
  if (typeof outcome === "string") return outcome;
  return outcome.coverage ? `${times(outcome.value)} (${outcome.coverage})` : times(outcome.value);
}

/** @param {number} share of 1 */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${(100 * share).toFixed(share !== 0 && Math.abs(share) < 0.0995 ? 1 : 0)}%`;
}

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  if (nanoseconds === 0) return "0 ns";
  const rounded = Number(nanoseconds.toPrecision(3));
  const power = [1e3, 1e6, 1e9].filter((limit) => rounded >= limit).length;
  return `${threeFigures(rounded / 1000 ** power)} ${["ns", "µs", "ms", "s"][power]}`;
}

/**
 * @param {number | null | undefined} value
 * @param {(value: number) => string} format
 */
export const orMissing = (value, format) => (value == null ? MISSING : format(value));

/**
 * @param {number} amount
 * @param {string} noun
 * @param {(amount: number) => string} format
 */
export const plural = (amount, noun, format = whole) =>
  `${format(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/**
 * "a, b and c", or "a, b and 7 more" past `most`.
 * @param {string[]} items
 */
export function list(items, most = 6) {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** @param {string} iso */
export const date = (iso) => `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;

/** @param {number} amount of bytes */
export function size(amount) {
  const power = [2 ** 10, 2 ** 20, 2 ** 30].filter((limit) => amount >= limit).length;
  return `${Number((amount / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/**
 * For an axis, whose round values need no trailing zeros.
 * @param {number} nanoseconds
 */
export const tickDuration = (nanoseconds) =>
  nanoseconds === 0 ? "0" : duration(nanoseconds).replace(/\.?0+(?= )(?<=\.\d+)/, "");

/** For an axis, where all values are shortened alike. */
export const tickCount = compact;
