import { badArgument, plain, type FunctionFamily, type ScalarFunction } from '../definition.ts';

type Vector = readonly number[];

// As in Pinot, a product or difference of two elements is a FLOAT, and squares and sums are DOUBLEs.
const { fround } = Math;

function sumOver(a: Vector, b: Vector, term: (x: number, y: number) => number): number {
  if (a.length !== b.length) throw badArgument(`The vectors differ in length: ${a.length} and ${b.length}.`);
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += term(a[i], b[i]);
  return sum;
}

const dot = (a: Vector, b: Vector): number => sumOver(a, b, (x, y) => fround(x * y));
const norm = (vector: Vector): number => Math.sqrt(vector.reduce((sum, x) => sum + x * x, 0));
const squaredDistance = (a: Vector, b: Vector): number => sumOver(a, b, (x, y) => fround(x - y) ** 2);

function ofTwo(names: string, summary: string, apply: (a: Vector, b: Vector) => number): ScalarFunction {
  return plain(names, 'a FLOAT_ARRAY, b FLOAT_ARRAY -> DOUBLE', summary, apply);
}

export const VECTORS: FunctionFamily = {
  title: 'Vectors',
  scalars: [
    plain(
      'cosineDistance',
      'a FLOAT_ARRAY, b FLOAT_ARRAY, [ifZero DOUBLE] -> DOUBLE',
      '1 minus the cosine of the angle. If a vector is all zeros it gives `ifZero`, by default NaN.',
      (a: Vector, b: Vector, ifZero = NaN) => {
        const [product, norms] = [dot(a, b), norm(a) * norm(b)];
        return norms === 0 ? ifZero : 1 - product / norms;
      },
    ),
    ofTwo('innerProduct dotProduct', 'The sum of the products.', dot),
    ofTwo('l1Distance', 'The sum of the absolute differences.', (a, b) =>
      sumOver(a, b, (x, y) => Math.abs(fround(x - y))),
    ),
    ofTwo('l2Distance', 'The straight-line distance.', (a, b) => Math.sqrt(squaredDistance(a, b))),
    ofTwo('euclideanDistance', 'As in Pinot, the square of `l2Distance`.', squaredDistance),
    plain('vectorDims', 'vector FLOAT_ARRAY -> INT', 'The number of elements.', (vector: Vector) => vector.length),
    plain('vectorNorm', 'vector FLOAT_ARRAY -> DOUBLE', 'The distance from the origin.', norm),
  ],
};
