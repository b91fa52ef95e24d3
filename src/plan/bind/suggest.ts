import { distance } from 'fastest-levenshtein';

const MOST_LISTED = 12;
/** No name that someone typed is longer, and the distance takes time with the product of two lengths. */
const MOST_COMPARED_LENGTH = 100;

/** `Did you mean x?`, if one of the names is a likely slip of the fingers away. */
export function suggestion(written: string, names: readonly string[]): string | undefined {
  const wanted = plain(written);
  let best: string | undefined;
  let bound = Math.floor(wanted.length / 3);
  for (const name of names) {
    const edits = distance(wanted, plain(name));
    if (edits <= bound) [best, bound] = [name, edits - 1];
  }
  return best && `Did you mean ${best}?`;
}

export function listing(names: readonly string[]): string {
  const rest = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

function plain(name: string): string {
  return name
    .slice(0, MOST_COMPARED_LENGTH)
    .toLowerCase()
    .replace(/[\s_"]/g, '');
}
