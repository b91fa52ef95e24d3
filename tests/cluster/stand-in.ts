import { withoutType } from '../../src/model/names.ts';
import { readManifest } from '../../src/v3/read/manifest.ts';

type Segments = Map<string, { crc: string; rowCount: number; blob: Blob }>;

/**
 * As much of a controller as a plain push and a pull need, for tests that run without Java. It loads no segment and
 * runs no SQL but a push's count; the interop tests cover the rest on Pinot. `answer` may take over any request.
 */
export function standInCluster(answer: (request: Request) => Response | undefined | void = () => {}) {
  const [schemas, configs, segments] = [new Map<string, any>(), new Map<string, any>(), new Map<string, Segments>()];
  const requests: Request[] = [];
  const json = (value: unknown, status = 200) =>
    value === undefined ? json({ error: 'Not found' }, 404) : Response.json(value, { status });
  const byName = (table: string, describe: (segment: { crc: string }) => unknown) =>
    Object.fromEntries(Array.from(segments.get(table) ?? [], ([name, segment]) => [name, describe(segment)]));

  async function fetch(request: Request): Promise<Response> {
    requests.push(request);
    const taken = answer(request);
    if (taken) return taken;
    const { pathname, searchParams } = new URL(request.url);
    const [kind, name, detail] = pathname.slice(1).split('/').map(decodeURIComponent);
    if (name === 'validate') return json(undefined);
    if (kind === 'v2') {
      const blob = (await request.formData()).get('file') as Blob;
      const { name: segment, crc, rowCount } = await readManifest({ name: 'upload', blob });
      segments.get(searchParams.get('tableName')!)!.set(segment, { crc: crc!, rowCount, blob });
      return json({});
    }
    if (request.method === 'DELETE') return json(segments.get(name)!.delete(detail));
    if (request.method !== 'GET') {
      const body = await request.json();
      if (kind === 'sql') {
        const all = [...segments.values()].flatMap((table) => [...table]);
        return json({ resultTable: { rows: all.map(([segment, { rowCount }]) => [segment, rowCount]) } });
      }
      const table = withoutType(body.schemaName ?? body.tableName);
      (kind === 'schemas' ? schemas : configs).set(table, body);
      segments.set(table, segments.get(table) ?? new Map());
      return json({});
    }
    if (kind === 'version') return json({ 'pinot-controller': '1.5.1' });
    if (kind === 'schemas' || detail === 'schema') return json(schemas.get(name));
    if (kind === 'tables' && !name) return json({ tables: [...configs.keys()] });
    if (!configs.has(name)) return json(undefined);
    if (kind === 'tables')
      return json({ OFFLINE: detail ? byName(name, () => ({ server: 'ONLINE' })) : configs.get(name) });
    if (!detail) return json([{ OFFLINE: [...segments.get(name)!.keys()] }]);
    if (detail === 'crc') return json(byName(name, ({ crc }) => crc));
    if (detail === 'metadata') return json(byName(name, ({ crc }) => ({ crc })));
    const segment = segments.get(name)!.get(detail);
    return segment ? new Response(segment.blob) : json(undefined);
  }
  return { fetch, requests, schemas, configs, segments };
}
