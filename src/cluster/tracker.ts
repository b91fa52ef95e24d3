import { messageOf, TastevinError } from '../base/errors.ts';
import type { PushProgress, SegmentStatus } from '../protocol/cluster-api.ts';

type News = Partial<Omit<SegmentStatus, 'name' | 'rowCount' | 'error'>> & { readonly error?: unknown };

const isUploaded = (state?: string): boolean => state === 'loading' || isServed(state);
const isServed = (state?: string): boolean => state === 'served' || state === 'unchanged';

/** The state of each segment of a push. It reports every change. */
export class Tracker {
  readonly #segments = new Map<string, SegmentStatus>();
  #phase: PushProgress['phase'] = 'checking';
  #uploaded = 0;
  #served = 0;

  constructor(private readonly onProgress?: (progress: PushProgress) => void) {
    this.#report();
  }

  get segments(): SegmentStatus[] {
    return [...this.#segments.values()];
  }

  add(segments: readonly Pick<SegmentStatus, 'name' | 'rowCount'>[]): void {
    for (const { name, rowCount } of segments) this.#segments.set(name, { name, rowCount, state: 'waiting' });
    for (const segment of this.#segments.values()) this.#report(segment);
  }

  enter(phase: PushProgress['phase']): void {
    this.#phase = phase;
    this.#report();
  }

  update(name: string, { error, ...news }: News): void {
    const { error: _earlier, ...before } = this.#segments.get(name)!;
    const code = error instanceof TastevinError ? error.code : 'INTERNAL';
    const after = { ...before, ...news, ...(error !== undefined && { error: { code, message: messageOf(error) } }) };
    this.#uploaded += Number(isUploaded(after.state)) - Number(isUploaded(before.state));
    this.#served += Number(isServed(after.state)) - Number(isServed(before.state));
    this.#segments.set(name, after);
    this.#report(after);
  }

  #report(segment?: SegmentStatus): void {
    this.onProgress?.({
      phase: this.#phase,
      ...(segment && { segment }),
      segmentsUploaded: this.#uploaded,
      segmentsServed: this.#served,
      segmentsTotal: this.#segments.size,
    });
  }
}
