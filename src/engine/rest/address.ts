export const CONTROLLER_PORT = '9000';
/** Pinot's default broker port, and that of its quickstarts. */
export const BROKER_PORTS = ['8099', '8000'];

/** Whether a URL is where tutorials find a local Pinot. Such a URL means this database, and is never contacted. */
export function meansThisDatabase(url: URL, ports: readonly string[]): boolean {
  const isLoopback = ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname);
  return /^https?:$/.test(url.protocol) && isLoopback && ports.includes(url.port);
}

/** As curl reads a URL: the scheme may be left out. */
export function parseAddress(text: string): URL | undefined {
  const full = /^[a-z][a-z\d+.-]*:\/\//i.test(text) ? text : `http://${text}`;
  return URL.canParse(full) ? new URL(full) : undefined;
}
