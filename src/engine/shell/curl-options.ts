import { splitOnce, usageError } from './command.ts';

/** An option by its long name, with its value if it takes one. A URL is the option `url`. */
export type CurlOption = readonly [name: string, value: string];

const SHORT_NAMES = new Map(
  Object.entries({
    X: 'request',
    H: 'header',
    d: 'data',
    F: 'form',
    G: 'get',
    I: 'head',
    i: 'include',
    o: 'output',
    f: 'fail',
    s: 'silent',
    S: 'show-error',
    v: 'verbose',
    L: 'location',
    k: 'insecure',
    g: 'globoff',
    u: 'user',
    A: 'user-agent',
    m: 'max-time',
  }),
);

/** Those after `url` are about a network or a login, and are ignored. */
const VALUED = new Set([
  'request',
  'header',
  'data',
  'data-ascii',
  'data-binary',
  'data-raw',
  'data-urlencode',
  'json',
  'form',
  'form-string',
  'output',
  'url',
  'user',
  'oauth2-bearer',
  'user-agent',
  'max-time',
  'connect-timeout',
  'retry',
]);

/** Those after `fail-with-body` change nothing here. */
const SWITCHES = new Set([
  'get',
  'head',
  'include',
  'fail',
  'fail-with-body',
  'silent',
  'show-error',
  'verbose',
  'location',
  'insecure',
  'globoff',
  'compressed',
  'no-progress-meter',
]);

export function parseCurlOptions(args: readonly string[]): CurlOption[] {
  const options: CurlOption[] = [];
  const rest = args.toReversed();
  /** Returns whether the option took a value. */
  const add = (name: string | undefined, written: string, joined: string | undefined): boolean => {
    if (!name || !(VALUED.has(name) || SWITCHES.has(name))) {
      throw usageError(
        `The option ${written} is not supported. Use -X, -H, -d, --data-binary, -F, -G, -s, -f, -i or -o.`,
      );
    }
    const value = VALUED.has(name) ? (joined ?? rest.pop()) : '';
    if (value === undefined) throw usageError(`The option ${written} has no value. Add one after it.`);
    options.push([name, value]);
    return VALUED.has(name);
  };

  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (word.startsWith('--')) {
      const [written, joined] = splitOnce(word, '=');
      add(written.slice(2), written, joined);
    } else if (word.startsWith('-')) {
      for (let at = 1; at < word.length; at++) {
        if (add(SHORT_NAMES.get(word[at]), `-${word[at]}`, word.slice(at + 1) || undefined)) break;
      }
    } else options.push(['url', word]);
  }
  return options;
}
