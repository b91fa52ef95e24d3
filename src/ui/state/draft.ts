import type * as ConfigText from '../text/config-text.ts';

/** The editing tools, which bring the validator with them and so are fetched on first use. */
export type Tools = typeof ConfigText;

const CHECK_DELAY_MS = 250;

/** The text of one schema or table config while it is being edited. */
export class Draft {
  findings: ConfigText.Findings = { marks: [], notes: [] };
  /** Why the last save was refused, and whether the user may overrule that. */
  refusal: { readonly reason: string; readonly canForce: boolean } | undefined;
  /** Whether another tab or a load changed the stored text under these edits. */
  isOutdated = false;
  wasSaved = false;
  text: string;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly kind: ConfigText.ConfigKind,
    private stored: string,
    private readonly tools: Tools,
    private readonly changed: () => void,
  ) {
    this.text = stored;
    this.check();
  }

  get isEdited(): boolean {
    return this.text !== this.stored;
  }

  get name(): string | undefined {
    return this.tools.nameIn(this.kind, this.text);
  }

  edit(text: string): void {
    this.text = text;
    this.refusal = undefined;
    this.wasSaved = false;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.check(), CHECK_DELAY_MS);
    this.changed();
  }

  rename(name: string): void {
    this.edit(this.tools.renamed(this.kind, this.text, name));
  }

  revert(): void {
    this.isOutdated = false;
    this.edit(this.stored);
  }

  /** Takes in what the database now holds, without losing edits. */
  follow(stored: string): void {
    if (stored === this.stored) return;
    this.isOutdated = this.isEdited && stored !== this.text;
    if (!this.isEdited) this.text = stored;
    this.stored = stored;
    this.check();
  }

  markSaved(text: string): void {
    this.stored = text;
    this.refusal = undefined;
    this.isOutdated = false;
    this.wasSaved = true;
  }

  /** Whether the text is valid. */
  check(): boolean {
    this.findings = this.tools.check(this.kind, this.text);
    this.changed();
    return this.findings.marks.every(({ severity }) => severity !== 'error');
  }
}
