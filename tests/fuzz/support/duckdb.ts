import { createRequire } from 'node:module';
import type { Engine } from './search.ts';
import { avoids, type Target } from './steering.ts';
import { FIELDS, isList, type Field, type Table } from './tables.ts';

const require = createRequire(import.meta.url);
const duckdb = require('@duckdb/duckdb-wasm/blocking');
const TYPES = { LONG: 'BIGINT', STRING: 'VARCHAR', JSON: 'VARCHAR', BYTES: 'BLOB', BIG_DECIMAL: 'DECIMAL(18, 2)' };

function literal(value: any, field: Field): string {
  if (value === null) return 'NULL';
  if (Array.isArray(value)) return `[${value.map((element) => literal(element, field)).join()}]`;
  if (field.type === 'TIMESTAMP') return `epoch_ms(${value})`;
  return field.type === 'BYTES' ? `unhex('${value}')` : `'${String(value).replaceAll("'", "''")}'`;
}

function plain(value: any, type: any): unknown {
  if (value === null) return null;
  if (type.scale !== undefined) return Number(`${value}e-${type.scale}`);
  return type.valueType ? [...value] : value;
}

/** Starts DuckDB in this thread, and gives a function that replaces its tables. */
export async function startDuckDb(target: Target): Promise<(tables: Table[]) => Engine> {
  const bundle = (name: string) => ({ mainModule: require.resolve(`@duckdb/duckdb-wasm/dist/duckdb-${name}.wasm`) });
  const bundles = { mvp: bundle('mvp'), eh: bundle('eh') };
  const db = await duckdb.createDuckDB(bundles, new duckdb.VoidLogger(), duckdb.NODE_RUNTIME);
  await db.instantiate();
  const connection = db.connect();
  connection.query(`SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
    SET default_null_order = 'nulls_last_on_asc_first_on_desc'`);
  if (avoids(target, 'lost-statistics')) connection.query("SET disabled_optimizers = 'statistics_propagation'");
  return (tables) => {
    const columns = FIELDS.map(({ name, type, kind }) => `${name} ${TYPES[type] ?? type}${isList(kind) ? '[]' : ''}`);
    for (const { name, rows } of tables) {
      const values = rows.map((row) => `(${row.map((value, i) => literal(value, FIELDS[i])).join()})`);
      connection.query(
        `CREATE OR REPLACE TABLE ${name} (${columns.join()}); INSERT INTO ${name} VALUES ${values.join()}`,
      );
    }
    return {
      name: 'DuckDB',
      async ask(sql) {
        try {
          const result = connection.query(sql);
          const cells = result.schema.fields.map(({ type }, i) =>
            Array.from(result.getChildAt(i), (value) => plain(value, type)),
          );
          return { rows: Array.from({ length: result.numRows }, (_, row) => cells.map((column) => column[row])) };
        } catch (error) {
          return { error: String(error).split('\n')[0] };
        }
      },
      close: async () => undefined,
    };
  };
}
