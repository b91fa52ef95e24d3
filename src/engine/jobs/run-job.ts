import type { Problem } from '../../model/document.ts';
import type { JobSpec, ParsedJob } from '../../model/parse-job-spec.ts';
import type { LoadOptions } from '../../protocol/api.ts';
import type { Services } from '../services.ts';
import { jobInputs, workspacePath } from './job-inputs.ts';
import { jobReport } from './job-report.ts';
import { jobTable } from './job-table.ts';
import { loadFiles } from './load-files.ts';
import { readerFormat } from './reader-format.ts';
import { namingProblems, segmentNamer, sequenceIds } from './segment-namer.ts';

export type JobSettings = Pick<LoadOptions, 'signal' | 'onProgress'>;

/** Runs Pinot's standalone ingestion job on the workspace's files, and says what it did. */
export async function runJob(services: Services, job: ParsedJob, settings: JobSettings): Promise<string> {
  const { spec, source } = job;
  const { recordReaderSpec: reader = {}, segmentNameGeneratorSpec: naming = {} } = spec;
  source.refuse(jobProblems(spec));
  const format = readerFormat(reader.dataFormat, reader.className, (message) =>
    source.error({ path: ['recordReaderSpec', 'dataFormat'], message }),
  );
  const inputs = await jobInputs(services.files, job);
  // Nothing is written there, but a job that Pinot could not run should not pass here.
  workspacePath(spec.outputDirURI, ['outputDirURI'], source);
  const { table, schema } = await jobTable(services, job);

  const { config } = table;
  const batch = config.ingestionConfig?.batchIngestionConfig;
  const nameWith = await segmentNamer(config.tableName, schema, config, naming);
  const sequences = sequenceIds(
    inputs.map(({ name }) => name),
    naming,
  );
  const outcome = await loadFiles(services, {
    ...settings,
    table,
    schema,
    inputs,
    format,
    readerOptions: reader.configs,
    nameOf: (segments, input) => nameWith(segments, { path: inputs[input].name, sequence: sequences[input] }),
    replacesAll: batch?.consistentDataPush && batch.segmentIngestionType === 'REFRESH',
    failsOnEmptyFile: spec.failOnEmptySegment,
  });

  const isConfigIgnoredOnPinot = Object.keys(reader.configs ?? {}).length > 0 && !reader.configClassName;
  const notes = isConfigIgnoredOnPinot
    ? ['The reader configs were applied. Pinot ignores them without a configClassName.']
    : [];
  return jobReport(config.tableName, { ...outcome, notes: [...outcome.notes, ...notes] });
}

function* jobProblems(spec: JobSpec): Generator<Problem> {
  const code = 'NOT_SUPPORTED';
  const framework = spec.executionFrameworkSpec?.name ?? 'standalone';
  if (framework.toLowerCase() !== 'standalone') {
    const message = `Jobs for ${framework} are not supported. Write standalone.`;
    yield { code, path: ['executionFrameworkSpec', 'name'], message };
  }
  if (!spec.jobType.startsWith('SegmentCreationAnd')) {
    const message = `${spec.jobType} needs segment tarballs, which are not supported. Write SegmentCreationAndTarPush.`;
    yield { code, path: ['jobType'], message };
  }
  if (spec.pushJobSpec?.pushFileNamePattern) {
    const message = 'Choosing among tarballs is not supported. Choose the inputs with includeFileNamePattern.';
    yield { code, path: ['pushJobSpec', 'pushFileNamePattern'], message };
  }
  if (!spec.recordReaderSpec?.dataFormat && !spec.recordReaderSpec?.className) {
    const message = 'The job names no reader. Under recordReaderSpec, add a dataFormat such as csv or json.';
    yield { path: ['recordReaderSpec'], message };
  }
  for (const problem of namingProblems(spec.segmentNameGeneratorSpec ?? {})) {
    yield { ...problem, path: ['segmentNameGeneratorSpec', ...problem.path] };
  }
}
