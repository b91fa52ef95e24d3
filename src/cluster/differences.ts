import { stringifyJson } from '../base/json.ts';
import { removeCredentials } from '../model/credentials.ts';
import { builtInDefault, parseDefault } from '../model/default-value.ts';
import { isObject, jsonPath, type Path } from '../model/document.ts';
import { FIELD_LISTS, type FieldSpec, type Schema } from '../model/schema.ts';
import type { TableConfig } from '../model/table-config.ts';
import type { Difference } from '../protocol/cluster-api.ts';

/** What a controller writes for a setting that was left out, where that is not false, 0 or empty. */
const DEFAULTS = new Map<unknown, string>(
  Object.entries({
    singleValueField: 'true',
    broker: 'DefaultTenant',
    server: 'DefaultTenant',
    loadMode: 'MMAP',
    rangeIndexVersion: '2',
    columnMajorSegmentBuilderEnabled: 'true',
    noDictionarySizeRatioThreshold: '0.85',
    segmentTimeValueCheck: 'true',
    ingestionExceptionLogRateLimitPerMin: '5',
    encodingType: 'DICTIONARY',
    fpp: '0.05',
    maxLeafRecords: '10000',
  }),
);
/** Maps in which an entry with no settings still asks for something. */
const PRESENCE_COUNTS = new Set<unknown>(['bloomFilterConfigs', 'jsonIndexConfigs', 'indexes', 'taskTypeConfigsMap']);

/** The order of columns, and defaults that one side spells out, are no difference. */
export function schemaDifferences(local: Schema, remote: Schema): Difference[] {
  return [...differences(schemaMeaning(local), schemaMeaning(remote), [])];
}

/** Credentials, which only the cluster holds, are no difference, and are never shown. */
export function configDifferences(local: TableConfig, remote: TableConfig): Difference[] {
  return [...differences(configMeaning(local), configMeaning(remote), [])];
}

function schemaMeaning(schema: Schema): unknown {
  const columns = FIELD_LISTS.flatMap((list) =>
    (schema[list] ?? []).map((field) => [field.name, fieldMeaning(field, list)]),
  );
  const lists = Object.fromEntries(FIELD_LISTS.map((list) => [list, undefined]));
  return withoutDefaults({ ...schema, ...lists, columns: Object.fromEntries(columns) }, []);
}

function fieldMeaning(field: FieldSpec, list: (typeof FIELD_LISTS)[number]): object {
  const { name: _name, dataType, defaultNullValue, ...settings } = field;
  const fieldType = { dimensionFieldSpecs: 'DIMENSION', metricFieldSpecs: 'METRIC', dateTimeFieldSpecs: 'DATE_TIME' };
  const written = isObject(defaultNullValue) ? stringifyJson(defaultNullValue) : defaultNullValue?.toString();
  const value = written === undefined ? undefined : (parseDefault(dataType, written) ?? written);
  const isBuiltIn =
    value === undefined || String(value) === String(builtInDefault(dataType, list === 'metricFieldSpecs'));
  return {
    dataType,
    ...settings,
    fieldType: fieldType[list],
    defaultNullValue: isBuiltIn ? undefined : value instanceof Uint8Array ? written!.toLowerCase() : String(value),
  };
}

function configMeaning(config: TableConfig): unknown {
  const fields = config.fieldConfigList?.map(({ name, indexType, ...settings }) => [
    name,
    { ...settings, indexTypes: settings.indexTypes ?? (indexType && [indexType]) },
  ]);
  const meaning = structuredClone({ ...config, fieldConfigList: Object.fromEntries(fields ?? []) });
  removeCredentials(meaning);
  return withoutDefaults(meaning, []);
}

function withoutDefaults(value: unknown, path: Path): unknown {
  const key = path.at(-1);
  if (value === null || value === undefined) return undefined;
  if (!isObject(value)) {
    const text = `${value as string}`;
    if (key === 'defaultNullValue' || typeof key === 'number') return value;
    return (DEFAULTS.has(key) ? text === DEFAULTS.get(key) : /^(?:false|0|)$/.test(text)) ? undefined : value;
  }
  if (Array.isArray(value)) {
    const items = value.map((item, i) => withoutDefaults(item, [...path, i]) ?? {});
    // Lists of columns to index are sets.
    if (/(?:Index|Filter|Dictionary)Columns$/.test(String(key))) items.sort((a, b) => (a < b ? -1 : 1));
    return items.length > 0 ? items : undefined;
  }
  const entries = Object.entries(value)
    .map(([inner, item]) => [inner, withoutDefaults(item, [...path, inner])])
    .filter(([, item]) => item !== undefined);
  return entries.length > 0 || PRESENCE_COUNTS.has(path.at(-2)) ? Object.fromEntries(entries) : undefined;
}

function* differences(local: unknown, remote: unknown, path: Path): Generator<Difference> {
  const isNested = (value: unknown): value is Record<string, unknown> =>
    isObject(value) && (!Array.isArray(value) || value.some(isObject));
  if (isNested(local) && isNested(remote)) {
    const [ours, theirs] = [local, remote].map((side) => new Map(Object.entries(side)));
    for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
      yield* differences(ours.get(key), theirs.get(key), [...path, Array.isArray(local) ? Number(key) : key]);
    }
    return;
  }
  const [ours, theirs] = [local, remote].map((value) => (value === undefined ? undefined : stringifyJson(value)));
  // Pinot takes "1" for 1.
  if (ours?.replaceAll('"', '') === theirs?.replaceAll('"', '')) return;
  yield { path: jsonPath(path), ...(ours && { local: ours }), ...(theirs && { remote: theirs }) };
}
