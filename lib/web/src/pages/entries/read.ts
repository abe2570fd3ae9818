import '../../cards/predict';
import { prefetchNotebook } from '../../boot/prefetch';
import { typeset } from '../../ui/math';
import '../header';
import { drawSavedRuns } from '../saved-runs';
import { revealAfterPredictions } from '../spoilers';

drawSavedRuns();
revealAfterPredictions();
void typeset(document.body);
prefetchNotebook();
