import type { Settings } from '../protocol/coordinator.ts';

/** The coordinator caches no columns, but a whole result passes through it. */
const COORDINATOR_SHARE = 0.25;

/** Divides the memory budget, in bytes. */
export function memoryShares({ memoryBudget, workers }: Settings): { coordinator: number; queryWorker: number } {
  return {
    coordinator: Math.floor(memoryBudget * COORDINATOR_SHARE),
    queryWorker: Math.floor((memoryBudget * (1 - COORDINATOR_SHARE)) / workers),
  };
}
