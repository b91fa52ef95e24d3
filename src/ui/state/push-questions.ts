import type { PushOptions, PushPlan } from '../../protocol/cluster-api.ts';
import { counted, listed } from '../text/quantities.ts';
import type { Questions } from './questions.ts';

/** `schema`, `table config`, both or none. */
export function differingDefinitions({ schema, config }: PushPlan): string[] {
  return [...(schema.state === 'differs' ? ['schema'] : []), ...(config.state === 'differs' ? ['table config'] : [])];
}

/** Undefined means that the user backed out. */
export async function settleDefinitions(questions: Questions, plan: PushPlan): Promise<PushOptions['definitions']> {
  const differing = differingDefinitions(plan).join(' and ');
  if (differing === '') return 'refuse';
  const paths = [...plan.schema.differences, ...plan.config.differences].map(({ path }) => path);
  return questions.ask({
    title: `The cluster has another ${differing} for ${plan.table}`,
    detail: `The two differ in ${listed(paths)}.`,
    choices: [
      { answer: 'keep', label: 'Keep the cluster’s', hint: 'Send only the segments.' },
      {
        answer: 'overwrite',
        label: 'Overwrite with mine',
        hint: `Change its ${differing} for everyone who uses the table.`,
        isDestructive: true,
      },
    ],
  });
}

/** The cluster's segments that a push would replace or retire. */
export function lostSegments({ segments, removes }: PushPlan): string[] {
  return [...segments.filter(({ state }) => state === 'differs').map(({ name }) => name), ...removes];
}

/** Asks before a push takes any rows off the cluster. */
export function confirmLosses(questions: Questions, plan: PushPlan): Promise<boolean> {
  const lost = lostSegments(plan);
  return questions.confirm(
    `Replace ${counted(lost.length, 'segment')} on the cluster?`,
    `It will stop serving the rows that it now has in ${listed(lost)}.`,
    'Replace and push',
  );
}
