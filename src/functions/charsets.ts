import { badArgument } from './definition.ts';

interface Charset {
  encode(text: string): Uint8Array;
  decode(bytes: Uint8Array): string;
}

/** `TextDecoder` takes these names for windows-1252, which is another set. */
function singleByte(highest: number): Charset {
  return {
    encode: (text) => Uint8Array.from(text, (one) => (one.charCodeAt(0) <= highest ? one : '?').charCodeAt(0)),
    decode: (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte <= highest ? byte : 0xfffd)).join(''),
  };
}

function utf16(label: 'utf-16be' | 'utf-16le'): Charset {
  return {
    encode(text) {
      const view = new DataView(new ArrayBuffer(2 * text.length));
      for (let i = 0; i < text.length; i++) view.setUint16(2 * i, text.charCodeAt(i), label === 'utf-16le');
      return new Uint8Array(view.buffer);
    },
    decode: (bytes) => new TextDecoder(label, { ignoreBOM: true }).decode(bytes),
  };
}

export const ASCII: Charset = singleByte(0x7f);

/** The six that every Java has, by their names in capitals with no punctuation. */
const CHARSETS = new Map<string, Charset>([
  ['USASCII', ASCII],
  ['ASCII', ASCII],
  ['ISO88591', singleByte(0xff)],
  ['LATIN1', singleByte(0xff)],
  [
    'UTF8',
    {
      encode: (text) => new TextEncoder().encode(text),
      decode: (bytes) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes),
    },
  ],
  ['UTF16BE', utf16('utf-16be')],
  ['UTF16LE', utf16('utf-16le')],
  [
    'UTF16',
    {
      encode: (text) => utf16('utf-16be').encode(text && `\ufeff${text}`),
      decode: (bytes) =>
        new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-16be').decode(bytes),
    },
  ],
]);

export function charsetNamed(name: string): Charset {
  const charset = CHARSETS.get(name.toUpperCase().replace(/[-_]/g, ''));
  if (charset) return charset;
  throw badArgument(`The charsets are UTF-8, US-ASCII, ISO-8859-1, UTF-16, UTF-16BE and UTF-16LE, not '${name}'.`);
}
