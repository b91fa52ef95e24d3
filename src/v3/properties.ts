// `metadata.properties` and `index_map`, as Apache Commons Configuration reads them with its legacy list handling.

export type PropertyValue = string | number | bigint | boolean;
/** An undefined value leaves the line out. */
export type Property = readonly [key: string, value: PropertyValue | readonly PropertyValue[] | undefined];

const CONTROLS: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** ASCII text that ends in a newline, since the server appends to it. */
export function formatProperties(properties: Iterable<Property>): string {
  let text = '';
  for (const [key, value] of properties) {
    if (value !== undefined) text += `${escape(key).replace(/[:= ]|^[#!]/g, '\\$&')} = ${formatValue(value)}\n`;
  }
  return text;
}

function formatValue(value: NonNullable<Property[1]>): string {
  const items = [value].flat().map(String);
  // Only a value with a comma in it goes through the list parser, which takes off a second layer of backslashes.
  const isList = items.length > 1 || items.some((item) => item.includes(','));
  const escaped = items.map((item) => escape(isList ? item.replaceAll('\\', '\\\\') : item).replaceAll(',', '\\,'));
  return escaped.join(',').replace(/^ | $/g, '\\u0020');
}

function escape(text: string): string {
  return text.replace(/[^ -[\]-~]/g, (unit) =>
    unit === '\\' ? '\\\\' : `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`,
  );
}

/** Each key's values: several if a comma separates them, or if the key is repeated. */
export function parseProperties(text: string): Map<string, string[]> {
  const properties = new Map<string, string[]>();
  for (const line of text.split(/\r\n?|\n/)) {
    const [, key, value] = /^(?![#!])((?:[^ \t\\=:]|\\.)+)[ \t]*[=:]?[ \t]*(.*)$/s.exec(line.trim()) ?? [];
    if (key === undefined) continue;
    const values = properties.get(unescape(key)) ?? [];
    for (const item of splitList(unescape(value))) values.push(item);
    properties.set(unescape(key), values);
  }
  return properties;
}

/** Leaves `\,` for the list parser. */
function unescape(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|([^,]))/g, (_, code: string | undefined, letter: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (CONTROLS[letter] ?? letter),
  );
}

function splitList(value: string): string[] {
  if (!value.includes(',')) return [value];
  const items = [''];
  for (const [token, escaped] of value.matchAll(/\\([\\,])|./gs)) {
    if (token === ',') items.push('');
    else items[items.length - 1] += escaped ?? token;
  }
  return items.map((item) => item.trim());
}

/**
 * A STRING column's minimum, maximum or default as Pinot writes it, with NULs for its commas and around its outer
 * spaces. Undefined if it would not come back whole once a server has rewritten the file.
 */
export function guardText(text: string): string | undefined {
  if (text.includes('\0') || /[\ud800-\udfff]/.test(text)) return undefined;
  const guarded = text.replaceAll(',', '\0\0').replace(/^ /, '\0 ').replace(/ $/, ' \0');
  return unguardText(guarded) === text ? guarded : undefined;
}

export function unguardText(text: string): string {
  const [start, end] = [text.startsWith('\0 ') ? 1 : 0, text.endsWith(' \0') ? -1 : undefined];
  return text.slice(start, end).replaceAll('\0\0', ',');
}
