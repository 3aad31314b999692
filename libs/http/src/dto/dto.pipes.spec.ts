import { QueryPipe } from './dto.pipes';
import { IsText } from './fields';

class CountQuery {
  @IsText('A type', { required: true }) type!: string;
}

it('asks for a required parameter, also when there is no query at all', () => {
  const pipe = new QueryPipe(CountQuery);
  expect(() => pipe.transform()).toThrow('In the query, type is required.');
  expect(pipe.transform(new URLSearchParams('type=page'))).toEqual({ type: 'page' });
});
