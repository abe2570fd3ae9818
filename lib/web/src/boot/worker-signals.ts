/** What a kernel's worker tells its page of starting Python. */

export const STARTED = 'looplab-started';
export const FAILED = 'looplab-failed';
