/** A function as completion and the reference show it. */
export interface FunctionDescription {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly kind: 'scalar' | 'aggregate';
  readonly family: string;
  /** Each like `substr(text STRING, from INT, [to INT]) -> STRING`. */
  readonly signatures: readonly string[];
  readonly summary: string;
  /** Pinot has it and Tastevin does not. The summary says why. */
  readonly isMissing: boolean;
}
