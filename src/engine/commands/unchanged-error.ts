import { InputError } from '../../model/errors';

/** For a command that would change nothing. */
export class UnchangedError extends InputError {
  override name = 'Unchanged';
}
