import type { Receipt } from '../../protocol/api.ts';
import { counted } from '../text/quantities.ts';
import { chooseDestination } from './add-files.ts';
import type { PlaygroundState } from './playground-state.ts';
import { Push } from './push.ts';

/** Tables on their way to the connected cluster, and from it. */
export class Transfers {
  private readonly pushes = new Map<string, Push>();

  constructor(private readonly state: PlaygroundState) {}

  get isPushing(): boolean {
    return [...this.pushes.values()].some((push) => push.isRunning);
  }

  pushOf(table: string): Push {
    const { session, questions, copies } = this.state;
    const push = this.pushes.get(table) ?? new Push(table, session, questions, copies);
    this.pushes.set(table, push);
    return push;
  }

  async push(table: string): Promise<void> {
    const { state } = this;
    const push = this.pushOf(table);
    const end = await push.start();
    if (this.pushes.get(table) !== push) return;
    const { pane, notices } = state;
    const isWatched = pane.kind === 'table' && pane.table === table && pane.tab === 'push';
    if (!isWatched && end?.kind === 'failed')
      notices.add({ kind: 'error', title: `Could not push ${table}`, detail: end.failure.message });
    if (!isWatched && end?.kind === 'done') {
      const detail = `The cluster serves its ${counted(end.report.segments.length, 'segment')}.`;
      notices.add({ kind: 'info', title: `Pushed ${table}`, detail });
    }
    await Promise.all([push.refreshPlan(), state.cluster.refresh()]);
  }

  async pull(remote: string): Promise<Receipt | undefined> {
    const { tables, loads, copies } = this.state;
    const label = `the cluster’s ${remote}`;
    await tables.refresh();
    const destination = await chooseDestination(this.state, { label, ownName: remote, isSegments: true });
    const receipt = destination && (await loads.pull(label, remote, destination));
    if (receipt) copies.add(receipt.table);
    return receipt;
  }

  forget(table: string): void {
    this.pushes.get(table)?.cancel();
    this.pushes.delete(table);
  }

  forgetAll(): void {
    for (const table of this.pushes.keys()) this.forget(table);
  }
}
