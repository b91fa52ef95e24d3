export { appendNumbers, appendTexts, classify, countLeftovers, countRounded, selectCells } from './append';
export { allocate, heapTop, releaseTo } from './heap';
export { createTable, intern, tableSize } from './intern';
export { makeKeys, numberFewKeys, numberManyKeys, writeNumbers } from './number-dictionary';
export { fillNulls, findIdBounds, narrowIds, packBits } from './rows';
export { numberTexts, writeTextOffsets, writeTexts } from './text-dictionary';
