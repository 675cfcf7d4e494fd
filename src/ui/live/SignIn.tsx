import { toBase64 } from 'js-base64';
import type { Access } from '../../model/feed';

export function accessFrom(form: HTMLFormElement | null): Access {
  const data = new FormData(form ?? undefined);
  // A password may start or end with a space.
  const [user, password, token] = ['user', 'password', 'token'].map((name) => (data.get(name) as string | null) ?? '');
  if (token.trim()) return { authorization: token.trim().includes(' ') ? token.trim() : `Bearer ${token.trim()}` };
  return user.trim() ? { authorization: `Basic ${toBase64(`${user.trim()}:${password}`)}` } : {};
}

export function SignIn() {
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
      <p className="muted">Only if it asks for a sign-in. These stay in this tab’s memory, and are never saved.</p>
    </>
  );
}
