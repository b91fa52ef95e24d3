import type { ClusterForm } from '../../cluster/cluster-form.ts';
import { columnTypes } from '../../cluster/load-faults.ts';
import type { Outgoing } from '../../cluster/outgoing.ts';
import { partCounts, wholeName } from '../../model/segment-parts.ts';
import { readManifest } from '../../v3/read/manifest.ts';
import { segmentCrc, segmentTimeRange } from '../export-facts.ts';
import { workspacePath } from './job-inputs.ts';
import type { Job } from './job-places.ts';
import type { LoadedFile } from './load-files.ts';

export interface WrittenTarball extends Outgoing {
  readonly path: string;
}

/** Writes each file's tarballs to the folder under `outputDirURI` that matches the file's own, as Pinot does. */
export async function writeTarballs(
  job: Job,
  form: ClusterForm,
  built: readonly LoadedFile[],
): Promise<WrittenTarball[]> {
  const { services, spec, source, signal } = job;
  const { files } = services;
  const [from, to] = (['inputDirURI', 'outputDirURI'] as const).map((key) =>
    workspacePath(spec[key], [key], source).replace(/\/$/, ''),
  );
  const columns = columnTypes(form.schema);
  const tarballs: WrittenTarball[] = [];
  for (const { input, segments } of built) {
    const counts = partCounts(segments);
    for (const segment of segments) {
      const { name, rowCount } = segment;
      const path = `${to}${input.slice(from.length, input.lastIndexOf('/'))}/${name}.tar.gz`;
      const [crc, times] = [String(await segmentCrc(segment, form)), await segmentTimeRange(segment, form)];
      const partCount = counts.get(name);
      tarballs.push({ path, name, rowCount, partCount, crc, times, columns, tarball: () => files.read(path) });
    }
  }

  const byPath = new Map(tarballs.map((tarball) => [tarball.path, tarball]));
  const earlier = (await files.list(to || '/'))
    .map(({ path }) => path)
    .filter((path) => byPath.has(path.replace(/^(.*)\.tar\.gz$/s, (_, stem: string) => `${wholeName(stem)}.tar.gz`)));
  for (const path of spec.overwriteOutput ? [] : earlier) {
    const { crc } = await readManifest({ name: path, blob: await files.read(path) }).catch(() => ({ crc: '' }));
    if (crc === byPath.get(path)?.crc) continue;
    const message = `${path} exists, with other content. Pinot would keep it, and drop the new rows. Set this to true.`;
    throw source.error({ path: ['overwriteOutput'], message, code: 'CONFLICT' });
  }

  let next = 0;
  const segments = built.flatMap((file) => file.segments);
  for await (const { blob } of services.exportSegments({ ...form, segments, signal })) {
    await files.write(tarballs[next++].path, blob);
  }
  // A file that now has fewer parts must not leave its earlier last ones for a later push to find.
  for (const path of earlier) if (!byPath.has(path)) await files.remove(path);
  return tarballs;
}
