import { TastevinError } from '../../src/base/errors.ts';

/** The error that `run` throws. */
export function failureOf(run) {
  try {
    run();
  } catch (error) {
    if (error instanceof TastevinError) return error;
    throw error;
  }
  throw new Error('It did not fail.');
}
