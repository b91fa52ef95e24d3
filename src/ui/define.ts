/** Registers an element unless the page already has it, as it does when two copies of the module are loaded. */
export function define(tag: string, element: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, element);
}
