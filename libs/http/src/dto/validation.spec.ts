import { IsText } from './fields';
import { validQuery } from './validation';

class CountQuery {
  @IsText('A type', { required: true }) type!: string;
}

it('asks for a required parameter, also when there is no query at all', () => {
  expect(() => validQuery(CountQuery, new URLSearchParams())).toThrow('In the query, type is required.');
  expect(validQuery(CountQuery, new URLSearchParams('type=page'))).toEqual({ type: 'page' });
});
