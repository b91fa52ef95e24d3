import { onAbort } from '../base/abort.ts';

/** An upload is given up when no byte has gone out, and no answer come in, for this long. */
const STALL_MS = 300_000;

/** As `fetch`, which cannot tell how much of a request has been sent. `onSent` gets the fraction. */
export function watchedUpload(url: string, init: RequestInit, onSent: (fraction: number) => void): Promise<Response> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const abort = (): void => request.abort();
    let stall = setTimeout(abort, STALL_MS);
    request.open('POST', url);
    new Headers(init.headers).forEach((value, name) => request.setRequestHeader(name, value));
    request.upload.addEventListener('progress', ({ loaded, total }) => {
      clearTimeout(stall);
      stall = setTimeout(abort, STALL_MS);
      onSent(loaded / total);
    });
    request.addEventListener('loadend', () => {
      clearTimeout(stall);
      stopListening();
      if (request.status === 0) reject(new TypeError('The upload got no answer.'));
      else resolve(new Response(request.responseText || null, { status: request.status }));
    });
    const stopListening = onAbort(init.signal ?? undefined, abort);
    request.send(init.body as FormData);
  });
}
