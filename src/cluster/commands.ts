import { quote } from 'shlex';
import { route } from './controller.ts';

export const [SCHEMA_FILE, CONFIG_FILE] = ['schema.json', 'table.json'];

/** curl lines that create a table and upload its tarballs. They overwrite nothing, and hold no credentials. */
export function curlCommands(
  controller: string,
  table: string,
  tarballs: readonly string[],
  needsAuth: boolean,
): string {
  const curl = `curl --fail-with-body${needsAuth ? ' -H "Authorization: $PINOT_AUTH"' : ''}`;
  const post = (file: string, path: string): string =>
    `${curl} -H 'Content-Type: application/json' --data-binary @${file} ${quote(controller + path)}`;
  const uploadUrl = quote(controller + route`/v2/segments?tableName=${table}&allowRefresh=false`);
  // In a form field, curl reads ; and , as its own syntax unless the name is in double quotes.
  const field = (file: string): string => (/^[\w.-]+$/.test(file) ? file : `"${file.replace(/["\\]/g, '\\$&')}"`);
  const lines = [
    post(SCHEMA_FILE, '/schemas?override=false'),
    post(CONFIG_FILE, '/tables'),
    ...tarballs.map((file) => `${curl} -F ${quote(`file=@${field(file)}`)} ${uploadUrl}`),
  ];
  return `${lines.join('\n')}\n`;
}
