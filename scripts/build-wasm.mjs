// Compiles each src/**/assembly/index.ts to `wasm.generated.ts` beside its folder: the bytes, and the exports' types.
// The bytes travel inside the JavaScript so that no bundler or host has a Wasm URL to get wrong.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const FLAGS = [
  ...'-O3 --noAssert --runtime stub --enable simd --importMemory --bindings raw'.split(' '),
  // These warn of 64-bit memories and of vectors passed to JavaScript. We have neither.
  ...'--disableWarning 201 --disableWarning 112'.split(' '),
  // For a profile that names each kernel.
  ...(process.env.WASM_NAMES ? ['--debug'] : []),
];
const filesUnder = (folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path));

function fingerprint(folder) {
  const hash = createHash('sha256')
    .update(readFileSync(new URL(import.meta.url)))
    .update(FLAGS.join());
  for (const file of filesUnder(folder).filter((path) => path.endsWith('.ts'))) hash.update(readFileSync(file));
  return hash.digest('hex');
}

async function compile(entry) {
  const { main } = await import('assemblyscript/asc');
  const outputs = new Map();
  const { error } = await main([entry, ...FLAGS, '--outFile', 'out.wasm'], {
    stderr: process.stderr,
    writeFile: (name, contents) => void outputs.set(name, contents),
  });
  if (error) throw new Error(`${entry} did not compile.`);
  return { binary: outputs.get('out.wasm'), declarations: outputs.get('out.d.ts') };
}

for (const entry of filesUnder(process.argv[2] ?? 'src').filter((path) =>
  path.endsWith(join('assembly', 'index.ts')),
)) {
  const target = join(dirname(entry), '..', 'wasm.generated.ts');
  const stamp = `// Generated from ./assembly (${fingerprint(dirname(entry))}).`;
  if (existsSync(target) && readFileSync(target, 'utf8').startsWith(stamp)) continue;

  const { binary, declarations } = await compile(entry);
  const members = [...declarations.matchAll(/export function (\w+)(\(.*\)): (\w+);/g)].map(
    ([, name, parameters, result]) => `  readonly ${name}: ${parameters} => ${result};\n`,
  );
  const base64 = Buffer.from(binary).toString('base64');
  writeFileSync(
    target,
    `${stamp}\nexport interface WasmExports {\n${members.join('')}}\nexport const WASM_BASE64: string = '${base64}';\n`,
  );
}
