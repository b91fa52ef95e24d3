import { messageOf, TastevinError } from '../../base/errors.ts';
import type { LoadOptions, Progress, Receipt } from '../../protocol/api.ts';
import type { Notices } from './notices.ts';
import { wasStopped, type Session } from './session.ts';
import type { Upload } from './upload.ts';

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
    getUpload: (signal: AbortSignal) => Promise<Upload> | Upload,
  ): Promise<Receipt | undefined> {
    const load: RunningLoad = { label, table: destination.table, controller: new AbortController() };
    const { signal } = load.controller;
    const onProgress = (progress: Progress): void => {
      load.progress = progress;
      this.session.changed();
    };
    const failureTitle = `Could not load ${label}`;
    // An error about an earlier try would now be out of date.
    this.notices.dismissTitled(failureTitle);
    this.running = [...this.running, load];
    this.session.changed();
    let upload: Upload | undefined;
    try {
      upload = await getUpload(signal);
      const options = { ...destination, readerOptions: upload.readerOptions, signal, onProgress };
      const receipt = await (await this.session.database()).load(upload.files, options);
      this.notices.add({ kind: 'receipt', receipt });
      return receipt;
    } catch (error) {
      const detail = messageOf(error);
      const isAboutContent = error instanceof TastevinError && error.code === 'INVALID_INPUT';
      const retry = upload?.readerOptions || isAboutContent ? upload : undefined;
      this.notices.add(
        wasStopped(error)
          ? { kind: 'info', title: `Stopped loading ${label}`, detail: 'Your tables are as they were.' }
          : { kind: 'error', title: failureTitle, detail, retry },
      );
      return undefined;
    } finally {
      this.running = this.running.filter((other) => other !== load);
      this.session.changed();
    }
  }
}
