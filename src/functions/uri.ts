/** The parts of a URI as they are written. */
export interface Uri {
  readonly scheme?: string;
  /** User, host and port. */
  readonly authority?: string;
  readonly user?: string;
  readonly host?: string;
  readonly port?: string;
  readonly path: string;
  readonly query?: string;
  readonly fragment?: string;
}

const ILLEGAL = /[\p{Cc}\p{Z}"<>\\^`{|}]|%(?![\da-f]{2})/iu;
const PARTS = /^(?:([a-z][a-z\d+.-]*):|(?![^/?#]*:))(?:\/\/([^/?#]*))?([^?#[\]]*)(?:\?([^#]*))?(?:#([^#]*))?$/i;
const SERVER = /^(?:([^@]*)@)?(\[[\da-f:.]+]|[a-z\d.-]+)(?::(\d{0,9}))?$/i;
const LABEL = /^(?!-).+(?<!-)$/;

/**
 * Splits a URI by RFC 2396, as Java does for Pinot, or gives undefined. The platform's `URL` would mend what Java
 * refuses, lower the host's case and drop a default port.
 */
export function parseUri(text: string): Uri | undefined {
  const parts = ILLEGAL.test(text) ? null : PARTS.exec(text);
  if (!parts) return undefined;
  const [, scheme, authority, path, query, fragment] = parts;
  const [, user, host, port] = SERVER.exec(authority ?? '') ?? [];
  return { scheme, authority, path, query, fragment, ...(host && isHost(host) && { user, host, port }) };
}

function isHost(host: string): boolean {
  if (host.startsWith('[')) return true;
  const labels = host.replace(/\.$/, '').split('.');
  if (labels.length === 4 && labels.every((label) => /^\d+$/.test(label) && Number(label) < 256)) return true;
  return labels.every((label) => LABEL.test(label)) && (labels.length === 1 || !/^\d/.test(labels.at(-1)!));
}

export function formatUri({ scheme, authority, path, query, fragment }: Uri): string {
  const marked = (mark: string, part?: string): string => (part === undefined ? '' : mark + part);
  return (scheme ? `${scheme}:` : '') + marked('//', authority) + path + marked('?', query) + marked('#', fragment);
}

/** Bytes that are not UTF-8 become U+FFFD. */
export function percentDecode(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => new URLSearchParams(`=${run}`).get('')!);
}
