import { LitElement, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { OpenOptions } from '../protocol/api.ts';
import { PlaygroundState } from './state/playground-state.ts';
import { controls } from './style/controls.ts';
import { tokens } from './style/tokens.ts';
import { app, appStyles } from './views/app.ts';

/** The whole app. It holds its database open for as long as it is on the page. */
export class TastevinPlayground extends LitElement {
  static override styles = [tokens, controls, appStyles];

  /** The name of the IndexedDB database. */
  @property() accessor database: string | undefined;
  /** `memory` keeps nothing. */
  @property() accessor storage: OpenOptions['storage'];

  private state: PlaygroundState | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // Deciding in the next update lets an element that is only being moved keep its database.
    this.requestUpdate();
  }

  protected override willUpdate(): void {
    // An attribute that was removed reads as null.
    const options = { name: this.database ?? undefined, storage: this.storage ?? undefined };
    const previous = this.state?.session.options;
    if (!this.state || previous?.name !== options.name || previous?.storage !== options.storage) {
      this.state?.disconnect();
      this.state = new PlaygroundState(options, () => this.requestUpdate());
    }
    const isClosed = this.state.session.status === 'closed';
    if (this.isConnected && isClosed) this.state.connect();
    if (!this.isConnected && !isClosed) this.state.disconnect();
  }

  /** When the control in use goes away, as a dismissed notice does, the keyboard stays in the playground. */
  protected override update(changed: PropertyValues): void {
    const focused = this.shadowRoot?.activeElement;
    super.update(changed);
    if (!focused || focused.checkVisibility()) return;
    this.renderRoot.querySelector<HTMLElement>('.main')?.focus({ preventScroll: true });
  }

  protected override render(): unknown {
    return keyed(this.state, this.state && app(this.state));
  }
}
