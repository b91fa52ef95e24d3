import { badArgument } from '../definition.ts';

/** How a Pinot date-time column holds its times. */
export type TimeFormat =
  | { readonly kind: 'epoch'; readonly size: bigint; readonly unit: string }
  | { readonly kind: 'timestamp' }
  /** With no pattern, the text is ISO 8601. */
  | { readonly kind: 'text'; readonly pattern?: string; readonly zone: string };

export interface Granularity {
  readonly size: number;
  readonly unit: string;
}

/** Reads `1:DAYS:EPOCH` and `1:DAYS:SIMPLE_DATE_FORMAT:yyyyMMdd tz(UTC)`, or the spellings with `|`. */
export function parseTimeFormat(text: string): TimeFormat {
  if (/^(?:\d+:\w+:)?TIMESTAMP$/i.test(text)) return { kind: 'timestamp' };
  const epoch =
    /^(?<size>[1-9]\d*):(?<unit>\w+):EPOCH$/i.exec(text) ??
    /^EPOCH(?:\|(?<unit>\w+)(?:\|(?<size>[1-9]\d*))?)?$/i.exec(text);
  if (epoch?.groups) {
    return {
      kind: 'epoch',
      size: BigInt(epoch.groups.size ?? 1),
      unit: epoch.groups.unit ?? 'MILLISECONDS',
    };
  }
  const dated =
    /^\d+:\w+:SIMPLE_DATE_FORMAT(?::(.+?)(?: ?tz *\((.+)\))?)?$/i.exec(text.trim()) ??
    /^SIMPLE_DATE_FORMAT(?:\|([^|]+)(?:\|(.+))?)?$/i.exec(text);
  if (dated) return { kind: 'text', pattern: dated[1]?.trim(), zone: dated[2]?.trim() ?? 'UTC' };
  throw badArgument(
    `'${text}' is not a time format such as '1:MILLISECONDS:EPOCH' or '1:DAYS:SIMPLE_DATE_FORMAT:yyyy-MM-dd'.`,
  );
}

/** Reads `15:MINUTES` or `MINUTES|15`. */
export function parseGranularity(text: string): Granularity {
  const groups = (
    /^(?<size>[1-9]\d{0,8}):(?<unit>\w+)$/.exec(text) ?? /^(?<unit>[a-z]+)(?:\|(?<size>[1-9]\d{0,8}))?$/i.exec(text)
  )?.groups;
  if (!groups) throw badArgument(`'${text}' is not a granularity such as '15:MINUTES'.`);
  return { size: Number(groups.size ?? 1), unit: groups.unit.toUpperCase() };
}
