import { createAdler32, createCRC32, createMD5, createSHA1, createSHA256, createSHA3, createSHA512 } from 'hash-wasm';

export type Digest = 'md5' | 'sha' | 'sha224' | 'sha256' | 'sha512' | 'adler32' | 'crc32' | 'crc32c';

const CASTAGNOLI = 0x82f63b78;

/** Gives a function from bytes to their hash in hex. */
export async function createDigests(): Promise<(name: Digest, bytes: Uint8Array) => string> {
  const hashers = {
    md5: await createMD5(),
    sha: await createSHA1(),
    sha224: await createSHA3(224),
    sha256: await createSHA256(),
    sha512: await createSHA512(),
    adler32: await createAdler32(),
    crc32: await createCRC32(),
    crc32c: await createCRC32(CASTAGNOLI),
  };
  return (name, bytes) => hashers[name].init().update(bytes).digest('hex');
}
