// What is said about the libraries that a build holds.
import { VERSION } from '../model/version';

/** As Vite's `build.license` lists it. */
export interface Library {
  name: string;
  version: string;
  /** An SPDX expression. */
  identifier?: string;
  text?: string;
}

export function sortDistinctLibraries(libraries: Library[]): Library[] {
  const byId = new Map(libraries.map((library) => [`${library.name} ${library.version}`, library]));
  return [...byId].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, library]) => library);
}

export const formatLicences = (libraries: Library[]): string =>
  libraries
    .map(({ name, version, identifier, text = '' }) => `## ${name} - ${version} (${identifier})\n\n${text}`)
    .join('\n\n');

/** A software bill of materials in CycloneDX: https://cyclonedx.org/docs/1.6/json/ */
export function createBillOfMaterials(libraries: Library[], sha256: string): object {
  const components = libraries.map(({ name, version, identifier }) => {
    const purl = `pkg:npm/${name.replace('@', '%40')}@${version}`;
    return { type: 'library', 'bom-ref': purl, name, version, purl, licenses: [{ expression: identifier }] };
  });
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    version: 1,
    metadata: {
      component: {
        type: 'application',
        'bom-ref': 'greychain',
        name: 'greychain',
        version: VERSION,
        hashes: [{ alg: 'SHA-256', content: sha256 }],
        licenses: [{ expression: 'MIT' }],
      },
    },
    components,
    dependencies: [{ ref: 'greychain', dependsOn: components.map(({ purl }) => purl) }],
  };
}
