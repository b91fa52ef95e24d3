import { comparatorFor } from '../base/compare.ts';
import { converterFor } from '../base/convert.ts';
import type { Scalar, Value } from '../base/types.ts';
import type { Bucket, Call, Comparison, InList, Operation } from '../expr/expression.ts';
import { arithmeticFor } from './arithmetic.ts';
import { identityFor } from './identity.ts';
import { likeMatcher } from './like.ts';
import type { ScalarBody } from './runtime.ts';

type Apply = ScalarBody['apply'];

/** The meaning of each operation that has a node of its own. */
export function coreOperation(operation: Exclude<Operation, Call>): Apply {
  switch (operation.kind) {
    case 'cast': {
      const convert = converterFor(operation.args[0].type, operation.type);
      return (args) => convert(args[0] as NonNullable<Value>);
    }
    case 'arithmetic': {
      const compute = arithmeticFor(operation.type, operation.operator);
      return (args) => compute(args[0] as never, args[1] as never);
    }
    case 'bucket':
      return bucket(operation);
    case 'compare':
      return comparison(operation);
    case 'in':
      return membership(operation);
    case 'like': {
      const matches = likeMatcher(operation.pattern);
      return (args) => matches(args[0] as string);
    }
    case 'isNull':
      return (args) => args[0] === null;
    case 'not':
      return (args) => !args[0];
  }
}

function bucket({ width, origin }: Bucket): Apply {
  return (args) => {
    const value = args[0] as bigint;
    const rest = (value - origin) % width;
    return BigInt.asIntN(64, value - (rest < 0n ? rest + width : rest));
  };
}

function comparison({ operator, args: [left] }: Comparison): Apply {
  const compare = comparatorFor(left.type);
  const ifLess = operator.includes('<');
  const ifEqual = operator.includes('=');
  const ifGreater = operator.includes('>');
  return (args) => {
    const order = compare(args[0] as Scalar, args[1] as Scalar);
    return order < 0 ? ifLess : order > 0 ? ifGreater : ifEqual;
  };
}

function membership({ values, args: [operand] }: InList): Apply {
  const identity = identityFor(operand.type);
  const members = new Set((values as readonly Scalar[]).map(identity));
  return (args) => members.has(identity(args[0] as Scalar));
}
