export interface InputFile {
  name: string;
  blob: Blob;
  /** When it was last changed, or 0 if that is not known. */
  modified: number;
  /** The file as it was dropped, if this one was unpacked or converted from it. */
  original?: Blob;
  /** A sheet may be a cover or a legend. A likely one is read if it can be, and a certain one is not. */
  cover?: 'likely' | 'certain';
}
