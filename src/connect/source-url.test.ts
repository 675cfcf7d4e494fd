import { expect, test } from 'vitest';
import { parseSourceUrl } from './source-url';

const list = (text) => text.trim().split(/\s+/);

test.each(
  list(`keyword=scan keywords=a,b author=ana signal=1 design=x monkey=1 tokenizer=plain signature=ET+SCAN+Nmap sig_id=2009582
    signature_id=2009582 alert.signature=x sort_key=time auth_result=failed session_type=rdp assigned=me bypass=1
    keyword=44d88612fea8a8f36de82e1278abb02f`),
)('?%s is a filter', (query) => expect(parseSourceUrl(`http://127.0.0.1/?${query}`).search).toBe(`?${query}`));

test.each(
  list(`key=1 api_key=1 apikey=1 apiKey=1 X-Api-Key=1 token=1 access_token=1 authtoken=1 password=1 pwd=1 pass=1 auth=a:b
    client_secret=1 PHPSESSID=1 session_id=1 X-Amz-Credential=1 AWSAccessKeyId=1 jwt=1 subscription-key=1
    sig=Qm9ndXMxU2lnbmF0dXJl%3D session=0f8fad5b-d9cb-469f-a165-70867728950e`),
)('?%s is a credential', (query) => {
  expect(() => parseSourceUrl(`http://127.0.0.1/?q=1&${query}`)).toThrow(`a credential in “${query.split('=')[0]}”`);
});

test('so is a password before the host', () => {
  expect(() => parseSourceUrl('http://me:secret@127.0.0.1/')).toThrow('holds a credential');
});
