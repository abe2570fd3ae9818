import '../../cards/predict';
import { prefetchNotebook } from '../../boot/prefetch';
import '../header';
import { drawSavedRuns } from '../saved-runs';
import { revealAfterPredictions } from '../spoilers';

drawSavedRuns();
revealAfterPredictions();
prefetchNotebook();
