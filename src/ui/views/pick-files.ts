import type { PlaygroundState } from '../state/playground-state.ts';

/** Opens the browser's file chooser. */
export function pickFiles(state: PlaygroundState, into?: string): void {
  const input = document.createElement('input');
  input.type = 'file';
  input.multiple = true;
  input.addEventListener('change', () => state.addFiles({ files: [...(input.files ?? [])], into }));
  input.click();
}
