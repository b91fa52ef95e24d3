import { tableColumns } from '../../model/columns.ts';
import type { Parsed, Path, Source } from '../../model/document.ts';
import { withoutType } from '../../model/names.ts';
import type { ParsedJob } from '../../model/parse-job-spec.ts';
import { parseSchema } from '../../model/parse-schema.ts';
import { parseTableConfig } from '../../model/parse-table-config.ts';
import type { Schema } from '../../model/schema.ts';
import type { TableConfig } from '../../model/table-config.ts';
import { tableProblems } from '../../model/table-problems.ts';
import { unsupportedTableKinds } from '../../model/unsupported.ts';
import type { TableRecord } from '../../store/catalog.ts';
import { CONTROLLER_PORT, meansThisDatabase, parseAddress } from '../rest/address.ts';
import { schemaOf, tableNamed } from '../rest/lookup.ts';
import { readDocument } from '../rest/route.ts';
import type { Services } from '../services.ts';
import { workspacePath } from './job-inputs.ts';

/** The table that a job pushes to, with the schema and config to build by: the table's own, or those of files. */
export async function jobTable(
  services: Services,
  { spec, source }: ParsedJob,
): Promise<{ table: TableRecord; schema: Schema }> {
  if (!spec.pinotClusterSpecs?.length) {
    const message =
      'The job has nowhere to push to. Add pinotClusterSpecs, with the controllerURI http://localhost:9000.';
    throw source.error({ path: ['pinotClusterSpecs'], message });
  }
  spec.pinotClusterSpecs.forEach(({ controllerURI }, i) =>
    localUrl(controllerURI, ['pinotClusterSpecs', i, 'controllerURI'], source),
  );
  const own = await services.catalog.read((snapshot) => {
    const table = tableNamed(snapshot, spec.tableSpec.tableName);
    return { table, schema: schemaOf(snapshot, table) };
  });

  const name = own.schema.schemaName;
  const fromFile = async <T>(
    key: 'schemaURI' | 'tableConfigURI',
    parse: (text: string, file?: string) => Parsed<T>,
  ): Promise<Parsed<T> | undefined> => {
    const [uri, path] = [spec.tableSpec[key], ['tableSpec', key]];
    if (!uri) return undefined;
    if (!/^https?:/i.test(uri)) {
      const file = workspacePath(uri, path, source);
      return readDocument({ blob: await services.files.read(file), name: file }, parse);
    }
    const ownPaths = key === 'schemaURI' ? [`/tables/${name}/schema`, `/schemas/${name}`] : [`/tables/${name}`];
    const given = localUrl(uri, path, source).pathname.split('/').filter(Boolean).map(withoutType).join('/');
    if (ownPaths.some((ownPath) => new URL(ownPath, uri).pathname === `/${given}`)) return undefined;
    throw source.error({
      path,
      message: `This is not of the table ${name}. End it in ${ownPaths[0]}, or leave it out.`,
    });
  };
  const [schemaFile, configFile] = [
    await fromFile('schemaURI', parseSchema),
    await fromFile('tableConfigURI', parseTableConfig),
  ];
  if (!schemaFile && !configFile) return own;

  const schema = schemaFile?.value ?? own.schema;
  const config = configFile?.value ?? own.table.config;
  configFile?.source.refuse([...unsupportedTableKinds(config), ...tableProblems(config, schema)]);
  if (config.tableName !== own.table.config.tableName) {
    const message = `This is the config of ${config.tableName}, not of ${name}. Name the right file, or leave it out.`;
    throw source.error({ path: ['tableSpec', 'tableConfigURI'], message });
  }
  const stranger = columnOutside(schema, own.schema, config);
  if (stranger) {
    const message = `This schema has ${stranger}, and that of the table does not. Update it with AddSchema first.`;
    throw source.error({ path: ['tableSpec', 'schemaURI'], message });
  }
  return { table: { config }, schema };
}

function columnOutside(schema: Schema, own: Schema, config: TableConfig): string | undefined {
  const [columns, ownColumns] = [schema, own].map((one) =>
    tableColumns(one, config).map(({ name, type }) => `"${name}" as ${type}`),
  );
  const known = new Set(ownColumns);
  return columns.find((column) => !known.has(column));
}

function localUrl(uri: string, path: Path, source: Source): URL {
  const url = parseAddress(uri);
  if (url && meansThisDatabase(url, [CONTROLLER_PORT])) return url;
  const host = url?.host ?? 'this address';
  const message = `Jobs cannot reach ${host}. Write http://localhost:9000, which means this database.`;
  throw source.error({ path, message, code: 'NOT_SUPPORTED' });
}
