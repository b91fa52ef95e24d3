import { messageOf } from '../../base/errors.ts';
import type { LoadOptions, Progress, Receipt } from '../../protocol/api.ts';
import type { Notices } from './notices.ts';
import { wasStopped, type Session } from './session.ts';

export type Destination = Required<Pick<LoadOptions, 'table' | 'mode'>>;

export interface RunningLoad {
  readonly label: string;
  readonly table: string;
  readonly controller: AbortController;
  progress?: Progress;
}

/** The loads under way. Each ends in a notice. */
export class Loads {
  running: readonly RunningLoad[] = [];

  constructor(
    private readonly session: Session,
    private readonly notices: Notices,
  ) {}

  async run(
    label: string,
    destination: Destination,
    getFiles: (signal: AbortSignal) => Promise<readonly File[]> | readonly File[],
  ): Promise<Receipt | undefined> {
    const load: RunningLoad = { label, table: destination.table, controller: new AbortController() };
    const { signal } = load.controller;
    const onProgress = (progress: Progress): void => {
      load.progress = progress;
      this.session.changed();
    };
    this.running = [...this.running, load];
    this.session.changed();
    try {
      const files = await getFiles(signal);
      const receipt = await (await this.session.database()).load(files, { ...destination, signal, onProgress });
      this.notices.add({ kind: 'receipt', receipt });
      return receipt;
    } catch (error) {
      this.notices.add(
        wasStopped(error)
          ? { kind: 'info', title: `Stopped loading ${label}`, detail: 'Your tables are as they were.' }
          : { kind: 'error', title: `Could not load ${label}`, detail: messageOf(error) },
      );
      return undefined;
    } finally {
      this.running = this.running.filter((other) => other !== load);
      this.session.changed();
    }
  }
}
