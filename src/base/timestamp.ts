export const MILLIS_PER_DAY = 86_400_000;
/** A TIMESTAMP lies within this many millis of 1970, about 273,000 years. */
export const MAX_TIMESTAMP = 8.64e15;

const DATE_TIME =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d{1,9}))?)?)?(?:Z|([+-])(\d\d)(?::?(\d\d))?)?$/;

/**
 * Reads `yyyy-MM-dd[ HH:mm[:ss[.f]]]`, ISO 8601 or epoch millis. Text with no offset is UTC. Digits past the
 * millisecond are dropped.
 */
export function parseTimestamp(text: string): number | undefined {
  const trimmed = text.trim();
  const match = DATE_TIME.exec(trimmed);
  if (!match) {
    return /^[+-]?\d+$/.test(trimmed) && Math.abs(Number(trimmed)) <= MAX_TIMESTAMP ? Number(trimmed) + 0 : undefined;
  }
  const part = (group: number): number => Number(match[group] ?? 0);
  const [year, month, day, hour, minute, second] = [part(1), part(2), part(3), part(4), part(5), part(6)];
  if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return undefined;
  if (hour > 23 || minute > 59 || second > 59 || part(9) > 18 || part(10) > 59) return undefined;
  const offsetMinutes = (match[8] === '-' ? -1 : 1) * (part(9) * 60 + part(10));
  const millis = Number((match[7] ?? '').padEnd(3, '0').slice(0, 3));
  return (
    epochDay(year, month, day) * MILLIS_PER_DAY + ((hour * 60 + minute - offsetMinutes) * 60 + second) * 1000 + millis
  );
}

/** As Pinot prints a TIMESTAMP in UTC: `1970-01-01 00:00:00.0`. */
export function formatTimestamp(millis: number): string {
  if (!(Math.abs(millis) <= MAX_TIMESTAMP)) return String(millis);
  return new Date(millis)
    .toISOString()
    .replace('T', ' ')
    .replace(/0{0,2}Z$/, '');
}

export function daysInMonth(year: number, month: number): number {
  return epochDay(year, month + 1, 1) - epochDay(year, month, 1);
}

/** Days since 1970 of a Gregorian date. Months count from 1, and may run over into other years. */
export function epochDay(year: number, month: number, day: number): number {
  // Counting years from March puts the leap day last.
  const months = year * 12 + month - 3;
  const years = Math.floor(months / 12);
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return years * 365 + leapDays + Math.floor(((months - years * 12) * 153 + 2) / 5) + day - 719_469;
}

/** The longest span that divides both of two whole numbers of millis. */
export function greatestDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestDivisor(b, a % b);
}
