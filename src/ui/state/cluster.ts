import type { ClusterAuth, ClusterInfo } from '../../protocol/cluster-api.ts';
import { failureOf, type Failure } from './failure.ts';
import { wasStopped, type Session } from './session.ts';

export type AuthKind = 'none' | 'basic' | 'bearer';

/** The connection to a real cluster. Credentials pass through to the database's worker, and are not kept here. */
export class ClusterLink {
  /** What the form holds. */
  address = 'http://localhost:9000';
  authKind: AuthKind = 'none';
  /** Set while connected. */
  info: ClusterInfo | undefined;
  failure: Failure | undefined;
  private connecting: AbortController | undefined;

  constructor(private readonly session: Session) {}

  get isConnecting(): boolean {
    return this.connecting !== undefined;
  }

  get host(): string | undefined {
    return this.info && new URL(this.info.controller).host;
  }

  setAuthKind(kind: AuthKind): void {
    this.authKind = kind;
    this.session.changed();
  }

  async connect(auth: ClusterAuth | undefined): Promise<void> {
    if (this.connecting) return;
    const { signal } = (this.connecting = new AbortController());
    this.failure = undefined;
    this.session.changed();
    try {
      const { cluster } = await this.session.database();
      this.info = await cluster.connect({ controller: this.address.trim(), auth, signal });
    } catch (error) {
      if (!wasStopped(error)) this.failure = failureOf(error);
      if (this.failure?.code === 'UNAUTHORIZED' && this.authKind === 'none') this.authKind = 'basic';
    }
    this.connecting = undefined;
    this.session.changed();
  }

  cancel(): void {
    this.connecting?.abort();
  }

  /** Reads the cluster's tables again. */
  async refresh(): Promise<void> {
    const { info } = this;
    if (!info) return;
    try {
      const fresh = await (await this.session.database()).cluster.info();
      if (this.info !== info) return;
      this.info = fresh;
      this.failure = undefined;
    } catch (error) {
      if (this.info === info) this.failure = failureOf(error);
    }
    this.session.changed();
  }

  forget(): void {
    this.cancel();
    this.info = this.failure = undefined;
  }
}
