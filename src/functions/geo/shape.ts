import { badArgument } from '../definition.ts';

/** In the order of their numbers in Pinot's stored form. */
export const SHAPE_TYPES = [
  'Point',
  'MultiPoint',
  'LineString',
  'MultiLineString',
  'Polygon',
  'MultiPolygon',
  'GeometryCollection',
] as const;

export type ShapeType = (typeof SHAPE_TYPES)[number];
export type SimpleType = 'Point' | 'LineString' | 'Polygon';
export type Position = readonly [x: number, y: number];
/** One point, line or polygon. Only a polygon has several runs of positions: its shell, then its holes. */
export type Part = readonly (readonly Position[])[];

/** An empty shape has no parts. */
export interface UniformShape {
  readonly type: Exclude<ShapeType, 'GeometryCollection'>;
  readonly parts: readonly Part[];
}

/** Pinot's stored form cannot tell where a nested collection ends, so those are flattened. */
export type Shape = UniformShape | { readonly type: 'GeometryCollection'; readonly members: readonly UniformShape[] };

export function simpleTypeOf(type: UniformShape['type']): SimpleType {
  return type.replace('Multi', '') as SimpleType;
}

export function membersOf(shape: Shape): readonly UniformShape[] {
  return shape.type === 'GeometryCollection' ? shape.members : [shape];
}

export function collectionOf(shapes: readonly Shape[]): Shape {
  return { type: 'GeometryCollection', members: shapes.flatMap(membersOf) };
}

export function firstPositionOf(shape: Shape): Position | undefined {
  return membersOf(shape).find(({ parts }) => parts.length > 0)?.parts[0][0][0];
}

/** Drops empty parts, and refuses lines and rings that are not whole. */
export function uniformShape(type: UniformShape['type'], given: readonly Part[]): UniformShape {
  const parts = given.map((part) => part.filter((run) => run.length > 0)).filter((part) => part.length > 0);
  for (const run of type.endsWith('Point') ? [] : parts.flat()) {
    if (run.length < 2) throw badArgument('A line needs at least two points.');
    const [first, last] = [run[0], run[run.length - 1]];
    if (type.endsWith('Polygon') && (run.length < 3 || first[0] !== last[0] || first[1] !== last[1]))
      throw badArgument("A polygon's ring needs at least three points, and must end where it starts.");
  }
  return { type, parts };
}

/** Positive for a ring that runs clockwise. */
export function signedArea(ring: readonly Position[]): number {
  let twice = 0;
  for (let i = 1; i < ring.length - 1; i++) twice += (ring[i][0] - ring[0][0]) * (ring[i - 1][1] - ring[i + 1][1]);
  return twice / 2;
}
