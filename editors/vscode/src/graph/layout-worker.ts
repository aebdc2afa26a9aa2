// The thread behind `Layout`. An error ends it, as Graphviz's memory may then be in any state.

import { parentPort } from 'node:worker_threads';

import { instance } from '@viz-js/viz';

// The Tab key goes through the nodes in the order in which they are written.
const graphAttributes = { bgcolor: 'transparent', outputorder: 'nodesfirst' };

void instance().then((graphviz) => {
  parentPort?.on('message', (dot: string) => {
    parentPort?.postMessage(graphviz.renderString(dot, { format: 'svg_inline', graphAttributes }));
  });
});
