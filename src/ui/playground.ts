import { LitElement } from 'lit';

if (!customElements.get('tastevin-playground'))
  customElements.define('tastevin-playground', class extends LitElement {});
