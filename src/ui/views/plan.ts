import { css, html, nothing, type TemplateResult } from 'lit';
import type { QueryResult } from '../../client/database.ts';
import { planSteps, type PlanStep } from '../text/plan-steps.ts';

export const planStyles = css`
  .plan {
    flex: 1 1 0;
    height: 0;
    padding: 14px 16px;
    overflow: auto;
    outline-offset: -2px;
  }
  .plan li {
    position: relative;
    padding-top: 10px;
  }
  .plan ul ul {
    margin-left: 12px;
    padding-left: 12px;
  }
  .plan ul ul > li::before {
    content: '';
    position: absolute;
    top: 0;
    left: -12px;
    width: 12px;
    height: 27px;
    border: solid var(--silver);
    border-width: 0 0 1px 1px;
    border-bottom-left-radius: 6px;
  }
  .step {
    width: fit-content;
    min-width: 160px;
    padding: 6px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--ground);
    overflow-wrap: anywhere;
  }
  .step b {
    margin-right: 6px;
    color: var(--accent);
    font-weight: 600;
  }
`;

function tree(steps: readonly PlanStep[]): TemplateResult {
  return html`<ul>
    ${steps.map(
      ({ operator, detail, inputs }) =>
        html`<li>
          <div class="step"><b>${operator}</b> <code>${detail}</code></div>
          ${inputs.length > 0 ? tree(inputs) : nothing}
        </li>`,
    )}
  </ul>`;
}

export function plan(result: QueryResult): TemplateResult {
  return html`<div class="plan" role="region" aria-label="Query plan" tabindex="0">
    <p class="muted">Rows flow upward: each step takes them from the one below it.</p>
    ${tree(planSteps(result))}
  </div>`;
}
