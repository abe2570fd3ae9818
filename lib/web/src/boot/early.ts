/** Inlined at the top of the notebook page, so it runs long before JupyterLite has loaded. */

import { reloadOnNewVersion } from '../offline/registration';
import { startWorker } from './spare-worker';

startWorker();
reloadOnNewVersion();
