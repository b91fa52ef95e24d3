import { TastevinError } from '../../base/errors.ts';
import { stringifyJson } from '../../base/json.ts';
import { fieldSpecs, tableColumns } from '../../model/columns.ts';
import { jsonPath, type Parsed, type Problem } from '../../model/document.ts';
import { withoutType } from '../../model/names.ts';
import { incompatibleChanges, spacedNames, storedTypeChanges } from '../../model/schema-update.ts';
import type { Schema } from '../../model/schema.ts';
import type { TableConfig } from '../../model/table-config.ts';
import { tableProblems } from '../../model/table-problems.ts';
import { unsupportedTableKinds } from '../../model/unsupported.ts';
import type { Change, Snapshot, TableState } from '../../store/catalog.ts';
import { caseTwin, findTable, schemaOf } from './lookup.ts';

/** A new or changed schema, table config, or both. */
export interface Definition {
  readonly schema?: Parsed<Schema>;
  readonly config?: Parsed<TableConfig>;
  /** Allows a schema change that is not backward compatible. */
  readonly force?: boolean;
}

/** The changes that store a definition, or an error if Pinot would refuse it or the stored rows would not fit it. */
export function define(snapshot: Snapshot, definition: Definition): Change[] {
  const name = definition.schema?.value.schemaName ?? withoutType(definition.config!.value.tableName);
  const table = findTable(snapshot, name);
  const schema = definition.schema?.value ?? snapshot.schemas.get(name);
  const config = definition.config?.value ?? table?.config;

  if (definition.config) checkConfig(snapshot, definition.config, schema);
  if (definition.schema) checkSchema(snapshot, definition.schema, table, definition.force);
  if (definition.schema && table && !definition.config) checkStillFits(definition.schema.value, table.config);

  const inferredColumns = table && keptInferredColumns(snapshot, table, schema!, config!);
  // Written again even when only the config is new, which makes it the user's: no load may then infer over either.
  const changes: Change[] = [{ kind: 'putSchema', schema: schema! }];
  return config ? [...changes, { kind: 'putTable', table: { config, inferredColumns } }] : changes;
}

export function refuseExistingTable(snapshot: Snapshot, { tableName }: TableConfig, remedy: string): void {
  if (snapshot.tables.has(tableName)) throw new TastevinError('CONFLICT', `The table ${tableName} exists. ${remedy}`);
}

function checkConfig(snapshot: Snapshot, { value: config, source }: Parsed<TableConfig>, schema?: Schema): void {
  const name = withoutType(config.tableName);
  source.refuse(unsupportedTableKinds(config));
  if (schema?.schemaName !== name) {
    const remedy = schema
      ? `Its schema is called ${schema.schemaName}; rename one.`
      : 'Add it with POST /schemas first.';
    throw source.error({
      path: ['tableName'],
      message: `The table needs a schema of the same name, ${name}. ${remedy}`,
    });
  }
  const twin = caseTwin(config.tableName, snapshot.tables.keys());
  if (twin) {
    const message = `Queries ignore case, so they could not tell this table from ${twin}. Choose another name.`;
    throw source.error({ path: ['tableName'], message, code: 'CONFLICT' });
  }
  source.refuse(tableProblems(config, schema));
}

function checkSchema(snapshot: Snapshot, { value, source }: Parsed<Schema>, table?: TableState, force = false): void {
  const existingNames = [...snapshot.schemas.values()].flatMap(fieldSpecs).map(({ name }) => name);
  source.refuse(spacedNames(value, new Set(existingNames)));
  source.refuse(storedTypeChanges(value, table?.segments.flatMap(({ columns }) => columns) ?? []));
  const previous = snapshot.schemas.get(value.schemaName);
  const isLeftOverFromLoad = !table && snapshot.inferredSchemas.has(value.schemaName);
  if (previous && !force && !isLeftOverFromLoad) source.refuse(incompatibleChanges(value, previous));
}

function checkStillFits(schema: Schema, config: TableConfig): void {
  const [problem]: Iterable<Problem | undefined> = tableProblems(config, schema);
  if (!problem) return;
  const where = `The config of ${config.tableName} would no longer fit this schema, at ${jsonPath(problem.path)}`;
  throw new TastevinError('INVALID_CONFIG', `${where}: ${problem.message}`);
}

/** An inferred table stays one while columns are only added and removed, and none comes to mean something else. */
function keptInferredColumns(
  snapshot: Snapshot,
  table: TableState,
  schema: Schema,
  config: TableConfig,
): string[] | undefined {
  if (!table.inferredColumns) return undefined;
  const [before, after] = [columnMeanings(schemaOf(snapshot, table), table.config), columnMeanings(schema, config)];
  if ([...after].some(([name, meaning]) => before.has(name) && before.get(name) !== meaning)) return undefined;
  return [...new Set([...table.inferredColumns.filter((name) => after.has(name)), ...after.keys()])];
}

function columnMeanings(schema: Schema, config: TableConfig): Map<string, string> {
  const continueOnError = config.ingestionConfig?.continueOnError ?? false;
  return new Map(
    tableColumns(schema, config).map(({ name, type, keepsNulls, spec }) => {
      const { defaultNullValue, maxLength, maxLengthExceedStrategy } = spec;
      const meaning = [
        type,
        keepsNulls,
        defaultNullValue?.toString(),
        maxLength,
        maxLengthExceedStrategy,
        continueOnError,
      ];
      return [name, stringifyJson(meaning)];
    }),
  );
}
