import { defineConfig } from 'vite';

/** The `tastevin` command, with its libraries bundled in so that it starts quickly. */
export default defineConfig({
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
