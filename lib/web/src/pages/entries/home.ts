import { prefetchNotebook } from '../../boot/prefetch';
import '../header';
import { followProgress } from '../progress';
import { drawSavedRuns } from '../saved-runs';
import { reserveHeight } from '../reserve-height';

drawSavedRuns();
document.querySelectorAll<HTMLElement>('.stage').forEach(reserveHeight);
void followProgress();
prefetchNotebook();

const workbench = document.querySelector<HTMLElement>('looplab-workbench');
if (workbench) void import('../../workbench/home').then((home) => home.showWorkbench(workbench));
