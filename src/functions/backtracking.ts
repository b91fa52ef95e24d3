import type { Value } from '../base/types.ts';

/** The bound below is far above the real work: this many steps take well under a second. */
const MOST_QUICK_STEPS = 1e9;

/** Whether matching is sure to end soon. `args` starts with the text and the pattern. */
export function isQuickMatch([text, pattern]: readonly Value[]): boolean {
  if (typeof text !== 'string' || typeof pattern !== 'string') return false;
  // A repeated group can take exponential time. Otherwise the start and each choice multiply the work by the length.
  if (/\)[*+{]/.test(pattern)) return false;
  const choices = pattern.match(/[*+?{|]/g)?.length ?? 0;
  return pattern.length * (text.length + 2) ** (choices + 1) <= MOST_QUICK_STEPS;
}
