/** A controller, and how to sign in to it. */
export interface Address {
  /** With no slash at its end, and no credentials. */
  readonly controller: string;
  /** The Authorization header. */
  readonly authorization?: string;
}

/** An engine's way out. */
export interface Network {
  readonly fetch: (url: string, init: RequestInit) => Promise<Response>;
  /** The cluster that the user connected. It is never stored. */
  connection?: Address;
}
