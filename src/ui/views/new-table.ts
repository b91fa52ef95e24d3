import { html, type TemplateResult } from 'lit';
import type { PlaygroundState } from '../state/playground-state.ts';
import { definitionEditors } from './definition.ts';

export function newTablePane(state: PlaygroundState): TemplateResult {
  const { fresh } = state.drafts;
  const rename = (event: Event): void => {
    const { value } = event.target as HTMLInputElement;
    fresh?.schema.rename(value);
    fresh?.config.rename(value);
  };
  return html`<section class="pane" aria-label="New table">
    <div class="row title">
      <div class="grow">
        <h2>New table</h2>
        <p class="muted">Edit this template, or paste your own from Pinot. You load files into it next.</p>
      </div>
      <label class="row">
        Name
        <input
          type="text"
          size="14"
          spellcheck="false"
          autocapitalize="off"
          .value=${fresh?.schema.name ?? ''}
          @input=${rename}
        />
      </label>
      <button class="button primary" @click=${() => state.createTable()}>Create table</button>
    </div>
    ${definitionEditors(fresh, () => state.createTable(), false)}
  </section>`;
}
