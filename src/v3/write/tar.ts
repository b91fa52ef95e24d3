// Headers alone, because a segment's largest file is compressed before its size is known.

const BLOCK_BYTES = 512;
const NAME_BYTES = 100;
const encoder = new TextEncoder();

/** What goes before an entry's content. A path that ends in `/` is a folder. */
export function tarHeader(path: string, size: number, modifiedAt: number): Uint8Array[] {
  const name = encoder.encode(path);
  const header = headerBlock(name, path.endsWith('/') ? '5' : '0', size, modifiedAt);
  if (name.length === path.length && name.length <= NAME_BYTES) return [header];

  // A PAX record starts with its own length, the digits of which count too.
  const rest = ' path=\n'.length + name.length;
  const length = rest + String(rest + String(rest).length).length;
  const record = encoder.encode(`${length} path=${path}\n`);
  return [headerBlock(encoder.encode('PaxHeader'), 'x', length, modifiedAt), record, tarPadding(length), header];
}

/** What follows an entry's content. */
export function tarPadding(size: number): Uint8Array {
  return new Uint8Array(-size & (BLOCK_BYTES - 1));
}

export function tarEnd(): Uint8Array {
  return new Uint8Array(2 * BLOCK_BYTES);
}

function headerBlock(name: Uint8Array, kind: string, size: number, modifiedAt: number): Uint8Array {
  const block = new Uint8Array(BLOCK_BYTES);
  const write = (at: number, text: string): void => block.set(encoder.encode(text), at);
  const octal = (value: number, digits: number): string => `${value.toString(8).padStart(digits, '0')}\0`;
  block.set(name.subarray(0, NAME_BYTES));
  write(100, octal(kind === '5' ? 0o755 : 0o644, 7) + octal(0, 7) + octal(0, 7));
  write(124, octal(size, 11) + octal(Math.floor(modifiedAt / 1000), 11));
  // The checksum counts its own field as spaces.
  write(148, ' '.repeat(8) + kind);
  write(257, 'ustar\u000000');
  const checksum = block.reduce((sum, byte) => sum + byte, 0);
  write(148, octal(checksum, 6));
  return block;
}
