import { expect, test } from 'vitest';
import { isCredential } from '../../src/model/credentials.ts';

test.each([
  'Authorization: Bearer hunter2',
  '{"X-Api-Key": "hunter2"}',
  'Basic YWRtaW46aHVudGVyMg==',
  'https://hunter2@example.com/a.csv',
  'https://example.com/a.csv?api_key=hunter2',
  'Server=db;Uid=me;Pwd=hunter2',
  'host=db password=hunter2',
  '-----BEGIN RSA PRIVATE KEY-----',
])('a credential is known by its form, under any name: %s', (value) => {
  expect(isCredential('extra', value)).toBe(true);
});

test.each(['abfss://container@account.example.com/in', 'https://example.com/@me?key=city', 'basic plan'])(
  'an ordinary setting is kept: %s',
  (value) => expect(isCredential('extra', value)).toBe(false),
);
