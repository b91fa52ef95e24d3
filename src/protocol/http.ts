import { transfer } from 'comlink';

type Pairs = [string, string][];
/** Under Node, a File crosses threads as a nameless Blob. */
type FormEntry = [name: string, text: string] | [name: string, content: Blob, fileName: string];

/** A Request that can be posted to a worker. Its Blobs travel as handles, so their bytes are never copied. */
export interface PlainRequest {
  readonly url: string;
  readonly method: string;
  readonly headers: Pairs;
  readonly body?: string | Blob | FormEntry[];
}

export interface PlainResponse {
  readonly status: number;
  readonly statusText: string;
  readonly headers: Pairs;
  readonly body: ArrayBuffer | null;
}

/** Where Pinot's tutorials find the controller. Only paths are resolved against it; it is never contacted. */
const CONTROLLER = 'http://localhost:9000/';

export async function toPlainRequest(input: string | URL | Request, init: RequestInit = {}): Promise<PlainRequest> {
  const request = new Request(input instanceof Request ? input : new URL(input, CONTROLLER), init);
  const { url, method } = request;
  const headers = new Headers(request.headers);
  const { body } = init;
  if (body instanceof FormData) {
    // The boundary that it names belongs to an encoding that is not sent.
    headers.delete('content-type');
    return { url, method, headers: [...headers], body: Array.from(body, toFormEntry) };
  }
  const plain = { url, method, headers: [...headers] };
  if (typeof body === 'string' || body instanceof Blob) return { ...plain, body };
  return method === 'GET' || method === 'HEAD' ? plain : { ...plain, body: await request.blob() };
}

function toFormEntry([name, value]: [string, string | File]): FormEntry {
  return typeof value === 'string' ? [name, value] : [name, value.slice(0, value.size, value.type), value.name];
}

export function fromPlainRequest({ url, method, headers, body }: PlainRequest, signal?: AbortSignal): Request {
  if (!Array.isArray(body)) return new UnbufferedRequest(url, { method, headers, body, signal });
  const form = new FormData();
  for (const entry of body) {
    if (entry.length === 2) form.append(...entry);
    else form.append(...entry);
  }
  return new UnbufferedRequest(url, { method, headers, body: form, signal });
}

/** A Request that hands back the form or Blob that it was given, where a plain one would read it all into memory. */
export class UnbufferedRequest extends Request {
  readonly #body: RequestInit['body'];

  constructor(url: string | URL, init: RequestInit) {
    super(url, init);
    this.#body = init.body;
  }

  override async formData(): Promise<FormData> {
    return this.#body instanceof FormData ? this.#body : super.formData();
  }

  override async blob(): Promise<Blob> {
    return this.#body instanceof Blob ? this.#body : super.blob();
  }
}

export async function toPlainResponse(response: Response): Promise<PlainResponse> {
  const { status, statusText, headers, body } = response;
  const bytes = body && (await response.arrayBuffer());
  return transfer({ status, statusText, headers: [...headers], body: bytes }, bytes ? [bytes] : []);
}

export function fromPlainResponse({ body, ...init }: PlainResponse): Response {
  return new Response(body, init);
}
