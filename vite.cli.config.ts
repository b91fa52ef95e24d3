import { chmod } from 'node:fs/promises';
import { defineConfig, type Plugin } from 'vite';

/** npm sets the mode when it links the command, and each later build would lose it. */
const executable: Plugin = { name: 'executable', writeBundle: ({ dir }) => chmod(`${dir}/tastevin.js`, 0o755) };

/** The `tastevin` command, with its libraries bundled in so that it starts quickly. */
export default defineConfig({
  plugins: [executable],
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20.19',
    outDir: 'dist/cli',
    rolldownOptions: {
      input: { tastevin: 'src/cli/main.ts', thread: 'src/cli/engine/thread.ts' },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
