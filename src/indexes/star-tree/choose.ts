import type { SqlType } from '../../base/types.ts';
import type { IndexMeta, PartMeta, SegmentMeta } from '../../segment/metadata.ts';
import type { PassedOver } from '../kind.ts';
import { dimensionPart, measurePart, NODES_PART, ROW_COUNT, type StarTreeFacts } from './layout.ts';
import type { Wanted } from './roll-up.ts';

/** A column as a scan wants it. */
interface Scanned {
  readonly name: string;
  readonly type: SqlType;
  readonly seesNulls: boolean;
}

export interface Needs {
  readonly columns: readonly Scanned[];
  /** Those of the columns that must be dimensions. */
  readonly dimensions: ReadonlySet<number>;
  readonly measures: readonly Wanted[];
}

/** What a query reads of one segment's tree. */
export interface TreeUse {
  readonly name: string;
  readonly rowCount: number;
  readonly nodes: PartMeta;
  /** Each of the scan's columns that is read, and the depth of the nodes that split on it. */
  readonly dimensions: readonly { readonly index: number; readonly depth: number; readonly part: PartMeta }[];
  readonly measures: readonly PartMeta[];
}

/** As in Pinot, the first of the segment's trees that fits. */
export function chooseTree(segment: SegmentMeta, needs: Needs): TreeUse | PassedOver {
  const trees = (segment.indexes ?? []).filter(({ kind }) => kind === 'star-tree');
  const reasons = new Set<string>();
  for (const tree of trees) {
    const use = useOf(tree, segment, needs);
    if (!('passedOver' in use)) return use;
    reasons.add(trees.length > 1 ? `${use.passedOver} (tree ${tree.name})` : use.passedOver);
  }
  return { passedOver: [...reasons].join(', ') || 'not built: reload the table' };
}

function useOf(
  { name, parts, facts, passedOver }: IndexMeta,
  segment: SegmentMeta,
  needs: Needs,
): TreeUse | PassedOver {
  if (passedOver) return { passedOver };
  const order = (facts as StarTreeFacts).dimensions;
  const dimensions: TreeUse['dimensions'][number][] = [];
  for (const index of needs.dimensions) {
    const column = needs.columns[index].name;
    const depth = order.indexOf(column);
    if (depth < 0) return { passedOver: `${column} is not one of its dimensions` };
    dimensions.push({ index, depth, part: parts[dimensionPart(column)] });
  }

  const measures: PartMeta[] = [];
  for (const { kind, type, index } of needs.measures) {
    const scanned = index === undefined ? undefined : needs.columns[index];
    const stored = scanned && segment.columns.find((column) => column.name === scanned.name);
    if (scanned && stored?.type !== scanned.type) return { passedOver: `${scanned.name} changed: reload the table` };
    const skipsNulls = scanned?.seesNulls === true && stored!.nullCount > 0;
    const measure = kind === 'count' && !skipsNulls ? ROW_COUNT : { kind, type, column: stored?.name, skipsNulls };
    const part: PartMeta | undefined = parts[measurePart(measure)];
    if (!part) {
      const mayOverflow = kind === 'sum' && measurePart({ ...measure, type: 'DOUBLE' }) in parts;
      const pair = `${kind.toUpperCase()}__${measure.column ?? '*'}`;
      return { passedOver: mayOverflow ? `${pair} could overflow LONG` : `it does not hold ${pair}` };
    }
    measures.push(part);
  }
  return { name, rowCount: parts[dimensionPart(order[0])].rowCount, nodes: parts[NODES_PART], dimensions, measures };
}
