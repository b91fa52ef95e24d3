// The word boundaries of Unicode's annex 29, as Lucene's standard tokenizer draws them. Intl.Segmenter is no use: it
// is slow, varies with the browser, and splits Chinese and Thai by dictionary.

const LETTER = 1;
const HEBREW = 2;
const DIGIT = 4;
const KATAKANA = 8;
const CONNECTOR = 16;
const BETWEEN_LETTERS = 32;
const BETWEEN_DIGITS = 64;
const EXTENDS = 128;
/** Of a script that has no spaces between words, so that a whole run is one token. */
const UNSPACED = 256;
const IDEOGRAPH = 512;
const MAY_START_EMOJI = 1024;
const IS_KNOWN = 2048;

const WORD_PART = LETTER | DIGIT | KATAKANA | CONNECTOR;
const MAX_TOKEN_LENGTH = 255;
const [QUOTE, APOSTROPHE] = [0x22, 0x27];

const UNSPACED_SCRIPTS = ['Thai', 'Laoo', 'Mymr', 'Khmr', 'Tale', 'Talu', 'Lana', 'Tavt', 'Ahom'];
const IS_UNSPACED = `(?=[\\p{L}\\p{M}])[${UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join('')}]`;
const IS_EXTENDER = '(?!\\u200b)[\\p{Gr_Ext}\\p{Mc}\\p{Cf}\\p{EMod}]';
const IS_KATAKANA = '[\\p{sc=Kana}\\u3031-\\u3035\\u309b\\u309c\\u30a0\\u30fc\\uff70]';
const IS_LETTER = '[\\p{Alpha}\\u02c2-\\u02c5\\u02d2-\\u02d7\\u02de\\u02df\\u02ed\\u02ef-\\u02ff\\u05f3]';

const CLASSES = Object.entries({
  [LETTER]: `(?!${IS_UNSPACED}|${IS_EXTENDER}|${IS_KATAKANA}|[\\p{Ideo}\\p{sc=Hira}])${IS_LETTER}`,
  [HEBREW]: '(?=\\p{Lo})\\p{sc=Hebr}',
  [DIGIT]: '[\\p{Nd}\\u066b]',
  [KATAKANA]: IS_KATAKANA,
  [CONNECTOR]: '[\\p{Pc}\\u202f]',
  [BETWEEN_LETTERS]: "[.':\\u00b7\\u0387\\u05f4\\u2018\\u2019\\u2024\\u2027\\ufe13\\ufe52\\ufe55\\uff07\\uff0e\\uff1a]",
  [BETWEEN_DIGITS]:
    "[.',;\\u037e\\u0589\\u060c\\u060d\\u066c\\u07f8\\u2018\\u2019\\u2024\\u2044\\ufe10\\ufe14\\ufe50\\ufe52\\ufe54" +
    '\\uff07\\uff0c\\uff0e\\uff1b]',
  [EXTENDS]: IS_EXTENDER,
  [UNSPACED]: IS_UNSPACED,
  [IDEOGRAPH]: '[\\p{sc=Hani}\\p{sc=Hira}]',
  [MAY_START_EMOJI]: '(?!\\d)[\\p{Emoji}\\p{ExtPict}\\u200d]',
}).map(([flag, source]) => [Number(flag), new RegExp(source, 'u')] as const);

const TRAIL = `(?:(?![\\ufe0e\\ufe0f])${IS_EXTENDER})`;
const PICTURE = `[\\p{ExtPict}\\p{EMod}](?:(?!\\u200d\\p{ExtPict})${TRAIL})*\\ufe0f?`;
const KEYCAP = `[#*]${TRAIL}*\\ufe0f?\\u20e3${TRAIL}*`;
const EMOJI = new RegExp(
  `^(?:(?:\\u200d+(?=\\p{ExtPict}))?${PICTURE}(?:\\u200d${PICTURE})*|${KEYCAP}|(?:\\p{RI}${TRAIL}*){2})`,
  'u',
);

const knownClasses = new Uint16Array(0x2_0000);

function classOf(codePoint: number): number {
  return knownClasses[codePoint] || classify(codePoint);
}

function classify(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  const flags = CLASSES.reduce((sum, [flag, members]) => (members.test(character) ? sum | flag : sum), IS_KNOWN);
  if (codePoint < knownClasses.length) knownClasses[codePoint] = flags;
  return flags;
}

export function tokenize(text: string): string[] {
  const tokens: string[] = [];
  for (let start = 0; start < text.length;) {
    const codePoint = text.codePointAt(start)!;
    const flags = classOf(codePoint);
    const limit = Math.min(text.length, start + MAX_TOKEN_LENGTH);
    let end = start;
    if (flags & WORD_PART) end = wordEnd(text, start, limit);
    else if (flags & UNSPACED) end = runEnd(text, start, limit, UNSPACED | EXTENDS);
    else if (flags & IDEOGRAPH) end = characterEnd(text, start, limit);
    if (flags & MAY_START_EMOJI) end = Math.max(end, start + (EMOJI.exec(text.slice(start, limit))?.[0].length ?? 0));
    if (end > start) tokens.push(text.slice(start, end));
    start = Math.max(end, start + widthOf(codePoint));
  }
  return tokens;
}

/** Gives `start` if there are only connectors. */
function wordEnd(text: string, start: number, limit: number): number {
  let [end, last, seen] = [start, CONNECTOR, 0];
  while (end < limit) {
    const codePoint = text.codePointAt(end)!;
    const flags = classOf(codePoint);
    if (end + widthOf(codePoint) > limit) break;
    if (flags & EXTENDS) end += widthOf(codePoint);
    else if (flags & WORD_PART) {
      if (!((flags | last) & CONNECTOR) && (flags ^ last) & KATAKANA) break;
      end += widthOf(codePoint);
      seen |= last = flags;
    } else {
      const after = characterEnd(text, end, limit);
      const around = after < limit ? last & classOf(text.codePointAt(after)!) : 0;
      const isInside = (flags & BETWEEN_LETTERS && around & LETTER) || (flags & BETWEEN_DIGITS && around & DIGIT);
      const isHebrewMark = codePoint === QUOTE ? around & HEBREW : codePoint === APOSTROPHE && last & HEBREW;
      if (!isInside && !isHebrewMark) break;
      [end, last] = [after, flags];
    }
  }
  return seen & (LETTER | DIGIT | KATAKANA) ? end : start;
}

/** A character with its accents. */
function characterEnd(text: string, start: number, limit: number): number {
  return runEnd(text, start + widthOf(text.codePointAt(start)!), limit, EXTENDS);
}

function runEnd(text: string, start: number, limit: number, wanted: number): number {
  let end = start;
  while (end < limit && classOf(text.codePointAt(end)!) & wanted) end += widthOf(text.codePointAt(end)!);
  return end;
}

function widthOf(codePoint: number): number {
  return codePoint > 0xffff ? 2 : 1;
}
