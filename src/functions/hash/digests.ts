// hash-wasm's main entry is one module, so all that is taken from it would join the first download.
import adler32 from 'hash-wasm/dist/adler32.umd.min.js';
import crc32 from 'hash-wasm/dist/crc32.umd.min.js';
import md5 from 'hash-wasm/dist/md5.umd.min.js';
import sha1 from 'hash-wasm/dist/sha1.umd.min.js';
import sha256 from 'hash-wasm/dist/sha256.umd.min.js';
import sha3 from 'hash-wasm/dist/sha3.umd.min.js';
import sha512 from 'hash-wasm/dist/sha512.umd.min.js';

export type Digest = 'md5' | 'sha' | 'sha224' | 'sha256' | 'sha512' | 'adler32' | 'crc32' | 'crc32c';

const CASTAGNOLI = 0x82f63b78;

/** Gives a function from bytes to their hash in hex. */
export async function createDigests(): Promise<(name: Digest, bytes: Uint8Array) => string> {
  const hashers = {
    md5: await md5.createMD5(),
    sha: await sha1.createSHA1(),
    sha224: await sha3.createSHA3(224),
    sha256: await sha256.createSHA256(),
    sha512: await sha512.createSHA512(),
    adler32: await adler32.createAdler32(),
    crc32: await crc32.createCRC32(),
    crc32c: await crc32.createCRC32(CASTAGNOLI),
  };
  return (name, bytes) => hashers[name].init().update(bytes).digest('hex');
}
