/** The controls in every page's header. */

import '../model/button';
import { reloadOnNewVersion, switchToWaitingVersion } from '../offline/registration';
import '../storage/work-element';

// Chromium puts the switch off if a request reaches the old worker just then.
const QUIET_MS = 1000;

reloadOnNewVersion();
addEventListener('load', () => setTimeout(() => void switchToWaitingVersion(), QUIET_MS));
