import { RE2JS } from 're2js';
import { TastevinError } from '../../base/errors.ts';
import { isQuickMatch } from '../../functions/backtracking.ts';
import { compileJavaRegExp } from '../../functions/java-regexp.ts';

/** The whole path and then each group, or nothing unless all of the path matches. */
type PathMatch = (path: string) => readonly (string | null | undefined)[] | undefined;

export const MAX_PATTERN_LENGTH = 1024;

/** A job matches paths on the coordinator, which nothing can interrupt, so no pattern may backtrack without end. */
export function compilePathRegex(pattern: string): PathMatch {
  if (pattern.length > MAX_PATTERN_LENGTH) throw new SyntaxError(`Keep it within ${MAX_PATTERN_LENGTH} characters.`);
  const { source, flags } = compileJavaRegExp(pattern, false);
  return linearMatch(pattern) ?? boundedMatch(pattern, new RegExp(`(?:${source})(?![^])`, flags.replace('g', 'y')));
}

/** Gives nothing for what RE2 lacks, such as lookaround and back-references. */
function linearMatch(pattern: string): PathMatch | undefined {
  let regex: RE2JS;
  try {
    regex = RE2JS.compile(pattern);
  } catch {
    return undefined;
  }
  return (path) => {
    const matcher = regex.matcher(path);
    return matcher.matches() ? Array.from({ length: regex.groupCount() + 1 }, (_, i) => matcher.group(i)) : undefined;
  };
}

function boundedMatch(pattern: string, whole: RegExp): PathMatch {
  // The ? that opens a special group is no choice.
  const choices = pattern.replace(/(?<!\\)\(\?/g, '(');
  return (path) => {
    whole.lastIndex = 0;
    if (isQuickMatch([path, choices])) return whole.exec(path) ?? undefined;
    const remedy = 'Write it with fewer repeats, or without lookaround, back-references and named classes.';
    throw new TastevinError('LIMIT_EXCEEDED', `The pattern ${pattern} could take too long on ${path}. ${remedy}`);
  };
}
