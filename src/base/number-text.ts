/** As Java prints a double: `3.0`, `1.7119296E12`, `-Infinity`. */
export function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e-3 && size < 1e7) return withPoint(String(value));
  // Java prints at least two digits, the nearest ones, which shows in the smallest values: 4.9E-324.
  const [digits, exponent] = value.toExponential(size < 1e-322 ? 1 : undefined).split('e');
  return `${withPoint(digits)}E${Number(exponent)}`;
}

/** As Java prints a float. */
export function formatFloat(value: number): string {
  return formatDouble(shortestFloat(value));
}

/** The shortest decimal that rounds to the same 32-bit float: 80190.12 for 80190.1171875. */
export function shortestFloat(value: number): number {
  const float = Math.fround(value);
  if (!Number.isFinite(float) || float === 0) return float;
  // Six digits always survive a normal float, and trailing zeros vanish in the conversion.
  for (let digits = Math.abs(float) < 2 ** -126 ? 2 : 6; digits < 9; digits++) {
    const candidate = Number(float.toPrecision(digits));
    if (Math.fround(candidate) === float) return candidate;
  }
  return Number(float.toPrecision(9));
}

/** Reads decimal or scientific notation, `NaN` and `Infinity`. */
export function parseDouble(text: string): number | undefined {
  const trimmed = text.trim();
  return /^[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|Infinity|NaN)$/i.test(trimmed) &&
    (trimmed.endsWith('NaN') || !Number.isNaN(Number(trimmed)))
    ? Number(trimmed)
    : undefined;
}

function withPoint(digits: string): string {
  return digits.includes('.') ? digits : `${digits}.0`;
}
