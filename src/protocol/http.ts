type Pairs = [string, string][];

/** A Request that can be posted to a worker. Its Blobs travel as handles, so their bytes are never copied. */
export interface PlainRequest {
  readonly url: string;
  readonly method: string;
  readonly headers: Pairs;
  readonly body?: string | Blob | [string, string | File][];
}

export interface PlainResponse {
  readonly status: number;
  readonly statusText: string;
  readonly headers: Pairs;
  readonly body: Blob | null;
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
    return { url, method, headers: [...headers], body: [...body] };
  }
  const plain = { url, method, headers: [...headers] };
  if (typeof body === 'string' || body instanceof Blob) return { ...plain, body };
  return method === 'GET' || method === 'HEAD' ? plain : { ...plain, body: await request.blob() };
}

export function fromPlainRequest({ url, method, headers, body }: PlainRequest, signal?: AbortSignal): Request {
  if (!Array.isArray(body)) return new UnbufferedRequest(url, { method, headers, body, signal });
  const form = new FormData();
  for (const [name, value] of body) form.append(name, value);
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
  return { status, statusText, headers: [...headers], body: body && (await response.blob()) };
}

export function fromPlainResponse({ body, ...init }: PlainResponse): Response {
  return new Response(body, init);
}
