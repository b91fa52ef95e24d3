import { TastevinError } from '../base/errors.ts';
import { columnNameProblem, withType } from '../model/names.ts';
import type { FieldSpec, Schema } from '../model/schema.ts';
import type { TableConfig } from '../model/table-config.ts';
import { NAN_SHAPE } from '../segment/assembly/codes.ts';
import { MAX_COLUMNS } from '../spi/reader.ts';
import { nanNote } from './columns/pinot-notes.ts';
import { NUMBER_SHAPES, typeFor } from './columns/shapes.ts';
import { atPlace, type ReadFile } from './read-files.ts';
import { listed, shown } from './tally.ts';

export interface InferredTable {
  readonly schema: Schema;
  readonly config: TableConfig;
  readonly columnNames: string[];
  readonly notes: string[];
}

/** Such as 1,5 or $1,200.50. */
const FORMATTED_NUMBER = /^-?(\p{Sc}[\d.,-]+|\d[\d.]*,[\d.,]+|[\d.,]+ ?[%\p{Sc}])$/u;

interface FieldFacts {
  shapes: number;
  /** The first value that is plain text, and the start of a note on it. */
  firstText?: { readonly text: string; readonly subject: string };
  isUnnamed?: boolean;
}

/** An ordinary schema and table config that keep every value of the files, here and on a real cluster. */
export function inferTable(table: string, files: readonly ReadFile[]): InferredTable {
  const fields = gatherFacts(files);
  const columnNames = [...fields.keys()];
  const inputs = listed(files.map(({ name }) => name));
  if (fields.size === 0 || fields.size > MAX_COLUMNS) {
    const message =
      fields.size === 0
        ? `There is nothing to make a table of: ${inputs} is empty, or names no columns. ` +
          'Choose a file that holds records.'
        : `There are ${fields.size} columns in ${inputs}, and the limit is ${MAX_COLUMNS}. ` +
          'Load the files into separate tables.';
    throw new TastevinError('INVALID_INPUT', message, { file: files[0]?.name });
  }

  const specs = Array.from(fields, ([name, { shapes }]): FieldSpec => {
    const dataType = typeFor(shapes);
    return dataType === 'STRING' ? { name, dataType, maxLengthExceedStrategy: 'NO_ACTION' } : { name, dataType };
  });
  const times = specs
    .filter(({ dataType }) => dataType === 'TIMESTAMP')
    .map((spec) => ({ ...spec, format: 'TIMESTAMP', granularity: '1:MILLISECONDS' }));
  const schema: Schema = {
    schemaName: table,
    enableColumnBasedNullHandling: true,
    dimensionFieldSpecs: specs.filter(({ dataType }) => dataType !== 'TIMESTAMP'),
    ...(times.length > 0 && { dateTimeFieldSpecs: times }),
  };
  const config: TableConfig = {
    tableName: withType(table, 'OFFLINE'),
    tableType: 'OFFLINE',
    segmentsConfig: { replication: '1' },
    tenants: {},
    tableIndexConfig: {},
    metadata: {},
  };
  return { schema, config, columnNames, notes: inferenceNotes(fields) };
}

/** The fields in the order in which the files first name them. */
function gatherFacts(files: readonly ReadFile[]): Map<string, FieldFacts> {
  const fields = new Map<string, FieldFacts>();
  const factsOf = (name: string): FieldFacts => fields.get(name) ?? fields.set(name, { shapes: 0 }).get(name)!;
  for (const { name: file, inspected, parts } of files) {
    inspected.layout.names.forEach(factsOf);
    for (const { segments, linesBefore } of parts) {
      for (const { name, shapes, firstText } of segments.flatMap(({ evidence }) => evidence)) {
        const facts = factsOf(name);
        facts.shapes |= shapes;
        facts.firstText ??= firstText && {
          text: firstText.text,
          subject: atPlace(file, linesBefore + firstText.line, `The value ${shown(firstText.text)}`),
        };
      }
    }
  }
  for (const name of files.flatMap(({ inspected }) => inspected.layout.madeUpNames)) {
    if (factsOf(name).shapes === 0) fields.delete(name);
    else factsOf(name).isUnnamed = true;
  }
  return fields;
}

function inferenceNotes(fields: ReadonlyMap<string, FieldFacts>): string[] {
  const notes: string[] = [];
  for (const [name, { shapes, firstText }] of fields) {
    const type = typeFor(shapes);
    if (type === 'STRING' && firstText && (shapes & NUMBER_SHAPES || FORMATTED_NUMBER.test(firstText.text))) {
      notes.push(`${firstText.subject} is not a plain number, so the column ${shown(name)} is a STRING.`);
    }
    if (type === 'DOUBLE' && shapes & NAN_SHAPE) notes.push(nanNote(name));
  }
  const unnamed = [...fields].filter(([, { isUnnamed }]) => isUnnamed).map(([name]) => name);
  if (unnamed.length > 0)
    notes.push(`The header leaves columns with no name, which were given one: ${listed(unnamed)}.`);
  const refused = [...fields.keys()].filter(columnNameProblem);
  if (refused.length > 0) {
    notes.push(
      `Column names that Pinot would refuse are kept here, and need double quotes in SQL: ${listed(refused)}.`,
    );
  }
  return notes;
}
