import { TastevinError } from '../../base/errors.ts';
import type { Session } from './session.ts';

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

/** A REST path whose parts may hold any name. */
export function path(fixed: TemplateStringsArray, ...names: string[]): string {
  return String.raw(fixed, ...names.map((name) => encodeURIComponent(name)));
}

/** Calls Pinot's controller API. The answer stays text, so that a 64-bit number in it stays whole. */
export async function callController(
  session: Session,
  method: Method,
  url: string,
  body?: string,
  signal?: AbortSignal,
): Promise<string> {
  const headers = body === undefined ? undefined : { 'Content-Type': 'application/json' };
  const response = await (await session.database()).fetch(url, { method, headers, body, signal });
  const text = await response.text();
  if (response.ok) return text;
  const code = response.status === 404 ? 'NOT_FOUND' : response.status === 409 ? 'CONFLICT' : 'INVALID_CONFIG';
  throw new TastevinError(code, (JSON.parse(text) as { error: string }).error);
}

export async function getJson<T>(session: Session, url: string): Promise<T> {
  return JSON.parse(await callController(session, 'GET', url)) as T;
}
