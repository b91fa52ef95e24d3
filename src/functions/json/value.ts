import { visit } from 'jsonc-parser';
import { badArgument } from '../definition.ts';

/** A number whose spelling a double would lose: a long one, or one with an exponent or a zero at its end. */
export class JsonNumber {
  /** One that a path computed is written as it is. */
  constructor(
    readonly text: string,
    readonly isComputed = false,
  ) {}
}

/** A Map where a plain object would reorder the keys. */
type JsonObject = { readonly [key: string]: Json } | ReadonlyMap<string, Json>;
export type Json = null | boolean | number | string | JsonNumber | readonly Json[] | JsonObject;

/** As in Pinot's parser. */
const MAX_DEPTH = 1000;
/** Finds all that `JSON.parse` could change, and a little more. */
const FRAGILE = /[:,[]\s*-?(?:[\d.]{16}|\d+\.\d*0(?!\d)|[\d.]+[eE])|^\s*[-\d]|"\d+"\s*:/;

/** Gives undefined for text that is not JSON. */
export function readJson(text: string): Json | undefined {
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
  const mayBeDeep = text.length > 2 * MAX_DEPTH && text.split(/[[{]/, MAX_DEPTH + 2).length > MAX_DEPTH + 1;
  return mayBeDeep || FRAGILE.test(text) ? readExactly(text) : value;
}

function readExactly(text: string): Json {
  const top: Json[] = [];
  const open: (Json[] | Map<string, Json>)[] = [top];
  let key = '';
  const add = (value: Json): void => {
    const parent = open[open.length - 1];
    if (parent instanceof Map) parent.set(key, value);
    else parent.push(value);
  };
  const begin = (container: Json[] | Map<string, Json>): void => {
    if (open.length > MAX_DEPTH) throw badArgument(`A JSON value is nested more than ${MAX_DEPTH} levels deep.`);
    add(container);
    open.push(container);
  };
  visit(text, {
    onObjectBegin: () => begin(new Map()),
    onArrayBegin: () => begin([]),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
    onObjectProperty: (name) => void (key = name),
    onLiteralValue: (value: Json, offset, length) =>
      add(typeof value === 'number' ? new JsonNumber(text.slice(offset, offset + length)) : value),
  });
  return top[0];
}

export function isJsonArray(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof JsonNumber);
}

export function memberOf(value: Json, key: string): Json | undefined {
  if (value instanceof Map) return value.get(key) as Json | undefined;
  return isJsonObject(value) && Object.hasOwn(value, key) ? (value as Record<string, Json>)[key] : undefined;
}

/** An object's members or an array's elements, in order. */
export function childrenOf(value: Json): (readonly [key: string | number, value: Json])[] {
  if (value instanceof Map || isJsonArray(value)) return [...value.entries()];
  return isJsonObject(value) ? Object.entries(value) : [];
}

export function numberTextOf(value: Json | undefined): string | undefined {
  return value instanceof JsonNumber ? value.text : typeof value === 'number' ? String(value) : undefined;
}

/** Compact JSON. `respell` is given each number that is not written as an integer. */
export function writeJson(value: Json, respell: (number: string) => string): string {
  if (value instanceof JsonNumber && value.isComputed) return value.text;
  const number = numberTextOf(value);
  if (number !== undefined) return /^-?\d+$/.test(number) ? number : respell(number);
  if (isJsonArray(value)) return `[${value.map((item) => writeJson(item, respell)).join(',')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  return `{${childrenOf(value)
    .map(([key, item]) => `${JSON.stringify(key)}:${writeJson(item, respell)}`)
    .join(',')}}`;
}
