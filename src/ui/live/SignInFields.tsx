import { toBase64 } from 'js-base64';
import type { FeedAccess } from '../../model/feed';

export function readSignInFields(form: HTMLFormElement | null): FeedAccess {
  const data = new FormData(form ?? undefined);
  const read = (name: string): string => (data.get(name) as string | null) ?? '';
  const token = read('token').trim();
  if (token) return { authorization: token.includes(' ') ? token : `Bearer ${token}` };
  const user = read('user').trim();
  // A password may start or end with a space.
  return user ? { authorization: `Basic ${toBase64(`${user}:${read('password')}`)}` } : {};
}

export function SignInFields() {
  return (
    <>
      <div className="row">
        <label>
          User
          <input name="user" autoComplete="off" />
        </label>
        <label>
          Password
          <input name="password" type="password" autoComplete="off" />
        </label>
        <label>
          Or a token
          <input
            name="token"
            type="password"
            autoComplete="off"
            pattern="[ -~]*"
            title="A bearer token, or a whole header value such as ApiKey …"
          />
        </label>
      </div>
      <p className="muted">
        Fill these in only if the source asks for a sign-in. They stay in this tab’s memory, and are never saved.
      </p>
    </>
  );
}
