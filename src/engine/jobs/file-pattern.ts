import { compileWholeMatch, MAX_PATTERN_LENGTH } from '../../functions/whole-match.ts';

export type PathTest = (path: string) => boolean;

const MAX_ALTERNATIVES = 1024;

/** One step of a glob: which characters it takes, and whether it takes any number of them. */
interface Step {
  readonly accepts: (char: string) => boolean;
  readonly repeats?: boolean;
}

/** Java's `glob:` and `regex:` patterns, which must match a whole path. Throws an error that says what to do. */
export function compilePattern(pattern: string): PathTest {
  const [, syntax, body] = /^(glob|regex):(.*)$/is.exec(pattern) ?? [];
  if (!syntax) throw new SyntaxError('Start the pattern with glob: or regex:, as in glob:**/*.csv.');
  if (syntax.toLowerCase() === 'regex') return compileRegex(body);
  if (body.length > MAX_PATTERN_LENGTH) throw new SyntaxError(`Keep it within ${MAX_PATTERN_LENGTH} characters.`);
  const alternatives = parseGlob(body);
  return (path) => alternatives.some((steps) => matches(steps, path));
}

function compileRegex(body: string): PathTest {
  const match = compileWholeMatch(body);
  return (path) => match(path) !== undefined;
}

/** A list of steps for each way of choosing among the `{a,b}` groups. */
function parseGlob(glob: string): Step[][] {
  let alternatives: Step[][] = [[]];
  let group: Step[][] | undefined;
  for (const [token] of glob.matchAll(/\*\*|\\.|\[[^\]]*\]|./gsu)) {
    if (token === '{') {
      if (group) throw new SyntaxError('Do not put one {group} inside another.');
      group = [[]];
    } else if (group && token === ',') group.push([]);
    else if (group && token === '}') {
      const choices = group;
      if (alternatives.length * choices.length > MAX_ALTERNATIVES) throw new SyntaxError('Use fewer {groups}.');
      alternatives = alternatives.flatMap((start) => choices.map((choice) => [...start, ...choice]));
      group = undefined;
    } else for (const steps of group?.slice(-1) ?? alternatives) steps.push(stepFor(token));
  }
  if (group) throw new SyntaxError('Close the { with a }.');
  return alternatives;
}

function stepFor(token: string): Step {
  if (token === '**') return { accepts: () => true, repeats: true };
  if (token === '*' || token === '?') return { accepts: (char) => char !== '/', repeats: token === '*' };
  if (token === '[') throw new SyntaxError('Close the [ with a ].');
  if (token === '\\') throw new SyntaxError('Remove the backslash at the end.');
  if (token.startsWith('[')) {
    const isNegated = token[1] === '!';
    const ranges = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
    const isListed = (char: string): boolean => ranges.some(([, from, to = from]) => from <= char && char <= to);
    return { accepts: (char) => char !== '/' && isListed(char) !== isNegated };
  }
  const literal = token.startsWith('\\') ? token.slice(1) : token;
  return { accepts: (char) => char === literal };
}

/** Tracks every position that the steps so far can reach, where a regular expression could backtrack without end. */
function matches(steps: readonly Step[], path: string): boolean {
  const chars = Array.from(path);
  let reached = [true, ...chars.map(() => false)];
  for (const { accepts, repeats = false } of steps) {
    const next = [repeats && reached[0]];
    chars.forEach((char, i) =>
      next.push(repeats ? reached[i + 1] || (next[i] && accepts(char)) : reached[i] && accepts(char)),
    );
    reached = next;
  }
  return reached[chars.length];
}
