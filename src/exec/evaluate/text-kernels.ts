import type { Call, Expr } from '../../expr/expression.ts';
import { constantOf } from '../../functions/definition.ts';
import type { Arena } from '../../kernels/arena.ts';
import { flatten, spanOf } from '../vectors/take.ts';
import { flatOf, type Flat, type Vector } from '../vectors/vector.ts';
import { allValid, operandOf, type KernelOperation } from './operand.ts';

type OnTexts = (texts: Flat, arena: Arena) => Vector | undefined;
/** The address and size of a constant's UTF-8. */
type Part = readonly [address: number, bytes: number];

const TO_THE_END = 2 ** 31 - 1;
/** A search takes at worst the text's length times the part's. */
const LONGEST_PART = 256;
/** The body takes a larger result, and says when one is too large. */
const MOST_BYTES = 2 ** 27;
/** Texts are joined two at a time. */
const MOST_JOINED = 8;

const encoder = new TextEncoder();

/** For the common functions of one text and constants, and for joining texts. */
export function textKernel({ name, args }: Call, lasting: Arena): KernelOperation | undefined {
  if (name === '||') return joinAll;
  if (name === 'concat') return ([a, b, between], ...rest) => joinAll(between ? [a, between, b] : [a, b], ...rest);
  if (name === 'concat_ws' && args.length > 2 && args.length <= MOST_JOINED) {
    return ([between, ...texts], ...rest) => joinAll(texts.flatMap((text) => [between, text]).slice(1), ...rest);
  }
  const textAt = name === 'position' ? 1 : 0;
  const others = args.filter((_, index) => index !== textAt);
  if (others.some((arg) => arg.kind !== 'literal' || arg.value === null)) return undefined;
  const run = withNumbers(name, others, lasting) ?? withPart(name, others, lasting);
  return run && ((vectors, _, arena) => run(flatten(vectors[textAt], arena) as Flat, arena));
}

function withNumbers(name: string, constants: readonly Expr[], lasting: Arena): OnTexts | undefined {
  const [a, b] = constants.map((arg) => constantOf<number>(arg)!) as [number, number | undefined];
  switch (name) {
    case 'upper':
    case 'lower':
      return changeCase(name, lasting);
    case 'length':
      return lengths;
    case 'substr':
      return slice(a, b === undefined || b === -1 ? TO_THE_END : b);
    case 'substring':
      return slice(a - 1, b === undefined ? TO_THE_END : a - 1 + b);
    case 'leftSubStr':
      return slice(0, Math.max(a, 0));
    case 'rightSubStr':
      return a > 0 ? slice(-a, TO_THE_END) : slice(0, 0);
    default:
      return undefined;
  }
}

const SEARCHES = /^(?:startsWith|endsWith|contains|strpos|position|replace|remove|splitPart)$/;

function withPart(name: string, [first, second, third]: readonly Expr[], lasting: Arena): OnTexts | undefined {
  const part = SEARCHES.test(name) && partOf(constantOf<string>(first)!, lasting);
  if (!part || part[1] === 0 || third) return undefined;
  if (name === 'splitPart') return split(part, constantOf<number>(second)!);
  if (name === 'replace' || name === 'remove') {
    const replacement = partOf(constantOf<string>(second) ?? '', lasting);
    return replacement && replace(part, replacement);
  }
  if (second) return undefined;
  if (name === 'startsWith' || name === 'endsWith') return affix(part, name === 'endsWith');
  return name === 'contains' ? contains(part) : position(part, name === 'strpos' ? 0 : 1);
}

function partOf(text: string, lasting: Arena): Part | undefined {
  if (text.length > LONGEST_PART || !text.isWellFormed()) return undefined;
  const bytes = encoder.encode(text);
  return [lasting.copyOf(bytes), bytes.length];
}

function sizeOf(texts: Flat, arena: Arena): number {
  const [start, end] = spanOf(texts, arena);
  return end - start;
}

/** New texts of at most `size` bytes in all, unless `write` gives false. */
function build(
  { length, valid }: Pick<Flat, 'length' | 'valid'>,
  size: number,
  arena: Arena,
  write: (offsets: number, bytes: number) => boolean | void,
): Flat | undefined {
  if (size > MOST_BYTES) return undefined;
  const [offsets, bytes] = [arena.allocate((length + 1) * 4), arena.allocate(size)];
  return (write(offsets, bytes) ?? true) ? flatOf('STRING', length, bytes, valid, offsets) : undefined;
}

const caseTables: { upper?: Uint16Array; lower?: Uint16Array } = {};

/** What each two-byte character becomes, where that is two bytes too. */
function caseTable(name: 'upper' | 'lower'): Uint16Array {
  const pair = new Uint8Array(8);
  return Uint16Array.from({ length: 0x800 }, (_, code) => {
    const character = String.fromCharCode(code);
    // A capital sigma has another lower case at the end of a word.
    if (name === 'lower' && character === 'Σ') return 0;
    const { written } = encoder.encodeInto(name === 'upper' ? character.toUpperCase() : character.toLowerCase(), pair);
    return written === 2 ? pair[0] | (pair[1] << 8) : 0;
  });
}

function changeCase(name: 'upper' | 'lower', lasting: Arena): OnTexts {
  const table = lasting.copyOf((caseTables[name] ??= caseTable(name)));
  const firstLetter = (name === 'upper' ? 'a' : 'A').charCodeAt(0);
  return (texts, arena) => {
    const [start, end] = spanOf(texts, arena);
    return build(texts, end - start, arena, (offsets, bytes) => {
      arena.kernels.shiftIndexes(texts.offsets, texts.length + 1, -start, offsets);
      return arena.kernels.changeCase(texts.values + start, end - start, firstLetter, table, bytes);
    });
  };
}

const lengths: OnTexts = ({ offsets, values, length, valid }, arena) => {
  const out = arena.allocate(length * 4);
  arena.kernels.textLengths(offsets, values, length, out);
  return flatOf('INT', length, out, valid);
};

function slice(from: number, to: number): OnTexts {
  const [first, past] = [from, to].map((index) => Math.max(-TO_THE_END, Math.min(index, TO_THE_END)));
  return (texts, arena) =>
    build(texts, sizeOf(texts, arena), arena, (...out) =>
      arena.kernels.sliceTexts(texts.offsets, texts.values, texts.length, first, past, ...out),
    );
}

function affix(part: Part, atEnd: boolean): OnTexts {
  return ({ offsets, values, length, valid }, arena) => {
    const out = arena.allocate(length);
    arena.kernels.hasAffix(offsets, values, length, ...part, atEnd, out);
    return flatOf('BOOLEAN', length, out, valid);
  };
}

function position(part: Part, base: number): (texts: Flat, arena: Arena) => Flat {
  return ({ offsets, values, length, valid }, arena) => {
    const out = arena.allocate(length * 4);
    arena.kernels.findInTexts(offsets, values, length, ...part, base, out);
    return flatOf('INT', length, out, valid);
  };
}

function contains(part: Part): OnTexts {
  const positionsIn = position(part, 1);
  return (texts, arena) => {
    const out = arena.allocate(texts.length);
    arena.kernels.idsBetween(positionsIn(texts, arena).values, 4, texts.length, 0, 0, true, out);
    return flatOf('BOOLEAN', texts.length, out, texts.valid);
  };
}

function replace(part: Part, replacement: Part): OnTexts {
  const growth = Math.max(1, replacement[1] / part[1]);
  return (texts, arena) => {
    const size = Math.ceil(sizeOf(texts, arena) * growth);
    // Room is taken as if the texts held nothing but the part, which must not spend the heap.
    if (growth > 4 && size > arena.heap.budget / 16) return undefined;
    return build(texts, size, arena, (...out) =>
      arena.kernels.replaceInTexts(texts.offsets, texts.values, texts.length, ...part, ...replacement, ...out),
    );
  };
}

function split(delimiter: Part, index: number): OnTexts {
  return (texts, arena) =>
    build(texts, sizeOf(texts, arena) + texts.length * 'null'.length, arena, (...out) =>
      arena.kernels.splitTexts(texts.offsets, texts.values, texts.length, ...delimiter, index, ...out),
    );
}

const joinAll: KernelOperation = ([first, ...others], length, arena) =>
  others.reduce<Vector | undefined>((joined, next) => joined && join([joined, next], length, arena), first);

const join: KernelOperation = (args, length, arena) => {
  if (args.some((arg) => arg.kind === 'constant' && !(arg.value as string).isWellFormed())) return undefined;
  const [a, b] = args.map((arg) => operandOf(arg, arena));
  const [aSize, bSize] = [a, b].map(({ offsets, step }) => {
    const size = sizeOf(flatOf('STRING', step ? length : 1, 0, 0, offsets), arena);
    return step ? size : size * length;
  });
  return build({ length, valid: allValid([a, b], length, arena) }, aSize + bSize, arena, (...out) =>
    arena.kernels.joinTexts(a.offsets!, a.values, a.step, b.offsets!, b.values, b.step, length, ...out),
  );
};
