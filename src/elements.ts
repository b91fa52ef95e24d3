import { define } from './ui/define.ts';
import { TastevinPlayground } from './ui/playground.ts';

define('tastevin-playground', TastevinPlayground);

declare global {
  interface HTMLElementTagNameMap {
    'tastevin-playground': TastevinPlayground;
  }
}
