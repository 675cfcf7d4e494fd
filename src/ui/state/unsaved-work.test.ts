import { afterAll, expect, test, vi } from 'vitest';

const status = { save: { state: 'saved' }, training: null };
vi.mock('./engine', () => ({ useEngineStatus: { getState: () => status } }));

const page = new EventTarget();
vi.stubGlobal('addEventListener', page.addEventListener.bind(page));
afterAll(() => vi.unstubAllGlobals());
const { warnUntilAnswered } = await import('./unsaved-work');

const asksBeforeLeaving = () => !page.dispatchEvent(new Event('beforeunload', { cancelable: true }));

test('leaving asks from the moment of a change, before the engine has reported it, and until it is saved', async () => {
  expect(asksBeforeLeaving()).toBe(false);
  const change = warnUntilAnswered(Promise.resolve());
  expect(asksBeforeLeaving()).toBe(true);
  status.save.state = 'saving';
  await change;
  expect(asksBeforeLeaving()).toBe(true);
  status.save.state = 'saved';
  expect(asksBeforeLeaving()).toBe(false);
});
