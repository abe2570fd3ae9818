/** The controls in every page's header. */

import '../model/button';
import { switchToWaitingVersion } from '../offline/registration';
import '../storage/work-element';

void switchToWaitingVersion();
