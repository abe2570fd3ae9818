import { prefetchNotebook } from '../../boot/prefetch';
import { typeset } from '../../ui/math';
import '../header';

void typeset(document.body);
prefetchNotebook();
