import { badArgument } from '../definition.ts';
import type { Spatial } from './binary.ts';
import { membersOf, signedArea, type Position } from './shape.ts';

/** Pinot's, in metres. */
const EARTH_RADIUS = 6_371_010;

const { abs, atan2, cos, sin, sqrt, tan, PI } = Math;
const radians = (degrees: number): number => degrees * (PI / 180);

function onSphere([longitude, latitude]: Position): Position {
  if (abs(longitude) <= 180 && abs(latitude) <= 90) return [radians(longitude), radians(latitude)];
  throw badArgument(`(${longitude} ${latitude}) is not a longitude from -180 to 180 and a latitude from -90 to 90.`);
}

/** In metres, by the form of the great-circle formula that is exact at both short and long range. */
export function sphericalDistance(from: Position, to: Position): number {
  const [[x1, y1], [x2, y2]] = [onSphere(from), onSphere(to)];
  const east = cos(y2) * sin(x1 - x2);
  const north = cos(y1) * sin(y2) - sin(y1) * cos(y2) * cos(x1 - x2);
  return atan2(sqrt(east * east + north * north), sin(y1) * sin(y2) + cos(y1) * cos(y2) * cos(x1 - x2)) * EARTH_RADIUS;
}

/** Sums the areas between each edge and the equator. A ring that winds about a pole holds the rest of that half. */
function sphericalArea(ring: readonly Position[]): number {
  let [excess, winding] = [0, 0];
  for (let i = 1; i < ring.length; i++) {
    const step = radians(ring[i][0]) - radians(ring[i - 1][0]);
    const [a, b] = [tan(radians(ring[i - 1][1]) / 2), tan(radians(ring[i][1]) / 2)];
    excess += 2 * atan2(tan(step / 2) * (a + b), 1 + a * b);
    winding += atan2(sin(step), cos(step));
  }
  return abs(abs(excess) - (abs(winding) > PI ? 2 * PI : 0)) * EARTH_RADIUS * EARTH_RADIUS;
}

export function areaOf({ shape, isGeography }: Spatial): number {
  const ringArea = isGeography ? sphericalArea : (ring: readonly Position[]): number => abs(signedArea(ring));
  return membersOf(shape)
    .flatMap(({ type, parts }) => (type.endsWith('Polygon') ? parts : []))
    .flatMap((rings) => rings.map((ring, i) => (i === 0 ? 1 : -1) * ringArea(ring)))
    .reduce((sum, area) => sum + area, 0);
}
