import { messageOf, TastevinError, type ErrorCode } from '../../base/errors.ts';

export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

export function failureOf(error: unknown): Failure {
  return { code: error instanceof TastevinError ? error.code : 'INTERNAL', message: messageOf(error) };
}

/** Whether curl might get through where this page did not. A page cannot tell a content policy from a dead host. */
export function mayBeBarred({ code }: Failure): boolean {
  return code === 'CORS' || code === 'MIXED_CONTENT' || code === 'UNREACHABLE';
}
