import { arrayOf, type SqlType } from '../base/types.ts';
import { fieldSpecs } from './columns.ts';
import type { Problem } from './document.ts';
import { fieldsWithPaths } from './parse-schema.ts';
import type { FieldSpec, Schema } from './schema.ts';

const FORCE = 'To make it anyway, add force=true to the URL, or -force to AddSchema.';

/** What Pinot calls backward incompatible: a column removed or retyped, or a primary key changed. */
export function* incompatibleChanges(schema: Schema, previous: Schema): Generator<Problem> {
  const fields = new Map(fieldsWithPaths(schema).map(([field, path]) => [field.name, { field, path }]));
  for (const old of fieldSpecs(previous)) {
    const { field, path = [] } = fields.get(old.name) ?? {};
    if (field && typeOf(field) === typeOf(old)) continue;
    const change = field ? `changes "${old.name}" from ${typeOf(old)} to ${typeOf(field)}` : `removes "${old.name}"`;
    const message = `This ${change}, which is a backward incompatible change to ${schema.schemaName}. ${FORCE}`;
    yield { path: field ? [...path, 'dataType'] : [], message };
  }
  const [before, after] = [previous, schema].map(({ primaryKeyColumns = [] }) => JSON.stringify(primaryKeyColumns));
  if (before !== '[]' && before !== after) {
    yield {
      path: ['primaryKeyColumns'],
      message: `Changing the key from ${before} is backward incompatible. ${FORCE}`,
    };
  }
}

/** Segments are immutable, so no column may take a type other than the one that they hold it in. */
export function* storedTypeChanges(
  schema: Schema,
  stored: readonly { name: string; type: SqlType }[],
): Generator<Problem> {
  const storedTypes = new Map(stored.map(({ name, type }) => [name, type]));
  for (const [field, path] of fieldsWithPaths(schema)) {
    const type = storedTypes.get(field.name);
    if (!type || type === typeOf(field)) continue;
    const message =
      `The table's segments hold "${field.name}" as ${type}, so it cannot become ${typeOf(field)}. Use CAST in ` +
      'queries, or delete the segments, change the schema and load the data again.';
    yield { path: [...path, 'dataType'], message };
  }
}

/** Pinot refuses whitespace in a column's name. Names that `load` took from a file are `tolerated`. */
export function* spacedNames(schema: Schema, tolerated: ReadonlySet<string>): Generator<Problem> {
  for (const [{ name }, path] of fieldsWithPaths(schema)) {
    if (!/\s/.test(name) || tolerated.has(name)) continue;
    const message = `The column name "${name}" has a space in it. Write "${name.trim().replace(/\s+/g, '_')}".`;
    yield { path: [...path, 'name'], message };
  }
}

function typeOf({ dataType, singleValueField }: FieldSpec): SqlType {
  return singleValueField === false ? arrayOf(dataType) : dataType;
}
