// One chunk, fetched when a query first searches.
export { jsonExtractor, jsonMatcher } from './json/match.ts';
export { parseJsonFilter } from './json/parse-filter.ts';
export { textMatcher } from './text/match.ts';
