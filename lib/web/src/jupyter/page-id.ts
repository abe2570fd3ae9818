import { UUID } from '@lumino/coreutils';

/** Tells this tab's `input()` from another's, as all tabs share one service worker. */
export const PAGE_ID = UUID.uuid4();
