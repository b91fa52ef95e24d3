import { request as forward, type IncomingMessage } from 'node:http';
import { onTestFinished } from 'vitest';
import { listen } from '../../browser/support.ts';
import { CONTROLLER } from './cluster.ts';

/** `cut` drops the connection at once, and `lose` after the controller has acted. A number is a status to answer. */
export type Mishap = 'cut' | 'lose' | 'noCors' | number | undefined;

/** A proxy to the controller that lasts as long as the test. Gives its address. */
export async function startProxy(mishapFor: (request: IncomingMessage) => Mishap | Promise<Mishap>): Promise<string> {
  const proxy = await listen(async (request, response) => {
    const mishap = await mishapFor(request);
    if (mishap === 'cut') return void request.socket.destroy();
    if (typeof mishap === 'number') {
      request.resume().on('end', () => response.writeHead(mishap, { 'access-control-allow-origin': '*' }).end());
      return;
    }
    const { method, headers } = request;
    const onward = forward(CONTROLLER + request.url, { method, headers, agent: false }, (reply) => {
      if (mishap === 'lose') return void reply.resume().on('end', () => request.socket.destroy());
      if (mishap === 'noCors') delete reply.headers['access-control-allow-origin'];
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
    });
    request.pipe(onward).on('error', () => request.socket.destroy());
  });
  onTestFinished(() => proxy.close());
  return proxy.origin;
}

export const isUpload = ({ method, url }: IncomingMessage) => method === 'POST' && url!.startsWith('/v2/segments');
