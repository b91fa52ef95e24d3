import { messageOf, TastevinError } from '../../base/errors.ts';
import type { FunctionDescription } from '../../base/function-description.ts';
import type { Database } from '../../client/database.ts';
import { open } from '../../index.ts';
import type { OpenOptions } from '../../protocol/api.ts';

/** The open database, and the way for any part of the state to ask for a redraw. */
export class Session {
  status: 'closed' | 'opening' | 'open' | 'failed' = 'closed';
  failure = '';
  /** For completion, which does without them until they come. */
  functions: readonly FunctionDescription[] = [];
  private opening: Promise<Database> | undefined;

  constructor(
    readonly options: OpenOptions,
    readonly changed: () => void,
  ) {}

  database(): Promise<Database> {
    return this.opening ?? Promise.reject(new TastevinError('CLOSED', 'The playground was taken off the page.'));
  }

  /** Calls `onChange` once the database is open, and after each change to it. */
  async open(onChange: () => void): Promise<void> {
    const opening = (this.opening = open(this.options));
    this.status = 'opening';
    this.changed();
    try {
      const database = await opening;
      if (this.opening !== opening) return;
      this.status = 'open';
      database.onChange(onChange);
      onChange();
      this.readFunctions(database).catch(() => undefined);
    } catch (error) {
      if (this.opening !== opening) return;
      this.status = 'failed';
      this.failure = messageOf(error);
    }
    this.changed();
  }

  close(): void {
    // One that never opened has nothing to free.
    this.opening?.then((database) => database.close()).catch(() => undefined);
    this.opening = undefined;
    this.status = 'closed';
  }

  private async readFunctions(database: Database): Promise<void> {
    this.functions = (await database.functions()).filter(({ isMissing }) => !isMissing);
    this.changed();
  }
}

/** Whether a call ended only because the user stopped it, or took the element away. */
export function wasStopped(error: unknown): boolean {
  return error instanceof TastevinError && (error.code === 'CANCELLED' || error.code === 'CLOSED');
}
