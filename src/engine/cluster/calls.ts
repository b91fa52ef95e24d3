import { TastevinError } from '../../base/errors.ts';
import type { ClusterCalls } from '../../protocol/coordinator.ts';
import type { CallSettings } from '../calls.ts';
import type { Services } from '../services.ts';

export function clusterCalls(_services: Services, _settings: CallSettings): ClusterCalls {
  throw new TastevinError('NOT_SUPPORTED', 'Clusters are not supported.');
}
