// Where the build puts things. Every file of the command is in dist/cli.
export { version as VERSION } from '../../package.json';

const here = import.meta.url;

export const THREAD_SCRIPT = new URL('thread.js', here);
export const APP_FOLDER = new URL('..', here);
