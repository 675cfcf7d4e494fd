import { InputError } from '../model/errors';

/** OWASP's figure for PBKDF2 with SHA-256. */
const ITERATIONS = 600_000;
const IV_BYTES = 12;
const TAG_BYTES = 16;
/** Web Crypto needs all that it works on in memory. Stored data depends on this size. */
const CHUNK_BYTES = 2 ** 22;

/** What a passphrase needs to become a key again. It is no secret. */
export interface KeyDerivationParams {
  salt: Uint8Array<ArrayBuffer>;
  iterations: number;
}

const randomBytes = (length: number): Uint8Array<ArrayBuffer> => crypto.getRandomValues(new Uint8Array(length));
const encode = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

export const createKeyDerivationParams = (): KeyDerivationParams => ({ salt: randomBytes(16), iterations: ITERATIONS });

/** AES-256-GCM. A label says where the data belongs, so that it cannot be put in another's place. */
export class Cipher {
  private constructor(private readonly key: CryptoKey) {}

  static async derive(passphrase: string, { salt, iterations }: KeyDerivationParams): Promise<Cipher> {
    // Keyboards differ in how they compose an accented letter.
    const secret = await crypto.subtle.importKey('raw', encode(passphrase.normalize()), 'PBKDF2', false, ['deriveKey']);
    const key = await crypto.subtle.deriveKey(
      { name: 'PBKDF2', hash: 'SHA-256', salt, iterations },
      secret,
      { name: 'AES-GCM', length: 256 },
      false,
      ['encrypt', 'decrypt'],
    );
    return new Cipher(key);
  }

  async encrypt(plain: Blob, label: string): Promise<Blob> {
    return mapChunks(plain, CHUNK_BYTES, label, async (chunk, additionalData) => {
      const iv = randomBytes(IV_BYTES);
      return [iv, await crypto.subtle.encrypt({ name: 'AES-GCM', iv, additionalData }, this.key, chunk)];
    });
  }

  async decrypt(encrypted: Blob, label: string): Promise<Blob> {
    return mapChunks(encrypted, IV_BYTES + CHUNK_BYTES + TAG_BYTES, label, async (chunk, additionalData) => {
      const algorithm = { name: 'AES-GCM', iv: chunk.subarray(0, IV_BYTES), additionalData };
      const plain = await crypto.subtle.decrypt(algorithm, this.key, chunk.subarray(IV_BYTES)).catch(() => {
        throw new InputError('it is damaged (it cannot be decrypted)');
      });
      return [plain];
    });
  }

  encryptJson(value: unknown, label: string): Promise<Blob> {
    return this.encrypt(new Blob([JSON.stringify(value)]), label);
  }

  async decryptJson(encrypted: Blob, label: string): Promise<unknown> {
    return JSON.parse(await (await this.decrypt(encrypted, label)).text());
  }
}

/** Each chunk is bound to its index and to the number of chunks, so that none can be moved or cut off unseen. */
async function mapChunks(
  blob: Blob,
  chunkBytes: number,
  label: string,
  convert: (chunk: Uint8Array<ArrayBuffer>, additionalData: BufferSource) => Promise<BlobPart[]>,
): Promise<Blob> {
  const count = Math.max(1, Math.ceil(blob.size / chunkBytes));
  const chunks: Blob[] = [];
  for (let i = 0; i < count; i++) {
    const chunk = new Uint8Array(await blob.slice(i * chunkBytes, (i + 1) * chunkBytes).arrayBuffer());
    chunks.push(new Blob(await convert(chunk, encode(JSON.stringify([label, i, count])))));
  }
  return new Blob(chunks);
}
