/** The CVE ids in a text, however they are punctuated. */
export const extractCves = (text: string): string[] =>
  [...text.matchAll(/cve[-_ .]?(\d{4})[-_ .](\d{4,7})/gi)].map(([, year, number]) => `CVE-${year}-${number}`);
