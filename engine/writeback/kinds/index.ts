// Every kind of write.
export { clause } from './clause';
export { contractEntry } from './contract-entry';
export { contractResult } from './contract-result';
export { deprecation } from './deprecation';
export { document } from './document';
export { incident } from './incident';
export { label } from './label';
export { link } from './link';
export { owner } from './owner';
export { property } from './property';
export { propertyDefinition } from './property-definition';
export { scanRecord } from './scan-record';
export { storedPolicy } from './stored-policy';
export { tagDefinition } from './tag-definition';
