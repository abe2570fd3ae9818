/** The script inside a saved run's file. */

import { h } from '../ui/dom';
import './element';
import styles from './styles/saved-page.css';

document.head.append(h('style', null, styles));
