import type { OpenOptions } from '../../protocol/api.ts';

/**
 * Which tables were pushed to a cluster or pulled from one. The note outlives the page, as the copy does, so that the
 * header never calls such a table private. It holds no address.
 */
export class Copies {
  constructor(private readonly options: OpenOptions) {}

  has(table: string): boolean {
    return this.storage?.getItem(this.keyOf(table)) === 'true';
  }

  add(table: string): void {
    this.storage?.setItem(this.keyOf(table), 'true');
  }

  forget(table: string): void {
    this.storage?.removeItem(this.keyOf(table));
  }

  private get storage(): Storage | undefined {
    return this.options.storage === 'memory' ? undefined : localStorage;
  }

  private keyOf(table: string): string {
    return `tastevin:on-cluster:${this.options.name ?? 'tastevin'}/${table}`;
  }
}
