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
const CREDENTIAL_VALUES = [
  // A URL with a password, or with a token for its user.
  /:\/\/[^/\s:@]*:[^/\s:@]*@|https?:\/\/[^/\s:@]+@/i,
  // A signed URL, or a list of settings.
  /(?:^|[?&;,\s])(?:sig|pwd|[\w.-]{0,20}(?:signature|token|password|secret|(?:access|account|api)[._-]?key))=/i,
  // An HTTP header, or its value alone.
  /(?:authorization|api-?key)"?\s*[:=]|^(?:bearer|basic) [\w+/=.~-]{8,}$/i,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/,
];

export function isCredential(key: string, value: unknown): boolean {
  const text = String(value);
  return CREDENTIAL_WORD.test(key) || CREDENTIAL_ENDING.test(key) || CREDENTIAL_VALUES.some((form) => form.test(text));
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
