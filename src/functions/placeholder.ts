import { converterFor } from '../base/convert.ts';
import { isArrayType, type SqlType, type Value } from '../base/types.ts';

/** What Pinot computes in place of a null, where it keeps none. */
export function placeholderOf(type: SqlType): Value {
  if (isArrayType(type)) return [];
  if (type === 'BYTES') return new Uint8Array();
  if (type === 'STRING' || type === 'JSON') return '';
  return converterFor('INT', type)(0);
}
