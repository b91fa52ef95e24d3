import { isObject, type Path } from './document.ts';

/** Where a table config holds the settings of file systems, streams and tasks. Elsewhere, keys may be column names. */
const PLUGIN_SETTINGS = new Set<unknown>([
  'batchConfigMaps',
  'streamConfigMaps',
  'streamConfigs',
  'taskTypeConfigsMap',
  'tierBackendProperties',
]);
const CREDENTIAL =
  /secret|password|credential|jaas|user\.?info|(?:token|(?:access|account|api|json|private|store)[._-]?key(?:id)?)$/i;

export function isCredentialKey(key: string): boolean {
  return CREDENTIAL.test(key);
}

/** Deletes the credentials in a table config, so that they are never stored, and says where they were. */
export function removeCredentials(value: unknown, path: Path = []): Path[] {
  if (!isObject(value)) return [];
  const isPluginSetting = path.some((key) => PLUGIN_SETTINGS.has(key));
  return Object.entries(value).flatMap(([key, inner]) => {
    const at = [...path, Array.isArray(value) ? Number(key) : key];
    if (!isPluginSetting || isObject(inner) || !isCredentialKey(key)) return removeCredentials(inner, at);
    delete value[key];
    return [at];
  });
}
