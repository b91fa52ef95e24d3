import type { Session } from './session.ts';

export interface Question<Answer = unknown> {
  readonly title: string;
  readonly detail?: string;
  readonly choices: readonly {
    readonly answer: Answer;
    readonly label: string;
    readonly hint?: string;
    readonly isDestructive?: boolean;
  }[];
}

/** Questions for the user, put one at a time. */
export class Questions {
  private readonly waiting: { question: Question; settle: (answer: unknown) => void }[] = [];

  constructor(private readonly session: Session) {}

  get current(): Question | undefined {
    return this.waiting.at(0)?.question;
  }

  /** Undefined means that the user backed out. */
  ask<const Answer>(question: Question<Answer>): Promise<Answer | undefined> {
    return new Promise((resolve) => {
      this.waiting.push({ question, settle: (answer) => resolve(answer as Answer | undefined) });
      this.session.changed();
    });
  }

  async confirm(title: string, detail: string, label: string): Promise<boolean> {
    return (await this.ask({ title, detail, choices: [{ answer: true, label, isDestructive: true }] })) ?? false;
  }

  answer(answer: unknown): void {
    this.waiting.shift()?.settle(answer);
    this.session.changed();
  }

  withdrawAll(): void {
    while (this.current) this.answer(undefined);
  }
}
