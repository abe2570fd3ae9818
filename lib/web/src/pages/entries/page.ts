import { prefetchNotebook } from '../../boot/prefetch';
import '../header';

prefetchNotebook();
