// How far events get through a funnel's steps within a window of time, by Pinot's rules.
import type { Scalar } from '../../base/types.ts';

/** The step is counted from 0, and is -1 for an event that is none. Fields to report may follow. */
export type FunnelEvent = readonly [step: number, time: bigint, ...fields: (Scalar | null)[]];

export const FUNNEL_MODES = ['STRICT_DEDUPLICATION', 'STRICT_ORDER', 'STRICT_INCREASE', 'KEEP_ALL'] as const;

export interface Funnel {
  readonly steps: number;
  readonly window: bigint;
  /** The longest wait between two events of a window, or 0 for any. */
  readonly longestWait: bigint;
  readonly modes: readonly (typeof FUNNEL_MODES)[number][];
}

/** The events from `start` up to `end`. Whoever looks at it may move `start` on, to pass over windows. */
interface Window {
  start: number;
  end: number;
}

export function inTimeOrder(events: FunnelEvent[]): FunnelEvent[] {
  return events.sort((a, b) => Number(a[1] - b[1]) || a[0] - b[0]);
}

/** A window opens at each event of the first step, until one has reached the last event. */
function* windowsOf(events: readonly FunnelEvent[], { window: length, longestWait }: Funnel): Generator<Window> {
  for (const window = { start: 0, end: 0 }; window.end < events.length; window.start++) {
    if (window.start === events.length) return;
    if (events[window.start][0] !== 0) continue;
    const closes = events[window.start][1] + length;
    const joins = (at: number): boolean =>
      events[at][1] < closes && (longestWait === 0n || events[at][1] - events[at - 1][1] <= longestWait);
    window.end = Math.max(window.end, window.start + 1);
    while (window.end < events.length && joins(window.end)) window.end++;
    yield window;
  }
}

/** Whether the modes forbid an event of this step once so many are done. */
function breaksRun({ modes }: Funnel, step: number, done: number): boolean {
  if (step === done) return false;
  return modes.includes('STRICT_ORDER') || (step === done - 1 && modes.includes('STRICT_DEDUPLICATION'));
}

/** For each window, the time of each step that is taken in turn. */
export function* runsOf(events: readonly FunnelEvent[], funnel: Funnel): Generator<bigint[]> {
  const mustIncrease = funnel.modes.includes('STRICT_INCREASE');
  for (const { start, end } of windowsOf(events, funnel)) {
    const times: bigint[] = [];
    for (let at = start; at < end && times.length < funnel.steps; at++) {
      const [step, time] = events[at];
      if (breaksRun(funnel, step, times.length)) break;
      if (step === times.length && !(mustIncrease && time === times.at(-1))) times.push(time);
    }
    yield times;
  }
}

/** The events of each time that all the steps are taken. A forbidden event starts the steps afresh. */
export function* roundsOf(events: readonly FunnelEvent[], funnel: Funnel): Generator<FunnelEvent[]> {
  const mustIncrease = funnel.modes.includes('STRICT_INCREASE');
  for (const window of windowsOf(events, funnel)) {
    let round: FunnelEvent[] = [];
    let finished: bigint | undefined;
    for (let at = window.start; at < window.end; at++) {
      const [step, time] = events[at];
      if (breaksRun(funnel, step, round.length)) round = [];
      if (mustIncrease && at > window.start && time === events[at - 1][1]) continue;
      if (step !== round.length || round.push(events[at]) < funnel.steps) continue;
      yield round;
      [round, finished] = [[], time];
    }
    while (finished !== undefined && events[window.start + 1]?.[1] < finished) window.start++;
  }
}
