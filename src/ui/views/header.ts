import { css, html, nothing, type TemplateResult } from 'lit';
import type { PlaygroundState } from '../state/playground-state.ts';
import { cup, icon } from '../style/icons.ts';
import { pickFiles } from './pick-files.ts';

export const headerStyles = css`
  .top {
    display: flex;
    flex: none;
    align-items: center;
    gap: 10px;
    height: 52px;
    padding: 0 16px;
    border-bottom: 1px solid var(--line);
  }
  .top .cup {
    flex: none;
    height: 26px;
  }
  .top h1 {
    font-size: 21px;
  }
  .kept {
    display: flex;
    align-items: center;
    gap: 5px;
    margin-right: 6px;
  }
  @container (max-width: 760px) {
    .top {
      gap: 6px;
      padding: 0 10px;
    }
    .top h1 {
      font-size: 19px;
    }
  }
`;

export function header(state: PlaygroundState, hasList: boolean): TemplateResult {
  const isKept = state.session.options.storage !== 'memory';
  return html`<div class="top">
    ${cup()}
    <h1>Tastevin</h1>
    <span class="grow"></span>
    ${
      hasList
        ? html`<p class="muted kept wide-only">
              ${icon('lock')} ${isKept ? 'Stored in this browser only' : 'In memory: gone when this page closes'}
            </p>
            <button class="button narrow-only" aria-expanded=${state.isListOpen} @click=${() => state.toggleList()}>
              ${icon(state.isListOpen ? 'close' : 'table')} Tables
            </button>
            <button class="button" @click=${() => pickFiles(state)}>${icon('upload')} Add files</button>`
        : nothing
    }
  </div>`;
}
