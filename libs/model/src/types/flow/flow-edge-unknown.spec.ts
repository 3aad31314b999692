import { flow } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

const edge = (target) => ({ id: 'e', source: 'n0', target });

it('refuses an edge to no node, also inside a block', () => {
  given()
    .when(save('flow', flow([['start', {}]], [edge('gone')])))
    .thenRefused('INVALID_METADATA', { rule: 'flow-edge-unknown', path: 'edges.0.target' });
  given()
    .when(save('flow', flow([['loop', { body: flow([['end', {}]], [edge('gone')]) }]])))
    .thenRefused('INVALID_METADATA', { path: 'nodes.0.config.body.edges.0.target' });
});
