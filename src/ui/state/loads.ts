import { messageOf, TastevinError } from '../../base/errors.ts';
import type { LoadOptions, Progress, Receipt } from '../../protocol/api.ts';
import type { PullProgress } from '../../protocol/cluster-api.ts';
import { tableOfTarball } from '../text/tarball-name.ts';
import type { Notices } from './notices.ts';
import { wasStopped, type Session } from './session.ts';
import type { Upload } from './upload.ts';

export type Destination = Required<Pick<LoadOptions, 'table' | 'mode'>>;

export interface RunningLoad {
  readonly label: string;
  readonly controller: AbortController;
  progress?: Progress | PullProgress;
  /** The files, once they are in hand. */
  upload?: Upload;
}

interface Watch {
  readonly signal: AbortSignal;
  readonly onProgress: (progress: Progress | PullProgress) => void;
}

/** The loads under way. Each ends in a notice. */
export class Loads {
  running: readonly RunningLoad[] = [];

  constructor(
    private readonly session: Session,
    private readonly notices: Notices,
  ) {}

  run(
    label: string,
    destination: Destination,
    getUpload: (signal: AbortSignal) => Promise<Upload> | Upload,
  ): Promise<Receipt | undefined> {
    return this.track(label, async (watch, load) => {
      const { files, readerOptions } = (load.upload = await getUpload(watch.signal));
      return (await this.session.database()).load(files, { ...destination, readerOptions, ...watch });
    });
  }

  /** Copies a table of the connected cluster. */
  pull(label: string, remote: string, destination: Destination): Promise<Receipt | undefined> {
    return this.track(label, async (watch) =>
      (await this.session.database()).pull(remote, { ...destination, ...watch }),
    );
  }

  private async track(
    label: string,
    work: (watch: Watch, load: RunningLoad) => Promise<Receipt>,
  ): Promise<Receipt | undefined> {
    const load: RunningLoad = { label, controller: new AbortController() };
    const { signal } = load.controller;
    const onProgress = (progress: Progress | PullProgress): void => {
      load.progress = progress;
      this.session.changed();
    };
    const failureTitle = `Could not load ${label}`;
    // An error about an earlier try would now be out of date.
    this.notices.dismissTitled(failureTitle);
    this.running = [...this.running, load];
    this.session.changed();
    try {
      const receipt = await work({ signal, onProgress }, load);
      this.notices.add({ kind: 'receipt', receipt });
      return receipt;
    } catch (error) {
      const detail = messageOf(error);
      const { upload } = load;
      const isText = upload?.files.some(({ name }) => tableOfTarball(name) === undefined);
      const isAboutText = isText && error instanceof TastevinError && error.code === 'INVALID_INPUT';
      const retry = upload?.readerOptions || isAboutText ? upload : undefined;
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
