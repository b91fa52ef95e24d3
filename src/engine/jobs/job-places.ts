import { messageOf } from '../../base/errors.ts';
import { authorizationOf, controllerUrl, isSameController } from '../../cluster/address.ts';
import { Controller, DEFAULT_PATIENCE } from '../../cluster/controller.ts';
import type { Path } from '../../model/document.ts';
import type { ParsedJob } from '../../model/parse-job-spec.ts';
import type { LoadOptions } from '../../protocol/api.ts';
import type { PushProgress } from '../../protocol/cluster-api.ts';
import { CONTROLLER_PORT, meansThisDatabase } from '../rest/address.ts';
import type { Services } from '../services.ts';

export interface JobSettings extends Pick<LoadOptions, 'signal' | 'onProgress'> {
  /** Takes every address for a real one, as the command line does. In a tab, pasted text reaches no host by itself. */
  readonly reachesNetwork?: boolean;
  readonly onPushProgress?: (progress: PushProgress) => void;
}

export interface Job extends ParsedJob, JobSettings {
  readonly services: Services;
}

/** What a controller's address means to a job: this database, or a cluster. */
export type Place = 'here' | Controller;

export function placeAt(job: Job, uri: string, path: Path): Place {
  const { services, spec, source, signal, reachesNetwork } = job;
  const placed = <T>(at: Path, read: () => T): T => {
    try {
      return read();
    } catch (error) {
      throw source.error({ path: at, message: messageOf(error) });
    }
  };
  const url = placed(path, () => controllerUrl(uri));
  const { connection } = services.network;
  const connected = connection && isSameController(url, connection.controller) ? connection : undefined;
  if (!connected && !reachesNetwork) {
    if (meansThisDatabase(new URL(url), [CONTROLLER_PORT])) return 'here';
    const message =
      `Jobs cannot reach ${new URL(url).host} until you connect that cluster. Connect it, or write ` +
      'http://localhost:9000, which means this database.';
    throw source.error({ path, message, code: 'NOT_SUPPORTED' });
  }

  const { authToken: token, pushJobSpec = {} } = spec;
  const authorization =
    connected?.authorization ?? (token ? placed(['authToken'], () => authorizationOf({ token })) : undefined);
  return new Controller(services.network, { controller: connected?.controller ?? url, authorization }, signal, {
    attempts: Math.max(1, Number(pushJobSpec.pushAttempts ?? DEFAULT_PATIENCE.attempts)),
    firstWaitMs: Math.max(0, Number(pushJobSpec.pushRetryIntervalMillis ?? DEFAULT_PATIENCE.firstWaitMs)),
  });
}

/** Where the job pushes to, and where it finds its table. */
export function jobPlaces(job: Job): Place[] {
  const places = (job.spec.pinotClusterSpecs ?? []).map(({ controllerURI }, i) =>
    placeAt(job, controllerURI, ['pinotClusterSpecs', i, 'controllerURI']),
  );
  return [...new Set(places)];
}
