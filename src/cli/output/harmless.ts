/** What a terminal acts on: control characters, and the marks that reorder or break a line. */
const CONTROLS = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Spells out what a terminal would act on as JSON does, so that JSON means the same afterwards. */
export function harmless(text: string): string {
  return text.replace(
    CONTROLS,
    (char) => SHORT_ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function harmlessLines(text: string): string {
  return text.split('\n').map(harmless).join('\n');
}
