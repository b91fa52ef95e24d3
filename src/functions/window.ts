// Functions that read other rows than their own. The binder plans them (plan/bind), so these give only their forms.
import { TastevinError } from '../base/errors.ts';
import { badArgument, type FunctionFamily, type ScalarFunction } from './definition.ts';

/** Takes the number of rows of a subquery that stands for a value, and is true unless it fails. */
export const AT_MOST_ONE_ROW = 'at most one row';

function planned(name: string, signature: string, summary: string, usage: string): ScalarFunction {
  const lower = (): never => {
    throw new TastevinError('SQL_VALIDATION', `${name} ${usage}`);
  };
  return { names: [name], signatures: [signature], summary, lower };
}

function windowed(name: string, signature: string, summary: string): ScalarFunction {
  return planned(name, signature, summary, 'is a window function. Follow it with OVER (ORDER BY ...).');
}

const SHIFT = 'x ANY, [rows const INT], [otherwise ANY] -> the type of x';
const IN_GAPFILL = 'can only be an argument of gapfill.';

export const ACROSS_ROWS: FunctionFamily = {
  title: 'Windows, lookups and gaps',
  scalars: [
    windowed('row_number', '-> LONG', "The row's place in its partition, from 1."),
    windowed('rank', '-> LONG', 'The place of the first row that ties with this one.'),
    windowed('dense_rank', '-> LONG', 'A rank that leaves no gaps after ties.'),
    windowed('percent_rank', '-> DOUBLE', 'The rank, on a scale from 0 to 1.'),
    windowed('cume_dist', '-> DOUBLE', 'The share of the partition that comes before this row or ties with it.'),
    windowed('ntile', 'groups const INT -> LONG', 'Which of that many even groups the row is in, from 1.'),
    windowed('lag', SHIFT, 'The value that many rows before; one by default.'),
    windowed('lead', SHIFT, 'The value that many rows after; one by default.'),
    windowed('first_value', 'x ANY -> the type of x', "The value in the frame's first row."),
    windowed('last_value', 'x ANY -> the type of x', "The value in the frame's last row."),
    windowed('nth_value', 'x ANY, n const INT -> the type of x', 'The value in row `n` of the frame, from 1.'),
    planned(
      'lookUp',
      'table const STRING, column const STRING, key const STRING, value SCALAR, [more SCALAR...] -> its type',
      "A column of the dimension table's row with that primary key, or else the column's default null value.",
      'can only be used in a query.',
    ),
    planned(
      'gapfill',
      'time SCALAR, format const STRING, from const STRING, to const STRING, size const STRING, more ANY... -> its type',
      'Adds a row for each bucket of time in which a series has none.',
      'must be a whole item of SELECT, and the only one of its kind there.',
    ),
    planned('fill', 'column ANY, how const STRING -> a setting', 'What `gapfill` puts in a column.', IN_GAPFILL),
    planned(
      'timeSeriesOn',
      'column ANY... -> a setting',
      'The columns that tell the series of `gapfill` apart.',
      IN_GAPFILL,
    ),
    {
      names: [AT_MOST_ONE_ROW],
      signatures: ['rows LONG -> BOOLEAN'],
      summary: 'Checks a subquery that stands for a value.',
      apply: (rows: bigint) => {
        if (rows <= 1n) return true;
        throw badArgument('A subquery that stands for one value gave several rows. Use an aggregate, LIMIT 1 or IN.');
      },
    },
  ],
};
