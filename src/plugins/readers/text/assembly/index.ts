export { configureCsv, markNulls, peekCsvRecord, scanCsv } from './csv';
export { configureJson, isInsideArray, scanJson } from './json';
export { countLines, findInvalidUtf8 } from './text';
