// Pinot's stored form of a shape, and the standard well-known binary.
import { badArgument } from '../definition.ts';
import {
  collectionOf,
  membersOf,
  SHAPE_TYPES,
  signedArea,
  simpleTypeOf,
  uniformShape,
  type Part,
  type Position,
  type Shape,
  type ShapeType,
  type UniformShape,
} from './shape.ts';

/** A geography is on the sphere, in degrees of longitude and latitude. A geometry is on a plane. */
export interface Spatial {
  readonly shape: Shape;
  readonly isGeography: boolean;
}

const GEOGRAPHY_BIT = 0x80;
const NOWHERE: Position = [NaN, NaN];
const MAX_NESTING = 100;
/** Numbered from 1. */
const WKB_TYPES: readonly ShapeType[] = [0, 2, 4, 1, 3, 5, 6].map((id) => SHAPE_TYPES[id]);

class Writer {
  private readonly fields: (readonly [size: number, value: number])[] = [];

  put(size: 1 | 4 | 8, value: number): this {
    this.fields.push([size, value]);
    return this;
  }

  positions(run: readonly Position[]): void {
    for (const [x, y] of run) this.put(8, x).put(8, y);
  }

  bytes(): Uint8Array {
    const bytes = new Uint8Array(this.fields.reduce((sum, [size]) => sum + size, 0));
    const view = new DataView(bytes.buffer);
    let at = 0;
    for (const [size, value] of this.fields) {
      if (size === 8) view.setFloat64(at, value);
      else if (size === 4) view.setUint32(at, value);
      else view.setUint8(at, value);
      at += size;
    }
    return bytes;
  }
}

class Reader {
  isLittleEndian = false;
  private readonly view: DataView;
  private at = 0;

  constructor(
    bytes: Uint8Array,
    private readonly complaint: string,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get isDone(): boolean {
    return this.at === this.view.byteLength;
  }

  refuse(): never {
    throw badArgument(this.complaint);
  }

  byte(): number {
    return this.view.getUint8(this.advance(1));
  }

  count(): number {
    return this.view.getUint32(this.advance(4), this.isLittleEndian);
  }

  position(dimensions = 2): Position {
    const at = this.advance(8 * dimensions);
    return [this.view.getFloat64(at, this.isLittleEndian), this.view.getFloat64(at + 8, this.isLittleEndian)];
  }

  list<T>(length: number, item: () => T): T[] {
    if (length < 0 || length > this.view.byteLength - this.at) this.refuse();
    return Array.from({ length }, item);
  }

  private advance(size: number): number {
    if ((this.at += size) > this.view.byteLength) this.refuse();
    return this.at - size;
  }
}

const pointPart = (position: Position): Part => (position.some(Number.isNaN) ? [] : [[position]]);

export function writeStored({ shape, isGeography }: Spatial): Uint8Array {
  const writer = new Writer();
  const begin = (type: ShapeType): Writer =>
    writer.put(1, SHAPE_TYPES.indexOf(type) | (isGeography ? GEOGRAPHY_BIT : 0));
  if (shape.type === 'GeometryCollection') begin(shape.type);
  for (const { type, parts } of membersOf(shape)) {
    // Only its direction tells a shell from a hole.
    const runs = parts.flatMap((part) =>
      part.map((run, i) => (type.endsWith('Polygon') && signedArea(run) > 0 !== (i === 0) ? run.toReversed() : run)),
    );
    const positions = runs.flat();
    begin(type);
    if (type !== 'Point') writer.put(4, runs.length);
    if (!type.endsWith('Point')) {
      writer.put(4, positions.length);
      let start = 0;
      for (const { length } of runs) {
        writer.put(4, start);
        start += length;
      }
    }
    writer.positions(type === 'Point' && parts.length === 0 ? [NOWHERE] : positions);
  }
  return writer.bytes();
}

export function readStored(bytes: Uint8Array): Spatial {
  const reader = new Reader(bytes, 'These bytes are not a geometry. Make one with ST_Point or ST_GeomFromText.');
  const members: UniformShape[] = [];
  do {
    const type = SHAPE_TYPES[reader.byte() & ~GEOGRAPHY_BIT] ?? reader.refuse();
    if (type !== 'GeometryCollection') members.push(uniformShape(type, storedParts(reader, type)));
  } while (!reader.isDone);
  const isCollection = SHAPE_TYPES[bytes[0] & ~GEOGRAPHY_BIT] === 'GeometryCollection';
  return { shape: isCollection ? collectionOf(members) : members[0], isGeography: bytes[0] >= GEOGRAPHY_BIT };
}

function storedParts(reader: Reader, type: UniformShape['type']): Part[] {
  const count = type === 'Point' ? 1 : reader.count();
  if (type.endsWith('Point')) return reader.list(count, () => pointPart(reader.position()));
  const total = reader.count();
  const starts = reader.list(count, () => reader.count());
  const parts: Position[][][] = [];
  for (const [i, start] of starts.entries()) {
    const run = reader.list((starts[i + 1] ?? total) - start, () => reader.position());
    if (type.endsWith('Polygon') && i > 0 && signedArea(run) <= 0) parts[parts.length - 1].push(run);
    else parts.push([run]);
  }
  return parts;
}

export function writeWkb(shape: Shape): Uint8Array {
  const writer = new Writer();
  const begin = (type: ShapeType): Writer => writer.put(1, 0).put(4, WKB_TYPES.indexOf(type) + 1);
  if (shape.type === 'GeometryCollection') begin(shape.type).put(4, shape.members.length);
  for (const { type, parts } of membersOf(shape)) {
    const simple = simpleTypeOf(type);
    if (type !== simple) begin(type).put(4, parts.length);
    for (const part of type === simple ? [parts[0] ?? []] : parts) {
      begin(simple);
      if (simple === 'Point') writer.positions(part[0] ?? [NOWHERE]);
      else if (simple === 'Polygon' || part.length === 0) writer.put(4, part.length);
      if (simple !== 'Point') for (const run of part) writer.put(4, run.length).positions(run);
    }
  }
  return writer.bytes();
}

/** Takes ISO's and PostGIS's extensions too, and drops their third and fourth dimensions. */
export function readWkb(bytes: Uint8Array): Shape {
  const reader = new Reader(bytes, 'These bytes are not a shape in well-known binary.');
  const read = (depth: number): Shape => {
    if (depth > MAX_NESTING) reader.refuse();
    reader.isLittleEndian = reader.byte() === 1;
    const code = reader.count();
    const type = WKB_TYPES[((code & 0xffff) % 1000) - 1] ?? reader.refuse();
    const dimensions = 2 + Math.ceil(Math.floor((code & 0xffff) / 1000) / 2) + (code >>> 31) + ((code >>> 30) & 1);
    const hasSrid = (code & 0x20000000) !== 0;
    if (hasSrid) reader.count();
    const run = (): Position[] => reader.list(reader.count(), () => reader.position(dimensions));
    if (type === 'Point') return uniformShape(type, [pointPart(reader.position(dimensions))]);
    if (type === 'LineString') return uniformShape(type, [[run()]]);
    if (type === 'Polygon') return uniformShape(type, [reader.list(reader.count(), run)]);
    const members = reader.list(reader.count(), () => read(depth + 1));
    if (type === 'GeometryCollection') return collectionOf(members);
    return {
      type,
      parts: members.flatMap((member) => (member.type === simpleTypeOf(type) ? member.parts : reader.refuse())),
    };
  };
  return read(0);
}
