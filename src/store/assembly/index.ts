export { packNumbers, unpackNumbers } from './numbers';
export { packTexts, unpackTexts } from './texts';
