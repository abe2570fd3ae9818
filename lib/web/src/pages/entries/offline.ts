import '../../offline/offline-element';
