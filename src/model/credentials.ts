import { isObject, type Path } from './document.ts';

/** Where a table config holds free-form settings. Elsewhere, keys may be column names, such as `password`. */
const FREE_FORM_SETTINGS = new Set<unknown>([
  'batchConfigMaps',
  'streamConfigMaps',
  'streamConfigs',
  'taskTypeConfigsMap',
  'tierBackendProperties',
  'customConfigs',
]);
const CREDENTIAL_WORD = /secret|passw(?:or)?d|passphrase|credential|authorization|jaas|user\.?info|connection.?string/i;
const CREDENTIAL_ENDING = /(?:token|(?:access|account|api|json|private|store)[._-]?key(?:[._-]?id)?)$/i;
/** A URL with a password in it, or a signed one. */
const CREDENTIAL_URL = /:\/\/[^/\s:@]*:[^/\s:@]*@|[?&;](?:sig|[\w-]{0,20}(?:signature|token|password))=/i;

export function isCredential(key: string, value: unknown): boolean {
  return CREDENTIAL_WORD.test(key) || CREDENTIAL_ENDING.test(key) || CREDENTIAL_URL.test(String(value));
}

/** Deletes the credentials in a table config, so that they are never stored, and says where they were. */
export function removeCredentials(value: unknown, path: Path = []): Path[] {
  if (!isObject(value)) return [];
  const isFreeForm = path.some((key) => FREE_FORM_SETTINGS.has(key));
  return Object.entries(value).flatMap(([key, inner]) => {
    const at = [...path, Array.isArray(value) ? Number(key) : key];
    if (!isFreeForm || isObject(inner) || !isCredential(key, inner)) return removeCredentials(inner, at);
    delete value[key];
    return [at];
  });
}
