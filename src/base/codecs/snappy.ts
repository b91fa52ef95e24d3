export { uncompress as decodeSnappyBlock } from 'snappyjs';
