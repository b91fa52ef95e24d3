import type { Call } from '../../expr/expression.ts';
import { constantOf } from '../../functions/definition.ts';
import { Lane, MATH_FUNCTIONS, OPERATORS } from '../../kernels/lanes.ts';
import { flatten } from '../vectors/take.ts';
import { flatOf, type Flat } from '../vectors/vector.ts';
import { allValid, operandOf, type KernelOperation } from './operand.ts';

const MOST_PLACES = 12;

export function mathKernel({ name, type, args }: Call): KernelOperation | undefined {
  if ((name === 'intDiv' || name === 'intDivOrZero') && args[0].type === 'LONG') return quotient;
  if (type !== 'DOUBLE' || args[0]?.type !== 'DOUBLE') return undefined;
  if (name === 'power') return power;
  if (args.length === 1 && MATH_FUNCTIONS.includes(name)) return mapping(MATH_FUNCTIONS.indexOf(name));
  if (name !== 'roundDecimal' && name !== 'truncate') return undefined;
  const places = args.length === 1 ? 0 : (constantOf<number>(args[1]) ?? Infinity);
  return Math.abs(places) <= MOST_PLACES ? rounding(places, name === 'truncate' ? 1 : 0.5) : undefined;
}

function mapping(code: number): KernelOperation {
  return ([arg], length, arena) => {
    const { values, valid } = flatten(arg, arena) as Flat;
    const out = arena.allocate(length * 8);
    arena.kernels.mapDoubles(code, values, length, out);
    return flatOf('DOUBLE', length, out, valid);
  };
}

function rounding(places: number, turn: number): KernelOperation {
  const [step, scale] = [-places, places].map((digits) => 10 ** Math.max(digits, 0));
  return ([arg], length, arena) => {
    const { values, valid } = flatten(arg, arena) as Flat;
    const out = arena.allocate(length * 8);
    const fits = arena.kernels.roundDoubles(values, valid, length, step, scale, turn, out);
    return fits ? flatOf('DOUBLE', length, out, valid) : undefined;
  };
}

const power: KernelOperation = (args, length, arena) => {
  const [a, b] = args.map((arg) => operandOf(arg, arena));
  const out = arena.allocate(length * 8);
  if (args[1].kind === 'constant' && args[1].value === 2) {
    arena.kernels.arithmetic(Lane.F64, OPERATORS['*'], a.values, a.step, a.values, a.step, 0, length, out);
  } else arena.kernels.powers(a.values, a.step, b.values, b.step, length, out);
  return flatOf('DOUBLE', length, out, allValid([a, b], length, arena));
};

/** Cutting toward zero is rounding down while no operand is negative. */
const quotient: KernelOperation = (args, length, arena) => {
  const { kernels } = arena;
  const [a, b] = args.map((arg) => operandOf(arg, arena));
  if ([a, b].some(({ values, valid, step }) => kernels.greatestLong(values, valid, step ? length : 1, true) < 0))
    return undefined;
  const valid = allValid([a, b], length, arena);
  const out = arena.allocate(length * 8);
  const fits = kernels.arithmetic(Lane.I64, OPERATORS['/'], a.values, a.step, b.values, b.step, valid, length, out);
  return fits ? flatOf('LONG', length, out, valid) : undefined;
};
