// The thread behind `Layout`. An error ends it, as Graphviz's memory may then be in any state.

import { parentPort } from 'node:worker_threads';

import { instance } from '@viz-js/viz';

void instance().then((graphviz) => {
  parentPort?.on('message', (dot: string) => {
    parentPort?.postMessage(graphviz.renderString(dot, { format: 'svg_inline', graphAttributes: { bgcolor: 'transparent' } }));
  });
});
