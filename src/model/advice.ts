/** Ends each refusal that `force` would lift, and no other. The playground puts a button in its place. */
export const ADVICE_TO_FORCE = 'To make it anyway, add force=true to the URL, or -force to AddSchema.';
