/** A file that is cut into several segments gives NAME, NAME.part2 and so on. They stand for Pinot's one, NAME. */
export function partName(name: string, index: number): string {
  return index === 0 ? name : `${name}.part${index + 1}`;
}

export function wholeName(segmentName: string): string {
  return segmentName.replace(/\.part\d+$/, '');
}

function partNumber(segmentName: string): number {
  return Number(/\.part(\d+)$/.exec(segmentName)?.[1] ?? 1);
}

/** For each segment that later parts follow, the number of the last one. */
export function partCounts(segments: readonly { name: string }[]): ReadonlyMap<string, number> {
  const counts = new Map<string, number>();
  for (const { name } of segments) {
    const whole = wholeName(name);
    if (whole !== name) counts.set(whole, Math.max(counts.get(whole) ?? 1, partNumber(name)));
  }
  return counts;
}

/**
 * The earlier parts whose rows would appear twice if they stayed: those past the last part of an arriving NAME. The
 * others stay, since parts may arrive one at a time and in any order.
 */
export function staleParts(
  earlier: readonly string[],
  arriving: readonly { name: string; partCount?: number }[],
): string[] {
  const counts = new Map(arriving.map(({ name, partCount = 1 }) => [name, partCount]));
  return earlier.filter((name) => !counts.has(name) && partNumber(name) > (counts.get(wholeName(name)) ?? Infinity));
}
