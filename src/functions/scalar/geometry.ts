import type { Value } from '../../base/types.ts';
import { badArgument, plain, type AggregateFunction, type FunctionFamily, type ScalarFunction } from '../definition.ts';
import { readStored, readWkb, writeStored, writeWkb, type Spatial } from '../geo/binary.ts';
import { areaOf, sphericalDistance } from '../geo/measures.ts';
import { collectionOf, firstPositionOf, type Shape } from '../geo/shape.ts';
import { readGeoJson, writeGeoJson, writeWkt } from '../geo/text.ts';
import { Library } from '../library.ts';
import type { Reducer } from '../runtime.ts';

const PLANAR = new Library(() => import('../geo/planar.ts'));

function readers(format: string, parameter: string, what: string, read: (source: never) => Shape): ScalarFunction[] {
  const summary = `Reads ${what} as a geometry, or as a geography.`;
  return ['Geom', 'Geog'].map((kind) =>
    plain(`ST_${kind}From${format}`, `${parameter} -> BYTES`, summary, (source: never) =>
      writeStored({ shape: read(source), isGeography: kind === 'Geog' }),
    ),
  );
}

function ofOne(name: string, type: string, summary: string, compute: (spatial: Spatial) => Value): ScalarFunction {
  return plain(name, `shape BYTES -> ${type}`, summary, (bytes: Uint8Array) => compute(readStored(bytes)));
}

function ofTwo(
  name: string,
  type: string,
  summary: string,
  compute: (a: Spatial, b: Spatial) => Value,
): ScalarFunction {
  return {
    names: [name],
    signatures: [`a BYTES, b BYTES -> ${type}`],
    summary,
    prepare: ({ args }) => {
      const [first, second] = args.map((arg) =>
        arg.kind === 'literal' && arg.value !== null ? readStored(arg.value as Uint8Array) : undefined,
      );
      return (a: Uint8Array, b: Uint8Array) => compute(first ?? readStored(a), second ?? readStored(b));
    },
  };
}

function requireOneKind(a: Spatial, b: Spatial): void {
  if (a.isGeography !== b.isGeography)
    throw badArgument('One shape is a geometry and the other a geography. Convert one with toSphericalGeography.');
}

function contains(outer: Spatial, inner: Spatial): number {
  requireOneKind(outer, inner);
  return Number(PLANAR.content.contains(outer.shape, inner.shape));
}

function distance(a: Spatial, b: Spatial): number {
  requireOneKind(a, b);
  const [from, to] = [firstPositionOf(a.shape), firstPositionOf(b.shape)];
  if (!from || !to) return NaN;
  if (a.shape.type === 'Point' && b.shape.type === 'Point')
    return a.isGeography ? sphericalDistance(from, to) : Math.sqrt((from[0] - to[0]) ** 2 + (from[1] - to[1]) ** 2);
  if (a.isGeography) throw badArgument('The distance of geographies is only defined between two points.');
  return PLANAR.content.distance(a.shape, b.shape);
}

function polygonFromText(text: string): Uint8Array {
  const shape = PLANAR.content.readWkt(text);
  if (shape.type !== 'Polygon') throw badArgument(`ST_Polygon takes a POLYGON, not a ${shape.type}.`);
  return writeStored({ shape, isGeography: false });
}

function storedAs(spatials: readonly Spatial[], combine: (shapes: Shape[]) => Shape): Uint8Array {
  const isGeography = spatials.some((spatial) => spatial.isGeography);
  return writeStored({ shape: combine(spatials.map(({ shape }) => shape)), isGeography });
}

/** Shapes are gathered and united once, which is far quicker than one at a time. */
const UNITER: Reducer<Spatial[]> = {
  start: () => [],
  add(spatials, [bytes]) {
    spatials.push(readStored(bytes as Uint8Array));
    return spatials;
  },
  merge: (spatials, others) => spatials.concat(others),
  finish: (spatials) => (spatials.length === 0 ? null : storedAs(spatials, PLANAR.content.union)),
  serialize: (spatials) => (spatials.length === 0 ? new Uint8Array() : storedAs(spatials, collectionOf)),
  deserialize: (bytes) => (bytes.length === 0 ? [] : [readStored(bytes)]),
};

const UNION: AggregateFunction = {
  names: ['ST_Union'],
  signatures: ['shape BYTES -> BYTES'],
  summary: 'An aggregate: the shape that all the rows cover together.',
  lower: (args, site) =>
    site.orWhenEmpty(
      site.reduce('ST_Union', 'BYTES', args),
      storedAs([], () => ({ type: 'Point', parts: [] })),
    ),
  label: ({ texts }) => `stunion(${texts[0]})`,
  reducer: () => UNITER,
};

export const GEOMETRY: FunctionFamily = {
  title: 'Geospatial',
  library: PLANAR,
  aggregates: [UNION],
  scalars: [
    plain(
      'ST_Point',
      'x DOUBLE, y DOUBLE, [isGeography BOOLEAN] -> BYTES',
      "A point, in Pinot's stored form. A geometry lies on a plane; a geography is a longitude and a latitude.",
      (x: number, y: number, isGeography = false) =>
        writeStored({ shape: { type: 'Point', parts: [[[[x, y]]]] }, isGeography }),
    ),
    plain('ST_Polygon', 'text STRING -> BYTES', 'Reads well-known text that must be a polygon.', polygonFromText),
    ...readers('Text', 'text STRING', 'well-known text', (text: string) => PLANAR.content.readWkt(text)),
    ...readers('WKB', 'bytes BYTES', 'well-known binary', readWkb),
    ...readers('GeoJSON', 'text STRING', 'GeoJSON', readGeoJson),
    ofOne('ST_AsText', 'STRING', 'As well-known text.', ({ shape }) => writeWkt(shape)),
    ofOne('ST_AsBinary', 'BYTES', 'As well-known binary.', ({ shape }) => writeWkb(shape)),
    ofOne('ST_AsGeoJSON', 'STRING', 'As GeoJSON, to eight decimals.', writeGeoJson),
    ofOne('toSphericalGeography', 'BYTES', 'As a geography.', ({ shape }) => writeStored({ shape, isGeography: true })),
    ofOne('toGeometry', 'BYTES', 'As a geometry.', ({ shape }) => writeStored({ shape, isGeography: false })),
    ofOne('ST_GeometryType', 'STRING', 'A name such as `Point` or `MultiPolygon`.', ({ shape }) => shape.type),
    ofOne('ST_Area', 'DOUBLE', 'The area; for a geography, in square metres.', areaOf),
    ofTwo('ST_Distance', 'DOUBLE', 'The shortest distance; for two geography points, in metres.', distance),
    ofTwo(
      'ST_Contains',
      'INT',
      '1 if `b` is inside `a`, else 0. As in Pinot, edges are straight on the plane.',
      contains,
    ),
    ofTwo('ST_Within', 'INT', '1 if `a` is inside `b`, else 0.', (a, b) => contains(b, a)),
    ofTwo('ST_Equals', 'INT', '1 if the two cover the same points, else 0.', (a, b) =>
      Number(PLANAR.content.areEqual(a.shape, b.shape)),
    ),
  ],
};
