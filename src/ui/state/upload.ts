/** Files that the user gave. `into` names a table; without it, each file names its own. */
export interface Upload {
  readonly files: readonly File[];
  readonly into?: string;
  readonly readerOptions?: Readonly<Record<string, string>>;
}
