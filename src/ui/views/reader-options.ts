import { css, html, type TemplateResult } from 'lit';
import type { Upload } from '../state/upload.ts';

export const readerOptionStyles = css`
  .notice .options {
    align-items: center;
    gap: 8px 14px;
    margin-top: 8px;
    font-size: 13px;
  }
  .options label {
    display: flex;
    align-items: center;
    gap: 6px;
    white-space: nowrap;
  }
  .options input {
    accent-color: var(--accent);
  }
`;

/** The reader options that a load's errors suggest, under the names that they use. */
export function readerOptionForm(upload: Upload, retry: (upload: Upload) => void): TemplateResult {
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    const given = [...new FormData(event.target as HTMLFormElement)].filter(([, value]) => value !== '');
    retry({ ...upload, readerOptions: Object.fromEntries(given) as Record<string, string> });
  };
  const { readerOptions: last = {} } = upload;
  const field = (name: string, size: number, placeholder: string): TemplateResult =>
    html`<label>
      ${name}
      <input
        type="text"
        name=${name}
        size=${size}
        placeholder=${placeholder}
        value=${last[name] ?? ''}
        spellcheck="false"
        autocapitalize="off"
      />
    </label>`;
  return html`<form class="row options" aria-label="Reader options" @submit=${onSubmit}>
    ${field('delimiter', 3, 'auto')} ${field('encoding', 11, 'utf-8')} ${field('header', 11, 'first line')}
    <label>
      <input type="checkbox" name="skipUnParseableLines" value="true" ?checked=${'skipUnParseableLines' in last} />
      skipUnParseableLines
    </label>
    <button class="button">Try again</button>
  </form>`;
}
