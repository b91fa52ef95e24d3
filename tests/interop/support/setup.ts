import { CONTROLLER, controller } from './cluster.ts';

/** Stops the run before any test if there is no cluster to test against. */
export default async function setup(): Promise<void> {
  if (!CONTROLLER) {
    throw new Error('The interop tests need a Pinot cluster. Set PINOT_CONTROLLER, as in http://localhost:9000.');
  }
  const response = await controller('/tables').catch(() => {
    throw new Error(`Nothing answers at PINOT_CONTROLLER, ${CONTROLLER}. Start the cluster, or correct the address.`);
  });
  if (!response.ok) {
    throw new Error(`${CONTROLLER} answered ${response.status}. If it has basic auth, set PINOT_USER=USER:PASSWORD.`);
  }
}
