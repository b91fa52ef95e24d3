import { MAX_TIMESTAMP } from '../../base/timestamp.ts';
import { isArrayType, type SqlType } from '../../base/types.ts';
import type { Arithmetic, Bucket, Call, Cast, Comparison, InList, Like, Operation } from '../../expr/expression.ts';
import type { Arena } from '../../kernels/arena.ts';
import { Lane, laneOf, OPERATORS, Test, widthOf } from '../../kernels/lanes.ts';
import { writeValues } from '../vectors/columns.ts';
import { Interner } from '../vectors/interner.ts';
import { maskNot, validRows } from '../vectors/masks.ts';
import { flatten } from '../vectors/take.ts';
import { flatOf, type Flat } from '../vectors/vector.ts';
import { flatKey, wordsOf } from '../vectors/words.ts';
import { booleans } from './logic.ts';
import { mathKernel } from './math-kernels.ts';
import { allValid, operandOf, type KernelOperation } from './operand.ts';
import { textKernel } from './text-kernels.ts';

/** `lasting` holds what is prepared once for all batches. */
export function kernelFor(operation: Operation, lasting: Arena): KernelOperation | undefined {
  switch (operation.kind) {
    case 'arithmetic':
      return arithmetic(operation);
    case 'bucket':
      return bucket(operation);
    case 'call':
      return extreme(operation) ?? mathKernel(operation) ?? textKernel(operation, lasting);
    case 'cast':
      return cast(operation);
    case 'compare':
      return compare(operation);
    case 'in':
      return inList(operation, lasting);
    case 'isNull':
      return ([arg], length, arena) => booleans(maskNot(validRows(arg, arena), length, arena), true, length, arena);
    case 'like':
      return like(operation, lasting);
    default:
      return undefined;
  }
}

function arithmetic({ type, operator }: Arithmetic): KernelOperation | undefined {
  if (type === 'BIG_DECIMAL') return undefined;
  return (args, length, arena) => {
    const [a, b] = args.map((arg) => operandOf(arg, arena));
    const valid = allValid([a, b], length, arena);
    const out = arena.allocate(length * widthOf(type));
    const code = OPERATORS[operator];
    const fits = arena.kernels.arithmetic(laneOf(type), code, a.values, a.step, b.values, b.step, valid, length, out);
    return fits ? flatOf(type, length, out, valid) : undefined;
  };
}

function bucket({ width, origin }: Bucket): KernelOperation {
  return ([arg], length, arena) => {
    const { values, valid } = flatten(arg, arena) as Flat;
    const out = arena.allocate(length * 8);
    arena.kernels.bucket(values, length, width, origin, out);
    return flatOf('LONG', length, out, valid);
  };
}

const NUMBERS: readonly SqlType[] = ['INT', 'LONG', 'FLOAT', 'DOUBLE'];

function cast({ type, args: [{ type: from }] }: Cast): KernelOperation | undefined {
  if (from === 'LONG' && type === 'TIMESTAMP') return toTimestamp;
  if (type === 'STRING' && (from === 'INT' || from === 'LONG')) return toDigits;
  const isRenaming = `${from} ${type}` === 'TIMESTAMP LONG' || `${from} ${type}` === 'JSON STRING';
  const isNumeric = NUMBERS.includes(type) && (NUMBERS.includes(from) || from === 'BOOLEAN' || from === 'TIMESTAMP');
  if (!isRenaming && !isNumeric) return undefined;
  return ([arg], length, arena) => {
    const { values, valid, offsets } = flatten(arg, arena) as Flat;
    if (isRenaming) return flatOf(type, length, values, valid, offsets);
    const out = arena.allocate(length * widthOf(type));
    const fits = arena.kernels.convert(laneOf(from), laneOf(type), values, valid, length, out);
    return fits ? flatOf(type, length, out, valid) : undefined;
  };
}

const toTimestamp: KernelOperation = ([arg], length, arena) => {
  const { values, valid } = flatten(arg, arena) as Flat;
  const fits = arena.kernels.allWithin(values, valid, length, BigInt(MAX_TIMESTAMP));
  return fits ? flatOf('TIMESTAMP', length, values, valid) : undefined;
};

const toDigits: KernelOperation = ([arg], length, arena) => {
  const integers = flatten(arg, arena) as Flat;
  const [offsets, bytes] = [arena.allocate((length + 1) * 4), arena.allocate(length * 20)];
  arena.kernels.printLongs(wordsOf(integers, arena), length, offsets, bytes);
  return flatOf('STRING', length, bytes, integers.valid, offsets);
};

const TESTS = {
  '=': [Test.EQUAL, false],
  '<>': [Test.EQUAL, true],
  '<': [Test.LESS, false],
  '>=': [Test.LESS, true],
  '<=': [Test.AT_MOST, false],
  '>': [Test.AT_MOST, true],
} as const;

function compare({ operator, args: [{ type }] }: Comparison): KernelOperation | undefined {
  if (type === 'BIG_DECIMAL' || isArrayType(type)) return undefined;
  const [test, invert] = TESTS[operator];
  const lane = laneOf(type);
  return ([left, right], length, arena) => {
    const { kernels } = arena;
    const a = flatten(left, arena) as Flat;
    const out = arena.allocate(length);
    const b = operandOf(right, arena);
    const mayHoldNaN =
      right.kind === 'constant'
        ? Number.isNaN(right.value)
        : lane === Lane.F32 || (lane === Lane.F64 && kernels.hasNaN(b.values, length));
    if (mayHoldNaN) {
      const words = [a, flatten(right, arena) as Flat].map((operand) => wordsOf(operand, arena));
      kernels.compareFixed(Lane.I64, test, invert, words[0], words[1], 1, length, out);
    } else if (b.offsets)
      kernels.compareVariable(lane, test, invert, a.offsets, a.values, b.offsets, b.values, b.step, length, out);
    else kernels.compareFixed(lane, test, invert, a.values, b.values, b.step, length, out);
    return flatOf('BOOLEAN', length, out, allValid([a, b], length, arena));
  };
}

function extreme({ name, type, args: [first] }: Call): KernelOperation | undefined {
  if ((name !== 'greatest' && name !== 'least') || widthOf(type) === 0) return undefined;
  const operator = name === 'greatest' ? '>=' : '<=';
  const stays = compare({ kind: 'compare', type: 'BOOLEAN', operator, args: [first, first] })!;
  return (args, length, arena) =>
    args.reduce((best, next) => {
      const pair = [flatten(best, arena), next.kind === 'coded' ? flatten(next, arena) : next];
      const { values: mask, valid } = stays(pair, length, arena) as Flat;
      const [a, b] = pair.map((arg) => operandOf(arg, arena));
      const out = arena.allocate(length * widthOf(type));
      arena.kernels.blend(widthOf(type), mask, a.values, a.step, b.values, b.step, length, out);
      return flatOf(type, length, out, valid);
    });
}

function inList({ values, args: [{ type }] }: InList, lasting: Arena): KernelOperation {
  // In a sparse table, most rows that are not in the list meet a free slot at once.
  const set = Interner.create(type, lasting, Math.min(values.length * 16, 2 ** 13));
  set.intern(flatKey(writeValues(type, values, lasting), lasting), true, lasting);
  return ([arg], length, arena) => {
    const key = flatKey(arg, arena);
    const numbers = set.intern(key, false, arena);
    const out = arena.allocate(length);
    arena.kernels.idsBetween(numbers, 4, length, 0, 0, true, out);
    return flatOf('BOOLEAN', length, out, key.valid);
  };
}

const WILDCARDS = { any: '\xff', one: '\xfe' } as const;

function like({ pattern }: Like, lasting: Arena): KernelOperation | undefined {
  if (pattern.some((part) => typeof part === 'object' && /\P{ASCII}/u.test(part.text))) return undefined;
  const steps = pattern
    .map((part) => (typeof part === 'object' ? part.text.toLowerCase() : WILDCARDS[part]))
    .join('')
    .replace(/\xff+/g, WILDCARDS.any);
  const address = lasting.copyOf(Uint8Array.from(steps, (step) => step.charCodeAt(0)));
  return ([arg], length, arena) => {
    const { offsets, values, valid } = flatten(arg, arena) as Flat;
    const out = arena.allocate(length);
    arena.kernels.like(offsets, values, length, address, steps.length, out);
    return flatOf('BOOLEAN', length, out, valid);
  };
}
